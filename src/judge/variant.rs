//! One exact way to make a mistake, and what it predicts.

use crate::game::{Replay, Rules};
use crate::puzzle::Puzzle;

pub struct Variant {
    pub id: &'static str,
    pub explanation: String,
    change: Change,
}

enum Change {
    Plays(Rules),
    /// The game is right. From its answer and last turn's second, this gives what is printed.
    Prints(fn(i64, Option<i64>) -> Option<i64>),
}

pub fn plays(id: &'static str, explanation: &str, rules: Rules) -> Variant {
    Variant { id, explanation: explanation.to_owned(), change: Change::Plays(rules) }
}

pub fn prints(
    id: &'static str,
    explanation: &str,
    print: fn(i64, Option<i64>) -> Option<i64>,
) -> Variant {
    Variant { id, explanation: explanation.to_owned(), change: Change::Prints(print) }
}

/// The puzzles given to these methods are within the official upper bounds.
impl Variant {
    /// What a program with this mistake prints, if anything.
    pub fn predict(&self, puzzle: &Puzzle, answer: i64) -> Option<i64> {
        match self.change {
            Change::Plays(rules) => Some(Replay::new(puzzle, rules).end_second()),
            Change::Prints(print) => print(answer, puzzle.last_turn_second()),
        }
    }

    pub fn goes_wrong_on(&self, puzzle: &Puzzle, answer: i64) -> bool {
        self.predict(puzzle, answer) != Some(answer)
    }

    /// The first second whose step differs from the right game's, else the end second.
    pub fn astray_second(&self, puzzle: &Puzzle, answer: i64) -> i64 {
        match self.change {
            Change::Plays(rules) => {
                Replay::new(puzzle, rules).parting_second(Replay::new(puzzle, Rules::REAL))
            }
            Change::Prints(_) => answer,
        }
    }
}
