//! Runs a built solution on tests, and repeats a run that the machine has disturbed.

use std::cell::Cell;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use tokio::sync::Semaphore;

use super::{MAX_TIME_OUTS, Run, Solution};
use crate::grader::fault::Fault;
use crate::grader::retry::retry;
use crate::suite::Test;

/// How many runs of one solution are made again only because they may have been disturbed.
const MAX_DOUBTFUL_RUNS: usize = 3;

/// The runs are in the order of the tests, and end after `max_time_outs`.
/// A crash counts only if `check_machine` then passes. `on_progress` gets the number of finished runs.
/// The runs are made one at a time, and a further one at the same time for each of the `spare_jobs`.
pub async fn run(
    solution: &Solution,
    tests: &[Test],
    max_time_outs: usize,
    spare_jobs: &Semaphore,
    check_machine: impl AsyncFn() -> Result<()>,
    on_progress: impl Fn(usize),
) -> Result<Vec<Run>, Fault> {
    let (own_job, doubtful_runs) = (Semaphore::new(1), Cell::new(0));
    let run_undisturbed = async |test, _job| loop {
        let run = retry(async || run_once(solution, test, &check_machine).await).await?;
        if !run.process.may_be_disturbed() || doubtful_runs.get() == MAX_DOUBTFUL_RUNS {
            return anyhow::Ok(run);
        }
        doubtful_runs.update(|count| count + 1);
    };

    let (mut runs, mut time_outs) = (Vec::new(), 0);
    let mut running = FuturesOrdered::new();
    loop {
        let next = runs.len() + running.len();
        // Each unfinished run may be a time-out, and no test may start that one job would leave out.
        let may_start = next < tests.len() && time_outs + running.len() < max_time_outs;
        tokio::select! {
            biased;
            job = own_job.acquire(), if may_start => {
                running.push_back(run_undisturbed(&tests[next], job));
            }
            job = spare_jobs.acquire(), if may_start => {
                running.push_back(run_undisturbed(&tests[next], job));
            }
            Some(run) = running.next() => {
                let run = run.map_err(Fault::Machine)?;
                time_outs += usize::from(run.has_timed_out());
                runs.push(run);
                on_progress(runs.len());
            }
            else => return Ok(runs),
        }
    }
}

async fn run_once(
    solution: &Solution,
    test: &Test,
    check_machine: impl AsyncFn() -> Result<()>,
) -> Result<Run> {
    let run = solution.run(test.puzzle.clone()).await?;
    if run.process.has_crashed() {
        check_machine().await?;
    }
    Ok(run)
}

pub fn notes(runs: &[Run], total: usize) -> Vec<String> {
    let mut notes = Vec::new();
    let skipped = total - runs.len();
    if skipped > 0 {
        notes.push(format!("{skipped} tests were not run, after {MAX_TIME_OUTS} time-outs"));
    }
    if runs.iter().any(|run| run.process.has_waited()) {
        notes.push("it ran out of time with little CPU time, so it waits for something".to_owned());
    }
    notes
}
