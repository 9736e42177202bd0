//! Explains a failure to the student, from the hidden runs, the lessons and the compiler's warnings.

use std::time::Duration;

use anyhow::Result;

use super::causes::{self, Compile};
use super::feedback;
use crate::grader::runner::{self, Options, Round, Run, Solution};
use crate::grader::toolchain::{Build, Syntax, Toolchain};
use crate::suite::{SAMPLES, Test};

/// Submissions are graded side by side, so each has one job. An example is not shrunk, which would
/// take longer than the grade.
const FOR_FEEDBACK: Options =
    Options { jobs: 1, stops_at: Run::has_failed, shrinking_time: Duration::ZERO };

/// This many failures are made again, to see whether the program is unstable.
const CONFIRMED_FAILURES: usize = 5;

pub struct Explanation {
    /// What the student reads in the feedback, straight after the verdict.
    pub text: String,
    /// The first cause's code, for the table's column `cause`.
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

    let mut compile = None;
    if build.language.syntax == Syntax::C {
        let warnings = toolchain.warnings_about(build).await?;
        compile = Some(Compile { command: build.command_for_student(), warnings });
    }
    let sections = causes::of_hidden_runs(&report, &failures, compile.as_ref());
    let text: String = sections.iter().map(ToString::to_string).collect();
    Ok(Explanation {
        text: of_samples + &text,
        cause: causes::first_code(&sections).unwrap_or_default(),
    })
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
