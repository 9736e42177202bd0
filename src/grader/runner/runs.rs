//! Runs a built solution on tests, and repeats a run that the machine has disturbed.

use anyhow::Result;

use super::{MAX_TIME_OUTS, Run, Solution};
use crate::grader::fault::Fault;
use crate::grader::retry::retry;
use crate::suite::Test;

/// How many runs of one solution are made again only because they may have been disturbed.
const MAX_DOUBTFUL_RUNS: usize = 3;

/// The runs are in the order of the tests, and end after `max_time_outs`.
/// A crash counts only if `check_machine` then passes. `on_progress` gets the number of finished runs.
pub async fn run(
    solution: &Solution,
    tests: &[Test],
    max_time_outs: usize,
    check_machine: impl AsyncFn() -> Result<()>,
    on_progress: impl Fn(usize),
) -> Result<Vec<Run>, Fault> {
    let (mut runs, mut time_outs, mut doubtful) = (Vec::new(), 0, 0);
    while runs.len() < tests.len() && time_outs < max_time_outs {
        let test = &tests[runs.len()];
        let run = retry(async || run_once(solution, test, &check_machine).await).await;
        let run = run.map_err(Fault::Machine)?;
        if run.process.may_be_disturbed() && doubtful < MAX_DOUBTFUL_RUNS {
            doubtful += 1;
            continue;
        }
        time_outs += usize::from(run.has_timed_out());
        runs.push(run);
        on_progress(runs.len());
    }
    Ok(runs)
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
