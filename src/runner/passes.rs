//! Runs every test, and confirms the failures. Runs that overlap can disturb each other, through a
//! shared file or by taking the processor, and that must not fail a right program.

use std::cell::Cell;

use futures_util::{StreamExt, TryStreamExt, future, stream};

use super::confirm::{Confirmation, confirm};
use super::{Options, Progress, Run, RunError, Solution};
use crate::suite::Test;

#[derive(Default)]
pub struct Pass {
    /// In the order of the tests. With `fail_fast`, the first failure is the last.
    pub runs: Vec<Run>,
    /// How many failures did not repeat.
    pub unrepeated: usize,
    /// It replaces a pass whose runs overlapped, and in which a failure did not repeat.
    pub is_second: bool,
}

pub async fn run_tests(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Pass, RunError> {
    let pass = run_pass(solution, tests, options, on_progress).await?;
    if options.jobs == 1 || pass.unrepeated == 0 {
        return Ok(pass);
    }
    on_progress(Progress::RestartingWithOneJob);
    let pass = run_pass(solution, tests, Options { jobs: 1, ..options }, on_progress).await?;
    Ok(Pass { is_second: true, ..pass })
}

async fn run_pass(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Pass, RunError> {
    let mut pass = Pass::default();
    // With `fail_fast` it goes round again after a time-out that is forgiven.
    while pass.runs.len() < tests.len() && !pass.runs.last().is_some_and(Run::has_failed) {
        let mut runs =
            run_together(solution, &tests[pass.runs.len()..], options, on_progress).await?;
        pass.unrepeated += confirm_failures(solution, &mut runs, options.jobs).await?;
        pass.runs.append(&mut runs);
    }
    Ok(pass)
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
            if options.fail_fast && run.has_failed() {
                must_stop.set(true);
            }
        })
        .try_collect()
        .await?;
    runs.sort_by_key(|&(position, _)| position);
    let mut runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();
    if options.fail_fast
        && let Some(first_failure) = runs.iter().position(Run::has_failed)
    {
        runs.truncate(first_failure + 1);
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
    // Each costs the whole time limit, so they are believed once a quarter more time has confirmed them.
    let time_outs = failures.iter().filter(|run| run.has_timed_out()).count();
    let mut time_outs_to_confirm = (time_outs / jobs / 4).max(1);

    let mut unrepeated = 0;
    for run in failures {
        if run.has_timed_out() && time_outs_to_confirm == 0 {
            continue;
        }
        unrepeated += usize::from(confirm(solution, run).await? == Confirmation::Unrepeated);
        time_outs_to_confirm -= usize::from(run.has_timed_out());
    }
    Ok(unrepeated)
}
