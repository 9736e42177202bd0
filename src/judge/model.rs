//! A program that is right but for one or two known mistakes, and what it prints.

use super::trial::{Printed, Trial};
use super::variant::{Change, Prediction, Variant};
use crate::game::{Replay, Rules};
use crate::puzzle::Puzzle;

/// What setting up a board counts as, in seconds played.
const SETUP_COST: i64 = 500;

/// It can play only puzzles of official size.
#[derive(Clone)]
pub struct Model {
    pub variants: Vec<&'static Variant>,
    /// `None` if it plays the real game, whose end is known already.
    rules: Option<Rules>,
}

impl Model {
    pub fn with(variants: &[&'static Variant]) -> Self {
        let mut rules = None;
        for variant in variants {
            if let Change::Rules(change) = &variant.change {
                change(rules.get_or_insert(Rules::REAL));
            }
        }
        Self { variants: variants.to_vec(), rules }
    }

    pub fn changes_the_game(&self) -> bool {
        self.rules.is_some()
    }

    /// Whether the trial's output is wrong, and exactly what this model prints.
    pub fn explains(&self, trial: &Trial) -> bool {
        trial.needs_explaining() && self.check(trial).fits
    }

    /// Whether `puzzle` is small enough to play, and this model prints another answer on it.
    pub fn goes_wrong_on(&self, puzzle: &Puzzle, answer: i64) -> bool {
        !puzzle.exceeds_official_bounds()
            && self.predict(puzzle, self.end_second(puzzle, answer)) != Prediction::Number(answer)
    }

    /// `puzzle` has to be of official size.
    pub fn disagrees_with(&self, other: &Self, puzzle: &Puzzle, answer: i64) -> bool {
        let prediction = |model: &Self| model.predict(puzzle, model.end_second(puzzle, answer));
        prediction(self) != prediction(other)
    }

    /// Compares the prediction with the output of a comparable trial.
    pub(super) fn check(&self, trial: &Trial) -> Check {
        let end = self.end_second(&trial.puzzle, trial.answer);
        let fits = match (self.predict(&trial.puzzle, end), trial.printed()) {
            (Prediction::Number(predicted), Printed::Number(printed)) => predicted == printed,
            (Prediction::EmptyOrCrash, Printed::Empty | Printed::Crashed) => true,
            (Prediction::NotPositive, Printed::Number(printed)) => printed <= 0,
            (Prediction::Empty, Printed::Empty) => true,
            _ => false,
        };
        Check { fits, cost: SETUP_COST + if self.changes_the_game() { end } else { 0 } }
    }

    /// The first second whose step differs from the right game's, else the end second.
    pub fn first_difference(&self, trial: &Trial) -> i64 {
        let replay = |rules| Replay::new(&trial.puzzle, rules);
        self.rules.map_or(trial.answer, |rules| replay(rules).first_difference(replay(Rules::REAL)))
    }

    fn end_second(&self, puzzle: &Puzzle, answer: i64) -> i64 {
        self.rules.map_or(answer, |rules| Replay::new(puzzle, rules).end_second())
    }

    fn predict(&self, puzzle: &Puzzle, mut end: i64) -> Prediction {
        let mut miscount = 0;
        for variant in &self.variants {
            match &variant.change {
                Change::Rules(_) => {}
                Change::Miscounts(error) => miscount += error,
                Change::EndsEarly(outcome) => match outcome(puzzle, end) {
                    Prediction::Number(reached) => end = reached,
                    no_number => return no_number,
                },
            }
        }
        Prediction::Number(end + miscount)
    }
}

pub(super) struct Check {
    pub fits: bool,
    /// The work that it took, in seconds played.
    pub cost: i64,
}
