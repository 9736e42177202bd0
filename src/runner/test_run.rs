//! A whole test run: every test, the verdict, and the smallest failing input.

use std::convert::Infallible;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::counterexample::describe;
use super::minimise::minimise;
use super::{Run, RunError, Solution};
use crate::judge::Batch;
use crate::report::{JudgementBatch, TestRun};
use crate::suite::Test;

pub enum Progress {
    TestFinished,
    Shrinking,
}

pub async fn test(
    solution: &Solution,
    tests: Vec<Test>,
    jobs: usize,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    let mut runs: Vec<(usize, Run)> = stream::iter(tests.iter().enumerate())
        .map(|(position, test)| async move {
            solution.run(test.puzzle.clone()).await.map(|run| (position, run))
        })
        .buffer_unordered(jobs)
        .inspect(|_| on_progress(Progress::TestFinished))
        .try_collect()
        .await?;
    runs.sort_by_key(|&(position, _)| position);
    let runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();

    let trials: Vec<_> = runs.iter().map(|run| Some(&run.trial)).collect();
    let Ok(batch) = Batch::judge(&trials, || Ok::<_, Infallible>(()));

    on_progress(Progress::Shrinking);
    let smallest = minimise(solution, &runs, &batch.findings).await?;
    let counterexample = smallest.map(|run| describe(run, &batch));

    let case = |(test, run): (Test, Run)| (test.name, Ok((run.trial, Vec::new())));
    let cases = tests.into_iter().zip(runs).map(case).collect();
    Ok(TestRun { batch: JudgementBatch::new(cases, &batch), seed: None, counterexample })
}
