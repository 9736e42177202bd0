//! Runs a solution on the hidden tests, so that every failure is its own.

use anyhow::Result;

use super::retry::retry;
use super::toolchain::Toolchain;
use crate::runner::{Run, Solution};
use crate::suite::Test;

const MAX_TIME_OUTS: usize = 3;
/// How many runs of one solution are made again only because they may have been disturbed.
const MAX_DOUBTFUL_RUNS: usize = 3;

/// The runs are in the order of the tests, and may end early. An error is a fault of the machine.
pub async fn run(solution: &Solution, tests: &[Test], toolchain: &Toolchain) -> Result<Vec<Run>> {
    let (mut runs, mut time_outs, mut doubtful) = (Vec::new(), 0, 0);
    while runs.len() < tests.len() && time_outs < MAX_TIME_OUTS {
        let test = &tests[runs.len()];
        let run = retry(async || run_once(solution, test, toolchain).await).await?;
        if run.process.may_be_disturbed() && doubtful < MAX_DOUBTFUL_RUNS {
            doubtful += 1;
            continue;
        }
        time_outs += usize::from(run.has_timed_out());
        runs.push(run);
    }
    Ok(runs)
}

async fn run_once(solution: &Solution, test: &Test, toolchain: &Toolchain) -> Result<Run> {
    let run = solution.run(test.puzzle.clone()).await?;
    if run.process.has_crashed() {
        toolchain.check_machine().await?;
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
