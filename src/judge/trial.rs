//! One run of a program on one puzzle, and its verdict.

use super::{Failure, Output, Reason, Verdict};
use crate::game::{Game, Step};
use crate::puzzle::Puzzle;

/// What a program did with one puzzle.
#[derive(Clone)]
pub enum Attempt {
    Finished(Output),
    Failed(Failure, Option<Output>),
}

/// An output as far as a known mistake can predict it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Printed {
    /// The number that it ends with.
    Number(i64),
    Empty,
    Crashed,
    /// It can't be compared with a prediction.
    Unknown,
}

/// A puzzle, its true answer, and a program's attempt at it.
#[derive(Clone)]
pub struct Trial {
    pub puzzle: Puzzle,
    pub answer: i64,
    pub(super) last_step: Step,
    pub attempt: Attempt,
}

impl Trial {
    pub fn new(puzzle: Puzzle, attempt: Attempt) -> Self {
        let game = Game::play(&puzzle);
        let answer = game.ending.end_second;
        Self { puzzle, answer, last_step: game.step(answer), attempt }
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

    /// Whether it finished and its output ends with the answer, accepted or not.
    pub fn has_right_number(&self) -> bool {
        self.printed() == Printed::Number(self.answer)
    }

    pub(super) fn has_extra_text(&self) -> bool {
        match self.reason() {
            Some(Reason::ExtraOutput) => true,
            Some(Reason::NotANumber) => self.printed() != Printed::Unknown,
            _ => false,
        }
    }

    /// Whether a known mistake's prediction can be held against it.
    pub(super) fn is_comparable(&self) -> bool {
        self.printed() != Printed::Unknown && !self.puzzle.exceeds_official_bounds()
    }

    /// Whether there is something wrong here for a known mistake to explain.
    pub(super) fn needs_explaining(&self) -> bool {
        self.is_comparable() && !self.has_right_number()
    }

    pub(super) fn printed(&self) -> Printed {
        match &self.attempt {
            Attempt::Finished(output) => match output.last_number {
                Some(number) => Printed::Number(number),
                None if output.value == Err(Reason::Empty) => Printed::Empty,
                None => Printed::Unknown,
            },
            Attempt::Failed(Failure::RuntimeError, _) => Printed::Crashed,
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
