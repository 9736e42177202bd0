//! Runs every test, and confirms the failures. Runs that overlap can disturb each other, through a
//! shared file or by taking the processor, and that must not fail a right program.

use std::cell::Cell;

use futures_util::{StreamExt, TryStreamExt, future, stream};

use super::confirm::confirm;
use super::{Options, Progress, Run, Solution};
use crate::process::RunError;
use crate::suite::Test;

/// One run of each test.
#[derive(Default)]
pub struct Round {
    /// In the order of the tests. A run that stops the testing is the last.
    pub runs: Vec<Run>,
    /// How many failures did not repeat.
    pub unrepeated: usize,
    /// It replaces a round whose runs overlapped, and in which a failure did not repeat.
    pub is_second: bool,
}

pub async fn run_tests(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Round, RunError> {
    let round = run_round(solution, tests, options, on_progress).await?;
    if options.jobs == 1 || round.unrepeated == 0 {
        return Ok(round);
    }
    on_progress(Progress::RestartingWithOneJob);
    let round = run_round(solution, tests, Options { jobs: 1, ..options }, on_progress).await?;
    Ok(Round { is_second: true, ..round })
}

async fn run_round(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Round, RunError> {
    let mut round = Round::default();
    // It goes round again if the time-out that stopped the testing is forgiven.
    while round.runs.len() < tests.len() && !round.runs.last().is_some_and(options.stops_at) {
        let mut runs =
            run_together(solution, &tests[round.runs.len()..], options, on_progress).await?;
        round.unrepeated += confirm_failures(solution, &mut runs, options.jobs).await?;
        round.runs.append(&mut runs);
    }
    Ok(round)
}

async fn run_together(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Vec<Run>, RunError> {
    let must_stop = Cell::new(false);
    let mut runs: Vec<(usize, Run)> = stream::iter(tests.iter().enumerate())
        .take_while(|_| future::ready(!must_stop.get()))
        .map(|(position, test)| async move {
            solution.run(test.puzzle.clone()).await.map(|run| (position, run))
        })
        .buffer_unordered(options.jobs)
        .inspect_ok(|(_, run)| {
            on_progress(Progress::TestFinished { has_timed_out: run.has_timed_out() });
            if (options.stops_at)(run) {
                must_stop.set(true);
            }
        })
        .try_collect()
        .await?;
    runs.sort_by_key(|&(position, _)| position);
    let mut runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();
    if let Some(last) = runs.iter().position(options.stops_at) {
        runs.truncate(last + 1);
    }
    Ok(runs)
}

/// Returns how many of the failures did not repeat.
async fn confirm_failures(
    solution: &Solution,
    runs: &mut [Run],
    jobs: usize,
) -> Result<usize, RunError> {
    let mut failures: Vec<_> = runs.iter_mut().filter(|run| run.has_failed()).collect();
    // A time-out on a short game is the likeliest to be the machine's fault.
    failures.sort_by_key(|run| run.trial.answer);
    // Confirming a time-out takes the whole time limit, with no other run beside it. This many add
    // about a quarter to the time that the time-outs took, and the rest are believed.
    let time_outs = failures.iter().filter(|run| run.has_timed_out()).count();
    let mut time_outs_to_confirm = (time_outs / jobs / 4).max(1);

    let mut unrepeated = 0;
    for run in failures {
        if run.has_timed_out() && time_outs_to_confirm == 0 {
            continue;
        }
        let is_stable = confirm(solution, run).await?;
        unrepeated += usize::from(!is_stable);
        time_outs_to_confirm -= usize::from(run.has_timed_out());
    }
    Ok(unrepeated)
}
