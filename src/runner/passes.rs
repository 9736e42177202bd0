//! Runs every test, and confirms the failures. Runs that overlap can disturb each other, through a
//! shared file or by taking the processor, and that must not fail a right program.

use std::cell::Cell;

use futures_util::{StreamExt, TryStreamExt, future, stream};

use super::{Options, Progress, Run, RunError, Solution};
use crate::suite::Test;

pub struct Pass {
    /// In the order of the tests. With `fail_fast`, the first failure is the last.
    pub runs: Vec<Run>,
    /// How many failures did not repeat, though the program ran alone both times.
    pub unrepeated: usize,
}

pub async fn run_tests(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Pass, RunError> {
    if options.jobs > 1 {
        let mut runs = run_together(solution, tests, options, on_progress).await?;
        if confirm_failures(solution, &mut runs, options.jobs).await? {
            return Ok(Pass { runs, unrepeated: 0 });
        }
        on_progress(Progress::RestartingWithOneJob);
    }
    run_one_by_one(solution, tests, options, on_progress).await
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
            on_progress(Progress::TestFinished);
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

/// Replaces failed runs by runs of the program alone, and returns whether all failed the same way.
async fn confirm_failures(
    solution: &Solution,
    runs: &mut [Run],
    jobs: usize,
) -> Result<bool, RunError> {
    let (mut time_outs, others): (Vec<_>, Vec<_>) =
        runs.iter_mut().filter(|run| run.has_failed()).partition(|run| run.has_timed_out());
    // A time-out on a short game is the likeliest to be the machine's fault.
    time_outs.sort_by_key(|run| run.trial.answer);
    time_outs.truncate(time_outs_to_confirm(time_outs.len(), jobs));

    for run in time_outs.into_iter().chain(others) {
        let again = solution.run(run.trial.puzzle.clone()).await?;
        if again.trial.verdict() != run.trial.verdict() {
            return Ok(false);
        }
        *run = again;
    }
    Ok(true)
}

async fn run_one_by_one(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Pass, RunError> {
    let mut pass = Pass { runs: Vec::new(), unrepeated: 0 };
    let (mut time_outs, mut confirmed_time_outs) = (0, 0);
    for test in tests {
        let mut run = solution.run(test.puzzle.clone()).await?;
        if run.has_timed_out() {
            time_outs += 1;
            if confirmed_time_outs < time_outs_to_confirm(time_outs, 1) {
                // The second run counts: a slow start or a busy moment is not the program's fault.
                run = solution.run(test.puzzle.clone()).await?;
                confirmed_time_outs += usize::from(run.has_timed_out());
            }
        } else if run.has_failed() && !solution.run(test.puzzle.clone()).await?.has_failed() {
            pass.unrepeated += 1;
        }
        on_progress(Progress::TestFinished);
        let must_stop = options.fail_fast && run.has_failed();
        pass.runs.push(run);
        if must_stop {
            break;
        }
    }
    Ok(pass)
}

/// Each costs the whole time limit, so confirming them may add only a quarter to the time they took.
fn time_outs_to_confirm(time_outs: usize, jobs: usize) -> usize {
    (time_outs / jobs / 4).max(1)
}
