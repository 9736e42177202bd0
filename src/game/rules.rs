//! The rules that the stepper plays by. A known mistake changes one of them.

use super::Heading;
use crate::puzzle::{Cell, Direction};

#[derive(Clone, Copy)]
pub struct Rules {
    pub walls: Walls,
    pub body_is_solid: bool,
    pub tail_is_solid: bool,
    pub start_is_solid: bool,
    pub eaten_apple_is_removed: bool,
    /// The most that the snake's length can be after a move without an apple.
    pub longest_after_move: i64,
    pub tail_moves: bool,
    /// Where an apple that is listed at a cell lies.
    pub apple_cell: fn(Cell) -> Cell,
    /// After which second a turn is made, given its listed second and the previous turn's result.
    pub turn_second: fn(i64, i64) -> i64,
    /// The turn that is made, by heading and listed direction.
    pub turn_table: [[Option<Direction>; 2]; 4],
}

/// How many cells too far out each wall stands, from −1 to 1.
#[derive(Clone, Copy)]
pub struct Walls {
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
    pub left: i64,
}

impl Rules {
    pub const REAL: Self = Self {
        walls: Walls { top: 0, right: 0, bottom: 0, left: 0 },
        body_is_solid: true,
        tail_is_solid: true,
        start_is_solid: true,
        eaten_apple_is_removed: true,
        longest_after_move: i64::MAX,
        tail_moves: true,
        apple_cell: |listed| listed,
        turn_second: |listed, _previous| listed,
        turn_table: [[Some(Direction::Left), Some(Direction::Right)]; 4],
    };

    pub fn with_turn(
        mut self,
        heading: Heading,
        listed: Direction,
        made: Option<Direction>,
    ) -> Self {
        self.turn_table[heading as usize][listed as usize] = made;
        self
    }

    pub(super) fn turn_made(&self, heading: Heading, listed: Direction) -> Option<Direction> {
        self.turn_table[heading as usize][listed as usize]
    }
}
