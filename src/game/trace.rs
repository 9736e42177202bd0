//! A finished game, seen second by second. Any second costs the same to look at.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Cause, Game, Heading};
use crate::puzzle::{Cell, Direction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    Move,
    Apple,
    #[serde(untagged)]
    #[strum(transparent)]
    Crash(Cause),
}

/// The state after one second.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Step {
    pub second: i64,
    pub head: Cell,
    pub tail: Cell,
    pub length: i64,
    /// The way that the head just moved.
    pub heading: Heading,
    pub event: Event,
    /// The turn made after the move.
    pub turn: Option<Direction>,
}

impl Game {
    /// `second` is from 1 to the end second.
    pub fn step(&self, second: i64) -> Step {
        let index = self.leg_index(second);
        let leg = &self.legs[index];
        let is_last = second == self.ending.end_second;
        // In the second of the crash, the body stays where it was a second before.
        let body_second = second - i64::from(is_last);
        let length = self.meals.length(body_second);
        let event = if is_last {
            Event::Crash(self.ending.cause)
        } else if length > self.meals.length(second - 1) {
            Event::Apple
        } else {
            Event::Move
        };
        let turn = self.legs.get(index + 1).filter(|next| next.start == second).map(|next| {
            let is_left = leg.heading.turned(Direction::Left) == next.heading;
            if is_left { Direction::Left } else { Direction::Right }
        });
        let (head, tail) = (leg.cell_at(second), self.head(self.meals.tail_second(body_second)));
        Step { second, head, tail, length, heading: leg.heading, event, turn }
    }

    /// Where the head is after `second`, from 0 to the end second.
    pub fn head(&self, second: i64) -> Cell {
        self.legs[self.leg_index(second)].cell_at(second)
    }

    /// When each apple that is eaten is eaten.
    pub fn meals(&self) -> BTreeMap<Cell, i64> {
        let seconds = self.meals.0.iter().filter(|&&second| second < self.ending.end_second);
        seconds.map(|&second| (self.head(second), second)).collect()
    }

    fn leg_index(&self, second: i64) -> usize {
        self.legs.partition_point(|leg| leg.end < second)
    }
}
