//! Headings, and the straight stretches that the head's path is made of.

use serde::Serialize;

use crate::puzzle::{Cell, Direction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Heading {
    Right,
    Down,
    Left,
    Up,
}

impl Heading {
    pub const CLOCKWISE: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    pub fn turned(self, direction: Direction) -> Self {
        let quarters = match direction {
            Direction::Right => 1,
            Direction::Left => 3,
        };
        Self::CLOCKWISE[(self as usize + quarters) % 4]
    }

    /// The cell `steps` ahead of `cell`.
    pub fn advance(self, cell: Cell, steps: i64) -> Cell {
        static MOVES: [(i64, i64); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        let (down, right) = MOVES[self as usize];
        Cell { row: cell.row + down * steps, col: cell.col + right * steps }
    }
}

/// The head is on `from` after second `start`, and moves straight on through second `end`.
#[derive(Clone, Copy)]
pub struct Leg {
    pub start: i64,
    pub end: i64,
    pub from: Cell,
    pub heading: Heading,
}

impl Leg {
    /// The leg that ends with the move off the board.
    pub fn to_wall(start: i64, from: Cell, heading: Heading, size: i64) -> Self {
        let steps = match heading {
            Heading::Right => size + 1 - from.col,
            Heading::Down => size + 1 - from.row,
            Heading::Left => from.col,
            Heading::Up => from.row,
        };
        Self { start, end: start + steps, from, heading }
    }

    pub fn cell_at(&self, second: i64) -> Cell {
        self.heading.advance(self.from, second - self.start)
    }

    /// When the head is on `cell`, which is on the leg.
    pub fn second_at(&self, cell: Cell) -> i64 {
        self.start + self.from.distance(cell)
    }

    /// The cells that the head enters, so not `from`.
    pub fn entered(&self) -> Area {
        Area::between(self.cell_at(self.start + 1), self.cell_at(self.end))
    }

    /// The cells that the head is on, `from` included.
    pub fn covered(&self) -> Area {
        Area::between(self.from, self.cell_at(self.end))
    }
}

/// A rectangle of cells, its edges included. 32 bits hold any board, and halve the track's index.
#[derive(Clone, Copy)]
pub struct Area {
    top: i32,
    left: i32,
    bottom: i32,
    right: i32,
}

impl Area {
    fn between(a: Cell, b: Cell) -> Self {
        Self {
            top: a.row.min(b.row) as i32,
            left: a.col.min(b.col) as i32,
            bottom: a.row.max(b.row) as i32,
            right: a.col.max(b.col) as i32,
        }
    }

    /// The smallest area that holds both.
    pub fn join(&self, other: &Self) -> Self {
        Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.top <= other.bottom
            && self.left <= other.right
            && other.top <= self.bottom
            && other.left <= self.right
    }

    pub fn nearest_to(&self, cell: Cell) -> Cell {
        Cell {
            row: cell.row.clamp(self.top.into(), self.bottom.into()),
            col: cell.col.clamp(self.left.into(), self.right.into()),
        }
    }
}
