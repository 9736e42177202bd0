//! Runs the samples for a student's explanation.

use crate::grader::process::{Limit, RunError};
use crate::grader::runner::{Round, Run, Solution, confirm};
use crate::suite::{SAMPLES, Test};

/// A short try gets one of this many parts of the limit on CPU time.
const SHORT_TRIES_PER_LIMIT: u32 = 10;

/// The samples, up to the first that fails. `known` are the runs of the first ones, if there are any.
/// There are none for a program that seems never to end.
pub async fn run(solution: &Solution, tests: &[Run], known: &[Run]) -> Result<Round, RunError> {
    let (mut round, mut known) = (Round::default(), known.to_vec());
    // An endless loop would take the whole limit once more.
    if known.is_empty() && tests.iter().all(Run::has_timed_out) {
        let run = short_try(solution, &SAMPLES[0]).await?;
        if run.process.exceeded == Some(Limit::CpuTime) {
            return Ok(round);
        }
        known.push(run);
    }
    for (position, sample) in SAMPLES.iter().enumerate() {
        let mut run = match known.get(position) {
            Some(run) => run.clone(),
            None => solution.run(sample.puzzle.clone()).await?,
        };
        if run.has_failed() && !confirm(solution, &mut run).await? {
            round.unrepeated += 1;
        }
        round.runs.push(run);
        if round.runs.iter().any(Run::has_failed) {
            break;
        }
    }
    Ok(round)
}

async fn short_try(solution: &Solution, test: &Test) -> Result<Run, RunError> {
    let mut solution = solution.clone();
    let cpu_time = &mut solution.program.limits.cpu_time;
    *cpu_time = cpu_time.map(|limit| limit / SHORT_TRIES_PER_LIMIT);
    solution.run(test.puzzle.clone()).await
}
