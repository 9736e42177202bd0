//! A whole test run: every test, the verdict, and an example of a failure.

use std::convert::Infallible;

use super::counterexample::describe;
use super::environment::raise_limits;
use super::inquiry::Inquiry;
use super::orphans::Orphans;
use super::passes::{Pass, run_tests};
use super::{Run, RunError, Solution};
use crate::judge::Batch;
use crate::report::{Counterexample, JudgementBatch, TestRun};
use crate::suite::Test;

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    pub fail_fast: bool,
}

pub enum Progress {
    TestFinished { has_timed_out: bool },
    RestartingWithOneJob,
    RunningLessons,
    Shrinking,
}

pub async fn test(
    solution: &Solution,
    tests: Vec<Test>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    raise_limits()?;
    let orphans = Orphans::adopt();
    tokio::select! {
        report = run_and_report(solution, tests, options, on_progress) => report,
        never = orphans.keep_reaping() => match never {},
    }
}

async fn run_and_report(
    solution: &Solution,
    tests: Vec<Test>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    let pass = run_tests(solution, &tests, options, &on_progress).await?;
    let Explained { batch, counterexample, lesson_example } =
        explain(solution, &pass, on_progress).await?;

    let skipped = tests.len() - pass.runs.len();
    let (mut cases, mut processes) = (Vec::new(), Vec::new());
    for (test, run) in tests.into_iter().zip(pass.runs) {
        cases.push((test.name, Ok((run.trial, Vec::new()))));
        processes.push(run.process);
    }
    let batch = JudgementBatch::new(cases, &batch).with_processes(processes);
    Ok(TestRun { batch, skipped, seed: None, counterexample, lesson_example })
}

struct Explained {
    batch: Batch,
    counterexample: Option<Counterexample>,
    lesson_example: Option<Counterexample>,
}

async fn explain(
    solution: &Solution,
    pass: &Pass,
    on_progress: impl Fn(Progress),
) -> Result<Explained, RunError> {
    let mut batch = judge(&pass.runs, &[]);
    let mut inquiry = Inquiry::new(solution, &pass.runs, batch.answer_at);
    let (mut smallest, mut failed_lesson) = (None, None);
    let failures = || pass.runs.iter().filter(|run| run.has_failed());
    if let Some(first) = failures().next().filter(|_| pass.unrepeated == 0) {
        if failures().any(|run| !run.trial.has_waited) {
            on_progress(Progress::RunningLessons);
            failed_lesson = inquiry.run_lessons().await?;
        }
        on_progress(Progress::Shrinking);
        let findings = judge(&pass.runs, &inquiry.runs).findings;
        smallest = Some(inquiry.shrink(first, &findings).await?);
        batch = judge(&pass.runs, &inquiry.runs);
    }

    let unrepeated = pass.unrepeated + inquiry.unrepeated;
    if unrepeated > 0 {
        batch.mark_unstable(unrepeated);
        smallest = None;
    } else if pass.is_second {
        batch.mark_disturbed();
    }
    Ok(Explained {
        counterexample: smallest.map(|run| describe(run, &batch)),
        lesson_example: failed_lesson.map(|run| describe(run, &batch)),
        batch,
    })
}

fn judge(tests: &[Run], others: &[Run]) -> Batch {
    let tests: Vec<_> = tests.iter().map(|run| Some(&run.trial)).collect();
    let others: Vec<_> = others.iter().map(|run| &run.trial).collect();
    let Ok(batch) = Batch::judge(&tests, &others, || Ok::<_, Infallible>(()));
    batch
}
