//! Plays a puzzle leg by leg, so that cost follows the input's size and not the game's length.
//!
//! The head's path does not depend on the apples: it is one straight leg for each turn, and one
//! more. Those legs and the seconds of the meals give the snake at any moment.

mod apple_index;
mod leg;
mod rules;
mod stepper;
mod trace;
mod track;

use serde::Serialize;

use crate::puzzle::{Cell, Puzzle};
use apple_index::AppleIndex;
use leg::Leg;
use track::Track;

pub use leg::Heading;
pub use rules::Rules;
pub use stepper::{Replay, Stepper};
pub use trace::{Event, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Wall,
    Body,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ending {
    pub end_second: i64,
    pub cause: Cause,
    /// The cell that the head tried to enter.
    pub crash_cell: Cell,
    pub length: i64,
}

/// A finished game.
pub struct Game {
    pub ending: Ending,
    legs: Vec<Leg>,
    meals: Meals,
}

impl Game {
    pub fn play(puzzle: &Puzzle) -> Self {
        let mut apples = AppleIndex::new(puzzle.apples());
        let mut track = Track::with_capacity(puzzle.turns().len() + 1);
        let mut meals = Meals(Vec::with_capacity(puzzle.apples().len()));
        let mut turns = puzzle.turns().iter();
        let mut leg = Leg::to_wall(0, Cell::START, Heading::Right, puzzle.size());

        let (end_second, cause) = loop {
            let turn = turns.next().filter(|turn| turn.second < leg.end);
            leg.end = turn.map_or(leg.end, |turn| turn.second);

            track.forget_before(meals.tail_second(leg.start));
            apples.eat_along(&leg, &mut meals.0);
            let bite =
                if track.can_be_crossed() { first_bite(&mut track, &leg, &meals) } else { None };
            track.push(leg);

            leg = match (bite, turn) {
                (Some(second), _) => break (second, Cause::Body),
                (None, None) => break (leg.end, Cause::Wall),
                (None, Some(turn)) => {
                    let heading = leg.heading.turned(turn.direction);
                    Leg::to_wall(leg.end, leg.cell_at(leg.end), heading, puzzle.size())
                }
            };
        };

        let length = meals.length(end_second - 1);
        let ending = Ending { end_second, cause, crash_cell: leg.cell_at(end_second), length };
        Self { ending, legs: track.into_legs(), meals }
    }

    pub fn held_bytes(&self) -> usize {
        self.legs.capacity() * size_of::<Leg>() + self.meals.0.capacity() * size_of::<i64>()
    }
}

/// The first second on `leg` in which the head enters a cell that the tail has not left.
fn first_bite(track: &mut Track, leg: &Leg, meals: &Meals) -> Option<i64> {
    (track.crossings(leg))
        .filter(|crossing| crossing.earlier >= meals.tail_second(crossing.second - 1))
        .map(|crossing| crossing.second)
        .min()
}

/// The seconds at which the snake ate, rising. Any from the end second on are never reached.
struct Meals(Vec<i64>);

impl Meals {
    /// The snake's length after `second`.
    fn length(&self, second: i64) -> i64 {
        let eaten = match self.0.last() {
            Some(&last) if last > second => self.0.partition_point(|&meal| meal <= second),
            _ => self.0.len(),
        };
        1 + eaten as i64
    }

    /// When the head was on the cell that the tail is on after `second`.
    fn tail_second(&self, second: i64) -> i64 {
        second + 1 - self.length(second)
    }
}
