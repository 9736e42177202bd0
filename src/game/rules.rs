//! The rules that the stepper plays by. A known mistake changes one of them.

use super::Heading;
use crate::puzzle::{Cell, Direction};

#[derive(Clone, Copy)]
pub struct Rules {
    /// How many cells too far out each wall stands, from −1 to 1, by the heading that leads to it.
    pub wall_offsets: [i64; 4],
    pub first_heading: Heading,
    pub body_is_solid: bool,
    pub tail_is_solid: bool,
    pub start_is_solid: bool,
    pub eaten_apple_is_removed: bool,
    /// The most that the snake's length can be after a move without an apple.
    pub longest_after_move: i64,
    pub tail_moves: bool,
    /// The snake grows in the second after it eats.
    pub grows_late: bool,
    pub apple_axes_are_swapped: bool,
    /// Added to an apple's row and to its column.
    pub apple_shift: i64,
    /// Added to a turn's second.
    pub turn_delay: i64,
    pub seconds_are_durations: bool,
    /// How many turns are made at most, given how many are listed.
    pub turns_made: fn(usize) -> usize,
    /// The turn that is made, by heading and listed direction.
    pub turn_table: [[Option<Direction>; 2]; 4],
}

impl Rules {
    pub const REAL: Self = Self {
        wall_offsets: [0; 4],
        first_heading: Heading::Right,
        body_is_solid: true,
        tail_is_solid: true,
        start_is_solid: true,
        eaten_apple_is_removed: true,
        longest_after_move: i64::MAX,
        tail_moves: true,
        grows_late: false,
        apple_axes_are_swapped: false,
        apple_shift: 0,
        turn_delay: 0,
        seconds_are_durations: false,
        turns_made: |listed| listed,
        turn_table: [[Some(Direction::Left), Some(Direction::Right)]; 4],
    };

    pub fn set_turn(&mut self, heading: Heading, listed: Direction, made: Option<Direction>) {
        self.turn_table[heading as usize][listed as usize] = made;
    }

    pub(super) fn apple_cell(&self, Cell { row, col }: Cell) -> Cell {
        let (row, col) = if self.apple_axes_are_swapped { (col, row) } else { (row, col) };
        Cell { row: row + self.apple_shift, col: col + self.apple_shift }
    }

    pub(super) fn turn_made(&self, heading: Heading, listed: Direction) -> Option<Direction> {
        self.turn_table[heading as usize][listed as usize]
    }
}
