//! Explains a failure to the student, from the hidden runs, the lessons and the compiler's warnings.

use std::fmt;
use std::time::Duration;

use anyhow::Result;

use super::{TestRun, feedback};
use crate::grader::runner::{self, Options, Round, Run, Solution};
use crate::grader::toolchain::{Build, Syntax, Toolchain};
use crate::judge::{Clue, FailedLesson, Suspect};
use crate::suite::{SAMPLES, Test};

/// Submissions are graded side by side, so each has one job. An example is not shrunk, which would
/// take longer than the grade.
const FOR_FEEDBACK: Options =
    Options { jobs: 1, stops_at: Run::has_failed, shrinking_time: Duration::ZERO };

const MAX_RARE_FAILURES: usize = 2;
/// This many failures are made again, to see whether the program is unstable.
const CONFIRMED_FAILURES: usize = 5;

pub struct Explanation {
    /// The student reads this in the feedback, straight after the verdict.
    pub text: String,
    /// This goes into the table's column `cause`.
    pub cause: String,
}

pub async fn explain(
    toolchain: &Toolchain,
    build: &Build,
    solution: &Solution,
    tests: &[Test],
    hidden_runs: &[Run],
) -> Result<Explanation> {
    let samples = runner::run_tests(solution, &SAMPLES, FOR_FEEDBACK, &|_| {}).await?;
    let of_samples = feedback::failed_sample(&samples.runs);
    let failures: Vec<_> = hidden_runs.iter().filter(|run| run.has_failed()).collect();
    let unrepeated = samples.unrepeated + count_unrepeated(solution, &failures).await?;
    let round = Round { runs: hidden_runs.to_vec(), unrepeated };
    let report = super::report(solution, tests, round, samples.runs, FOR_FEEDBACK, |_| {}).await?;

    let cause = cause(&report.batch.suspects, report.batch.lesson.as_ref(), &report.batch.clues);
    let mut text = explain_runs(&report, &failures);
    if build.language.syntax == Syntax::C {
        let (command, warnings) =
            (build.command_for_student(), toolchain.warnings_about(build).await?);
        let has_timed_out = failures.first().is_some_and(|run| run.has_timed_out());
        // Warnings and bad reads of memory say less than such a cause or a time-out does.
        if report.has_certain_cause() || has_timed_out {
            text += &feedback::compile_warnings(&command, &warnings);
        } else {
            text = with_advice_on_c(text, &command, &warnings, &failures, &cause);
        }
    }
    Ok(Explanation { text: of_samples + &text, cause })
}

async fn count_unrepeated(solution: &Solution, failures: &[&Run]) -> Result<usize> {
    let mut unrepeated = 0;
    for &run in failures.iter().take(CONFIRMED_FAILURES) {
        // The first run is the one that counts, so only a copy is replaced.
        let is_stable = runner::confirm(solution, &mut run.clone()).await?;
        unrepeated += usize::from(!is_stable);
    }
    Ok(unrepeated)
}

/// A student can hardly find a rare failure again, so one is shown even beside a smaller example.
fn explain_runs(report: &TestRun, failures: &[&Run]) -> String {
    let mut text = fmt::from_fn(|f| report.write_explanation(f)).to_string();
    let is_shown = |run: &&Run| report.shows(&run.trial.puzzle.to_string());
    if failures.len() <= MAX_RARE_FAILURES && !failures.iter().any(is_shown) {
        text.extend(failures.first().map(|run| feedback::failed_test(run)));
    }
    text
}

fn with_advice_on_c(
    of_runs: String,
    command: &str,
    warnings: &[String],
    failures: &[&Run],
    cause: &str,
) -> String {
    let (mut sections, of_compiler) =
        (vec![of_runs], feedback::compile_warnings(command, warnings));
    if warnings.is_empty() {
        sections.push(of_compiler.clone());
    }
    if failures.len() <= MAX_RARE_FAILURES {
        // With no crash and no cause, the advice is worth more than a long failing input.
        let has_crashed = failures.iter().any(|run| run.process.has_crashed());
        let position = if cause.is_empty() && !has_crashed { 0 } else { sections.len() };
        sections.insert(position, feedback::advice_on_rare_failures(command));
    }
    // A warning is likelier to be the real cause than a lesson or a clue.
    if !warnings.is_empty() {
        sections.insert(0, of_compiler);
    }
    sections.concat()
}

/// Returns the code that comes first in the report.
fn cause(suspects: &[Suspect], lesson: Option<&FailedLesson>, clues: &[Clue]) -> String {
    if !suspects.is_empty() {
        return suspects.iter().map(|suspect| suspect.id).collect::<Vec<_>>().join(" ");
    }
    let specific = clues.iter().find(|clue| clue.code.names_one_rule());
    match (specific, lesson) {
        (None, Some(lesson)) => lesson.id.to_owned(),
        _ => specific.or(clues.first()).map(|clue| clue.code.to_string()).unwrap_or_default(),
    }
}
