//! Explains a failure to the student, from the open tests and the compiler's warnings.

use std::time::Duration;

use anyhow::Result;

use super::results::feedback;
use crate::judge::{Clue, FailedLesson, Suspect, Verdict};
use crate::process::LimitsFrom;
use crate::report::TestRun;
use crate::runner::{self, Options, Run, Solution};
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};
use crate::toolchain::{Build, Syntax, Toolchain};

/// Submissions are graded side by side, so each has one job. An example is not shrunk, which would
/// take longer than the grade.
const FOR_FEEDBACK: Options = Options {
    jobs: 1,
    stops_at: Run::has_timed_out,
    shrinking_time: Duration::ZERO,
    limits_from: LimitsFrom::Judge,
};

const MAX_RARE_FAILURES: usize = 2;

pub struct Explainer {
    /// The public tests, and then the lessons.
    open_tests: Vec<Test>,
    public_count: usize,
}

pub struct Explanation {
    /// The student reads this in the feedback.
    pub text: String,
    /// This goes into the table's column `cause`.
    pub cause: String,
}

impl Explainer {
    pub fn new() -> Self {
        let mut open_tests: Vec<_> = generate(SuiteKind::Public, 0, DEFAULT_COUNT).collect();
        let public_count = open_tests.len();
        open_tests.extend(generate(SuiteKind::Lessons, 0, DEFAULT_COUNT));
        Self { open_tests, public_count }
    }

    pub async fn explain(
        &self,
        toolchain: &Toolchain,
        build: &Build,
        solution: &Solution,
        hidden_runs: &[Run],
    ) -> Result<Explanation> {
        let Explanation { text, cause } = self.explain_runs(solution, hidden_runs).await?;
        if build.language.syntax != Syntax::C {
            return Ok(Explanation { text, cause });
        }
        let mut sections = vec![text];
        let command = build.command_for_student();
        let warnings = toolchain.warnings_about(build).await?;
        let of_compiler = feedback::compile_warnings(&command, &warnings);
        // Bad reads of memory and warnings say less than a time-out does.
        if first_failure_is_a_time_out(hidden_runs) {
            sections.push(of_compiler);
            return Ok(Explanation { text: sections.concat(), cause });
        }
        if warnings.is_empty() {
            sections.push(of_compiler.clone());
        }

        let failures: Vec<_> = hidden_runs.iter().filter(|run| run.has_failed()).collect();
        if failures.len() <= MAX_RARE_FAILURES {
            // With no crash and no cause, the advice is worth more than a long failing input.
            let has_crashed = failures.iter().any(|run| run.process.has_crashed());
            let position = if cause.is_empty() && !has_crashed { 0 } else { sections.len() };
            sections.insert(position, feedback::advice_on_rare_failures(&command));
        }
        // A warning is likelier to be the real cause than anything that the runs show.
        if !warnings.is_empty() {
            sections.insert(0, of_compiler);
        }
        Ok(Explanation { text: sections.concat(), cause })
    }

    async fn explain_runs(&self, solution: &Solution, hidden_runs: &[Run]) -> Result<Explanation> {
        if let Some(open_tests) = self.fail_an_open_test(solution).await? {
            let batch = &open_tests.batch;
            return Ok(Explanation {
                text: feedback::failure_in(&open_tests),
                cause: cause(&batch.suspects, batch.lesson.as_ref(), &batch.clues),
            });
        }
        let batch = runner::judge(hidden_runs, &[]).await?;
        let suspects = batch.findings.suspects();
        let time_limit =
            solution.program.limits.cpu_time.filter(|_| first_failure_is_a_time_out(hidden_runs));
        Ok(Explanation {
            text: feedback::failure_only_when_hidden(time_limit, &suspects),
            cause: cause(&suspects, None, &batch.clues),
        })
    }

    /// The report on the public suite or else the lessons, if the solution fails either.
    async fn fail_an_open_test(&self, solution: &Solution) -> Result<Option<TestRun>> {
        // The public tests are run with the lessons too, so that their outputs can rule out a cause.
        for tests in [&self.open_tests[..self.public_count], &self.open_tests] {
            let report = runner::test(solution, tests, FOR_FEEDBACK, |_| {}).await?;
            if report.batch.verdict != Verdict::Accepted {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }
}

fn first_failure_is_a_time_out(runs: &[Run]) -> bool {
    runs.iter().find(|run| run.has_failed()).is_some_and(Run::has_timed_out)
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
