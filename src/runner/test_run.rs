//! A whole test run: every test, the verdict, and the smallest failing input.

use std::convert::Infallible;

use super::counterexample::describe;
use super::environment::raise_limits;
use super::minimise::minimise;
use super::passes::{Pass, run_tests};
use super::{RunError, Solution};
use crate::judge::Batch;
use crate::report::{JudgementBatch, TestRun};
use crate::suite::Test;

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    pub fail_fast: bool,
}

pub enum Progress {
    TestFinished,
    RestartingWithOneJob,
    Shrinking,
}

pub async fn test(
    solution: &Solution,
    tests: Vec<Test>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    raise_limits()?;
    let Pass { runs, unrepeated } = run_tests(solution, &tests, options, &on_progress).await?;
    let trials: Vec<_> = runs.iter().map(|run| Some(&run.trial)).collect();
    let Ok(mut batch) = Batch::judge(&trials, || Ok::<_, Infallible>(()));

    let mut counterexample = None;
    if unrepeated > 0 {
        batch.mark_unstable(unrepeated);
    } else {
        on_progress(Progress::Shrinking);
        let smallest = minimise(solution, &runs, &batch.findings).await?;
        counterexample = smallest.map(|run| describe(run, &batch));
    }

    let skipped = tests.len() - runs.len();
    let (mut cases, mut processes) = (Vec::new(), Vec::new());
    for (test, run) in tests.into_iter().zip(runs) {
        cases.push((test.name, Ok((run.trial, Vec::new()))));
        processes.push(run.process);
    }
    let batch = JudgementBatch::new(cases, &batch).with_processes(processes);
    Ok(TestRun { batch, skipped, seed: None, counterexample })
}
