//! One exact way to make a mistake.

use crate::game::Rules;
use crate::puzzle::Puzzle;

pub struct Variant {
    pub id: &'static str,
    pub explanation: String,
    pub(super) change: Change,
}

type EndsEarly = dyn Fn(&Puzzle, i64) -> Prediction + Send + Sync;

pub(super) enum Change {
    /// The game goes differently.
    Rules(Box<dyn Fn(&mut Rules) + Send + Sync>),
    /// The program may not get to the end second, which this is given.
    EndsEarly(Box<EndsEarly>),
    /// The number that it prints is off by this much.
    Miscounts(i64),
}

/// What a program with a known mistake does on one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Prediction {
    Number(i64),
    /// It prints 0 or less, as a stand-in for the answer that it has not found.
    NotPositive,
    /// It ends normally, and prints nothing.
    Empty,
    /// Which of the two depends on the program's language.
    EmptyOrCrash,
}

impl Variant {
    pub(super) fn changing_rules(
        id: &'static str,
        explanation: &str,
        change: impl Fn(&mut Rules) + Send + Sync + 'static,
    ) -> Self {
        Self { id, explanation: explanation.to_owned(), change: Change::Rules(Box::new(change)) }
    }

    pub(super) fn ending_early(
        id: &'static str,
        explanation: &str,
        outcome: impl Fn(&Puzzle, i64) -> Prediction + Send + Sync + 'static,
    ) -> Self {
        Self {
            id,
            explanation: explanation.to_owned(),
            change: Change::EndsEarly(Box::new(outcome)),
        }
    }

    pub(super) fn miscounting(id: &'static str, explanation: &str, error: i64) -> Self {
        Self { id, explanation: explanation.to_owned(), change: Change::Miscounts(error) }
    }
}
