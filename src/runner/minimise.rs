//! Turns a failed run into the smallest one that fails the same way, within a budget.

use std::time::{Duration, Instant};

use super::{Run, RunError, Solution};
use crate::game::Game;
use crate::judge::{Findings, Trial};
use crate::shrink::Shrinker;

/// No run starts after this, so a slow program still gets its report.
const TIME_BUDGET: Duration = Duration::from_secs(10);

/// `runs` are in the batch's order. The same way means the first failure's verdict and reason.
pub async fn minimise(
    solution: &Solution,
    runs: &[Run],
    findings: &Findings,
) -> Result<Option<Run>, RunError> {
    let way = |trial: &Trial| (trial.verdict(), trial.reason());
    let Some(first) = runs.iter().find(|run| run.has_failed()) else {
        return Ok(None);
    };
    let alike = || runs.iter().filter(|run| way(&run.trial) == way(&first.trial));

    // Staying with the top suspect keeps the example about it, and saves runs that would pass.
    let guide = findings.top_model().filter(|top| alike().any(|run| top.explains(&run.trial)));
    let fails_alike = |trial: &Trial| {
        way(trial) == way(&first.trial) && guide.is_none_or(|top| top.explains(trial))
    };
    let starts = runs.iter().filter(|run| fails_alike(&run.trial));
    let mut best =
        starts.min_by_key(|run| Shrinker::weight(&run.trial.puzzle)).unwrap_or(first).clone();

    let started = Instant::now();
    let mut shrinker =
        Shrinker::new(best.trial.puzzle.clone(), runs.iter().map(|run| &run.trial.puzzle));
    while let Some(candidate) = shrinker.next().filter(|_| started.elapsed() < TIME_BUDGET) {
        let answer = || Game::play(&candidate).ending.end_second;
        if guide.is_some_and(|top| !top.goes_wrong_on(&candidate, answer())) {
            continue;
        }
        let run = solution.run(candidate).await?;
        if !fails_alike(&run.trial) {
            continue;
        }
        // A failure by chance must not become the example. A time-out costs too much to repeat.
        if run.has_timed_out() || solution.run(run.trial.puzzle.clone()).await?.has_failed() {
            shrinker.accept(run.trial.puzzle.clone());
            best = run;
        }
    }
    Ok(Some(best))
}
