//! Judges what a program printed, and names the known mistakes that would print it.

mod mistakes;
mod output;
mod suspects;
mod variant;

use serde::Serialize;
use strum::{EnumString, VariantNames};

use crate::diagnostic::{Code, Diagnostic};
use crate::game::Game;
use crate::input::{Case, Field};
use crate::puzzle::Puzzle;
use crate::quote::quote;

pub use mistakes::caught_by;
pub use output::{Output, Reason};
pub use suspects::{Findings, Suspect};
pub use variant::Variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    /// The test is at fault, so the contestant neither passes nor fails.
    Error,
    #[serde(untagged)]
    #[strum(transparent)]
    Failed(Failure),
}

/// Why a program did not finish.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Failure {
    RuntimeError,
    TimeLimitExceeded,
    OutputLimitExceeded,
}

/// What a program did with one puzzle.
#[derive(Clone)]
pub enum Attempt {
    Finished(Output),
    Failed(Failure, Option<Output>),
}

/// A puzzle, its true answer, and a program's attempt at it.
#[derive(Clone)]
pub struct Trial {
    pub puzzle: Puzzle,
    pub answer: i64,
    pub attempt: Attempt,
}

impl Trial {
    pub fn new(puzzle: Puzzle, attempt: Attempt) -> Self {
        Self { answer: Game::play(&puzzle).ending.end_second, puzzle, attempt }
    }

    /// The trial that `case` describes, and the reader's warnings.
    pub fn of_case(case: &Case) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let output = case.output.map(|field| field.bytes().map(|bytes| Output::read(&bytes)));
        let attempt = match (case.failure.map(read_failure).transpose()?, output.transpose()?) {
            (Some(failure), output) => Attempt::Failed(failure, output),
            (None, Some(output)) => Attempt::Finished(output),
            (None, None) => {
                return Err(Code::BadRequest.because(
                    "the case has no `output`; add what the program printed, or a `failure`",
                ));
            }
        };
        let reading = case.read_input()?;
        let trial = Self::new(reading.puzzle, attempt);
        if let Some(expected) = case.expected {
            trial.check_expected(&expected.bytes()?).map_err(|fault| fault.at(expected.place()))?;
        }
        Ok((trial, reading.warnings))
    }

    /// Fails unless the grader's own answer is the true one.
    pub fn check_expected(&self, expected: &[u8]) -> Result<(), Diagnostic> {
        let expected = Output::read(expected);
        if expected.fault(self.answer).is_none() {
            return Ok(());
        }
        Err(Code::AnswerMismatch.because(format!(
            "the test expects `{}`, but the true answer is {}; correct the test",
            expected.shown, self.answer
        )))
    }

    pub fn verdict(&self) -> Verdict {
        match self.attempt {
            Attempt::Failed(failure, _) => Verdict::Failed(failure),
            Attempt::Finished(_) if self.reason().is_some() => Verdict::WrongAnswer,
            Attempt::Finished(_) => Verdict::Accepted,
        }
    }

    /// Why the verdict is `wrong_answer`, if it is.
    pub fn reason(&self) -> Option<Reason> {
        match &self.attempt {
            Attempt::Finished(output) => output.fault(self.answer),
            Attempt::Failed(..) => None,
        }
    }

    /// The output in the terms of a prediction, a number or nothing, if it can be put so.
    fn printed(&self) -> Option<Option<i64>> {
        match &self.attempt {
            Attempt::Finished(output) if output.value == Err(Reason::Empty) => Some(None),
            Attempt::Finished(output) => output.value.ok().map(Some),
            Attempt::Failed(Failure::RuntimeError, _) => Some(None),
            Attempt::Failed(..) => None,
        }
    }

    pub fn output(&self) -> Option<&Output> {
        match &self.attempt {
            Attempt::Finished(output) => Some(output),
            Attempt::Failed(_, output) => output.as_ref(),
        }
    }
}

fn read_failure(field: Field) -> Result<Failure, Diagnostic> {
    let bytes = field.bytes()?;
    let given = String::from_utf8_lossy(bytes.trim_ascii());
    given.parse().map_err(|_| {
        let (given, choices) = (quote(&given), Failure::VARIANTS.join(", "));
        Code::BadValue
            .because(format!("`failure` is {given}; use one of {choices}"))
            .at(field.place())
    })
}
