//! Says why a program fails. It makes further runs, and puts the causes into one order for `test`, `run` and `grade`.

mod alternatives;
mod board;
mod case;
mod causes;
mod compile;
mod counterexample;
pub mod feedback;
pub mod for_student;
mod inquiry;
mod judging;
mod junit;
mod right_game;
mod samples;
mod test_run;
mod wording;

use super::runner::{Options, Progress, Round, Run, Solution, run_tests};
use crate::grader::process::RunError;
use crate::judge::{AnswerAt, Batch};
use crate::report::JudgementBatch;
use crate::suite::Test;
use alternatives::tell_apart;
use case::RunCase;
use counterexample::Counterexample;
use inquiry::Inquiry;
use judging::judge;
use right_game::describe;
pub use test_run::TestRun;

/// Goes on with the `further_tests` if all of the `tests` pass.
pub async fn test(
    solution: &Solution,
    mut tests: Vec<Test>,
    further_tests: impl Iterator<Item = Test>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    let mut round = run_tests(solution, &tests, options, &on_progress).await?;
    if !round.runs.iter().any(Run::has_failed) {
        tests.extend(further_tests);
        on_progress(Progress::NewTotal(tests.len()));
        let further =
            run_tests(solution, &tests[round.runs.len()..], options, &on_progress).await?;
        round.runs.extend(further.runs);
        round.unrepeated += further.unrepeated;
    }
    report(solution, &tests, round, Vec::new(), options, on_progress).await
}

/// Looks into the failures of `round`. The `other_runs` are evidence, and change no count.
pub async fn report(
    solution: &Solution,
    tests: &[Test],
    round: Round,
    other_runs: Vec<Run>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<TestRun, RunError> {
    let Explained { batch, counterexample, lesson_example } =
        explain(solution, &round, other_runs, options, on_progress).await?;

    let skipped = tests.len() - round.runs.len();
    let judged = tests.iter().zip(round.runs).map(|(test, run)| RunCase::new(test, run, &batch));
    let batch = JudgementBatch::of(judged.collect(), &batch);
    Ok(TestRun { batch, skipped, seed: None, counterexample, lesson_example })
}

struct Explained {
    batch: Batch,
    counterexample: Option<Counterexample>,
    lesson_example: Option<Counterexample>,
}

async fn explain(
    solution: &Solution,
    round: &Round,
    other_runs: Vec<Run>,
    options: Options,
    on_progress: impl Fn(Progress),
) -> Result<Explained, RunError> {
    let trials: Vec<_> = round.runs.iter().map(|run| &run.trial).collect();
    let mut inquiry = Inquiry::new(solution, &round.runs, other_runs, AnswerAt::of(&trials));
    let failures = || round.runs.iter().filter(|run| run.has_failed());
    let first_failure = failures().next().filter(|_| round.unrepeated == 0);

    let has_played = failures().any(|run| !run.trial.has_waited);
    if options.plays_lessons && first_failure.is_some() && has_played {
        on_progress(Progress::RunningLessons);
        inquiry.run_lessons().await?;
    }
    let mut batch = judge(&round.runs, &inquiry.runs).await?;

    if first_failure.is_some() && batch.findings.suspects().len() > 1 {
        let telling_runs = tell_apart(solution, &round.runs, &batch).await?;
        if !telling_runs.is_empty() {
            inquiry.runs.extend(telling_runs);
            batch = judge(&round.runs, &inquiry.runs).await?;
        }
    }

    let mut smallest = None;
    if let Some(first) = first_failure {
        let mut runs = round.runs.iter().chain(&inquiry.runs);
        let first =
            &runs.find(|run| batch.is_unexplained_crash(&run.trial)).unwrap_or(first).clone();
        on_progress(Progress::Shrinking);
        let runs_before = inquiry.runs.len();
        smallest = Some(inquiry.shrink(first, &batch, options.shrinking_time).await?);
        let has_news = inquiry.runs[runs_before..].iter().any(|run| !batch.predicts(&run.trial));
        if has_news && inquiry.unrepeated == 0 {
            batch = judge(&round.runs, &inquiry.runs).await?;
        }
    }

    let unrepeated = round.unrepeated + inquiry.unrepeated;
    if unrepeated > 0 {
        batch.mark_unstable(unrepeated, options.jobs);
        smallest = None;
    }
    let failed_lesson =
        batch.lesson.as_ref().and_then(|lesson| inquiry.run_that_fails(lesson)).cloned();
    Ok(Explained {
        counterexample: smallest.map(|run| describe(run, &batch)),
        lesson_example: failed_lesson.map(|run| describe(run, &batch)),
        batch,
    })
}
