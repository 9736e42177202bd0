//! What the judge works on. A [`Trial`] is a puzzle with a program's [`Attempt`] at it.
//!
//! The server makes one from a request's `input::Case`. The runner makes one by running a program on
//! a `suite::Test`, and keeps it in a `runner::Run`.

use super::{AnswerAt, Failure, MissingFile, Output, Reason, Verdict};
use crate::game::{Game, Step};
use crate::puzzle::Puzzle;

/// What a program printed, and whether it finished. It does not hold the puzzle.
#[derive(Clone)]
pub enum Attempt {
    Finished(Output),
    Failed(Failure, Option<Output>),
}

/// An output as far as a known mistake can predict it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Printed {
    /// The number that is meant as its answer.
    Number(i64),
    Empty,
    Crashed,
    /// The output can't be compared with a prediction.
    Unknown,
}

/// What a run has done with its standard input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputUse {
    /// The program has read some of its input, or that is not known.
    Read,
    Unread,
    /// The program has read none of its input, and is a compiled one that opens files.
    OpensAFile,
}

/// A puzzle, its true answer, and a program's attempt at it.
#[derive(Clone)]
pub struct Trial {
    pub puzzle: Puzzle,
    pub answer: i64,
    pub(super) last_step: Step,
    pub attempt: Attempt,
    /// The program ran out of time while hardly running, which says nothing about its code.
    pub has_waited: bool,
    pub input_use: InputUse,
    /// A file that the program could not open, as its standard error tells.
    pub missing_file: Option<MissingFile>,
    pub(super) answer_at: AnswerAt,
}

impl Trial {
    pub fn new(puzzle: Puzzle, attempt: Attempt) -> Self {
        let game = Game::play(&puzzle);
        let answer = game.ending.end_second;
        let last_step = game.step(answer);
        Self {
            puzzle,
            answer,
            last_step,
            attempt,
            has_waited: false,
            input_use: InputUse::Read,
            missing_file: None,
            answer_at: AnswerAt::End,
        }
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

    /// Whether it came to an end and gave the answer, accepted or not.
    pub fn has_right_number(&self) -> bool {
        self.printed() == Printed::Number(self.answer)
    }

    /// A lesson is about the game, so the form of the output and the way of ending don't count.
    pub fn passes_a_lesson(&self) -> bool {
        // A flood is cut at an arbitrary place.
        let has_flooded = self.verdict() == Verdict::Failed(Failure::OutputLimitExceeded);
        self.number() == Some(self.answer) && !has_flooded
    }

    /// The number that is meant as the answer, if it came to an end and gave one.
    pub fn given_number(&self) -> Option<i64> {
        match self.printed() {
            Printed::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether it says anything about the program's code: it did compile, and did not just wait.
    pub(super) fn has_played(&self) -> bool {
        self.verdict() != Verdict::Failed(Failure::CompileError) && !self.has_waited
    }

    /// Whether it failed before it gave an answer.
    pub(super) fn has_crashed(&self) -> bool {
        self.printed() == Printed::Crashed
    }

    fn number(&self) -> Option<i64> {
        let output = self.output()?;
        output.value.ok().or_else(|| output.numbers.as_ref()?.at(self.answer_at, self.answer))
    }

    pub(super) fn has_extra_text(&self) -> bool {
        match self.reason() {
            Some(Reason::ExtraOutput) => true,
            Some(Reason::NotANumber) => self.printed() != Printed::Unknown,
            _ => false,
        }
    }

    /// Whether it printed numbers, but there is no telling which of them is meant as the answer.
    pub fn has_unclear_answer(&self) -> bool {
        let Attempt::Finished(Output { numbers: Some(numbers), .. }) = &self.attempt else {
            return false;
        };
        self.answer_at == AnswerAt::Unknown && !numbers.is_empty() && self.number().is_none()
    }

    /// Whether it got as far as the end of the game.
    pub(super) fn has_answered(&self) -> bool {
        self.given_number().is_some() || self.passes_a_lesson()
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
            Attempt::Finished(output) => match self.number() {
                Some(number) => Printed::Number(number),
                None if output.value == Err(Reason::Empty) => Printed::Empty,
                None => Printed::Unknown,
            },
            // With nothing but a number printed, it got to its answer and failed only on its way out.
            Attempt::Failed(Failure::RuntimeError, Some(Output { value: Ok(number), .. })) => {
                Printed::Number(*number)
            }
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
