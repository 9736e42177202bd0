//! One exact way to make a mistake, and what it predicts.

use super::trial::{Printed, Trial};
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

impl Variant {
    /// Whether the trial's output is wrong, and exactly what this variant prints.
    pub fn explains(&self, trial: &Trial) -> bool {
        let printed = match trial.printed() {
            Printed::Number(number) => Some(number),
            Printed::Nothing => None,
            Printed::Unknown => return false,
        };
        printed != Some(trial.answer)
            && !trial.puzzle.exceeds_official_bounds()
            && self.predict(&trial.puzzle, trial.answer) == printed
    }

    /// Whether `puzzle` is small enough to play, and this variant prints another answer on it.
    pub fn goes_wrong_on(&self, puzzle: &Puzzle, answer: i64) -> bool {
        !puzzle.exceeds_official_bounds() && self.predict(puzzle, answer) != Some(answer)
    }

    /// What a program with this mistake prints, if anything.
    fn predict(&self, puzzle: &Puzzle, answer: i64) -> Option<i64> {
        match self.change {
            Change::Plays(rules) => Some(Replay::new(puzzle, rules).end_second()),
            Change::Prints(print) => print(answer, puzzle.last_turn_second()),
        }
    }

    /// The first second whose step differs from the right game's, else the end second, on a
    /// puzzle whose output it explains.
    pub(super) fn first_difference(&self, puzzle: &Puzzle, answer: i64) -> i64 {
        match self.change {
            Change::Plays(rules) => {
                Replay::new(puzzle, rules).first_difference(Replay::new(puzzle, Rules::REAL))
            }
            Change::Prints(_) => answer,
        }
    }
}
