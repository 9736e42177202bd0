//! Explains a failure to the student, in `grade`'s feedback and in `run`'s log.

use std::time::Duration;

use anyhow::Result;

use super::compile::Compile;
use super::{causes, feedback, samples};
use crate::grader::fault::Fault;
use crate::grader::retry::retry;
use crate::grader::runner::{self, Options, Round, Run, Solution};
use crate::grader::submission::{Project, Tried};
use crate::grader::toolchain::{Language, Toolchain};
use crate::suite::Test;

/// Submissions are graded side by side, so each has one job. An example is not shrunk, which would
/// take longer than the grade.
pub const OPTIONS: Options =
    Options { jobs: 1, stops_at: |_| false, plays_lessons: true, shrinking_time: Duration::ZERO };

/// This many failures are made again, to see whether the program is unstable.
const CONFIRMED_FAILURES: usize = 5;

pub const CANNOT_EXPLAIN: &str = "cannot explain its failure";

pub struct Explanation {
    /// What the student reads after the lines that give the result.
    pub text: String,
    /// The first cause's code, for the table's column `cause`.
    pub cause: String,
}

/// `best` is the project's program that counts, and has not passed the `tests`.
pub async fn of_submission(
    project: &Project,
    best: &Tried<'_>,
    toolchain: &Toolchain,
    tests: &[Test],
) -> Result<Explanation> {
    let Tried { build, samples, hidden, .. } = best;
    let mut explanation = match &build.solution {
        None => of_compile_error(best, toolchain)?,
        Some(solution) => {
            retry(async || {
                let unrepeated = count_unrepeated(solution, hidden).await?;
                let compile = Compile::look_into(toolchain, build, hidden).await?;
                of_runs(solution, tests, hidden, unrepeated, samples, compile.as_ref()).await
            })
            .await?
        }
    };
    if best.has_lost_characters(project) {
        explanation.text += feedback::LOST_CHARACTERS;
    }
    Ok(explanation)
}

/// `round` has a failure.
pub async fn of_command(solution: &Solution, tests: &[Test], round: &Round) -> Result<Explanation> {
    of_runs(solution, tests, &round.runs, round.unrepeated, &[], None).await
}

async fn of_runs(
    solution: &Solution,
    tests: &[Test],
    runs: &[Run],
    unrepeated: usize,
    known_samples: &[Run],
    compile: Option<&Compile>,
) -> Result<Explanation> {
    let samples = samples::run(solution, runs, known_samples).await?;
    let of_samples = feedback::failed_sample(&samples.runs);
    let seems_endless = samples.runs.is_empty();
    let options = Options { plays_lessons: !seems_endless, ..OPTIONS };

    let failures: Vec<_> = runs.iter().filter(|run| run.has_failed()).collect();
    let round = Round { runs: runs.to_vec(), unrepeated: unrepeated + samples.unrepeated };
    let report = super::report(solution, tests, round, samples.runs, options, |_| {}).await?;

    let sections = causes::of_hidden_runs(&report, &failures, compile);
    let text: String = sections.iter().map(ToString::to_string).collect();
    Ok(Explanation {
        text: of_samples + &text,
        cause: causes::first_code(&sections).unwrap_or_default(),
    })
}

fn of_compile_error(best: &Tried, toolchain: &Toolchain) -> Result<Explanation> {
    let mut text = feedback::compiler_messages(&best.build.compile, toolchain.version());
    if best.build.language == Language::c() {
        let source = best.candidate.source.content().map_err(Fault::into_error)?;
        text += feedback::advice_on_cpp(&source);
    }
    Ok(Explanation { text, cause: String::new() })
}

async fn count_unrepeated(solution: &Solution, runs: &[Run]) -> Result<usize> {
    let mut unrepeated = 0;
    for run in runs.iter().filter(|run| run.has_failed()).take(CONFIRMED_FAILURES) {
        // The first run is the one that counts, so only a copy is replaced.
        let is_stable = runner::confirm(solution, &mut run.clone()).await?;
        unrepeated += usize::from(!is_stable);
    }
    Ok(unrepeated)
}
