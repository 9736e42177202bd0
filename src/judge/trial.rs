//! One run of a program on one puzzle, and its verdict.

use super::{Failure, Output, Reason, Verdict};
use crate::diagnostic::{Code, Diagnostic};
use crate::game::Game;
use crate::puzzle::Puzzle;

/// What a program did with one puzzle.
#[derive(Clone)]
pub enum Attempt {
    Finished(Output),
    Failed(Failure, Option<Output>),
}

/// An output as far as a known mistake can predict it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Printed {
    Number(i64),
    /// No output, or a crash.
    Nothing,
    /// It can't be compared with a prediction.
    Unknown,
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

    pub(super) fn printed(&self) -> Printed {
        match &self.attempt {
            Attempt::Finished(output) => match output.value {
                Ok(number) => Printed::Number(number),
                Err(Reason::Empty) => Printed::Nothing,
                Err(_) => Printed::Unknown,
            },
            Attempt::Failed(Failure::RuntimeError, _) => Printed::Nothing,
            Attempt::Failed(..) => Printed::Unknown,
        }
    }

    pub fn output(&self) -> Option<&Output> {
        match &self.attempt {
            Attempt::Finished(output) => Some(output),
            Attempt::Failed(_, output) => output.as_ref(),
        }
    }
}
