//! The puzzle itself. A [`Puzzle`] that exists can be played.

mod builder;

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

pub use builder::Builder;

/// The ranges of N, K, L and X.
pub struct Bounds {
    pub size: RangeInclusive<i64>,
    pub apples: RangeInclusive<i64>,
    pub turns: RangeInclusive<i64>,
    pub second: RangeInclusive<i64>,
}

/// What the puzzle's statement allows.
pub const OFFICIAL: Bounds =
    Bounds { size: 2..=100, apples: 0..=100, turns: 1..=100, second: 1..=10_000 };

/// What we play. It keeps every second below 2⁵³, which `jq` and JavaScript read exactly.
pub const PLAYED: Bounds = Bounds {
    size: 1..=1_000_000_000,
    apples: 0..=100_000,
    turns: 0..=100_000,
    second: 1..=1_000_000_000_000_000,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cell {
    pub row: i64,
    pub col: i64,
}

impl Cell {
    pub const START: Self = Self { row: 1, col: 1 };

    pub fn is_on_board(self, size: i64) -> bool {
        (1..=size).contains(&self.row) && (1..=size).contains(&self.col)
    }

    /// One number that sorts cells of the board by row, then column.
    pub fn row_major(self) -> i64 {
        self.row << 32 | self.col
    }

    /// The fewest moves from here to `other`.
    pub fn distance(self, other: Self) -> i64 {
        (self.row - other.row).abs() + (self.col - other.col).abs()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Direction {
    #[serde(rename = "L")]
    Left,
    #[serde(rename = "D")]
    Right,
}

impl Direction {
    pub fn letter(self) -> char {
        match self {
            Self::Left => 'L',
            Self::Right => 'D',
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A turn, made after the move of `second`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Turn {
    pub second: i64,
    pub direction: Direction,
}

/// Apples are distinct, on the board and off the start; turns are in strictly rising order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Puzzle {
    size: i64,
    apples: Vec<Cell>,
    turns: Vec<Turn>,
}

impl Puzzle {
    /// The puzzle made of these parts, if it can be played.
    pub fn new(size: i64, apples: &[Cell], turns: &[Turn]) -> Option<Self> {
        let mut builder = Builder::new(size).ok()?;
        apples.iter().try_for_each(|&apple| builder.add_apple(apple)).ok()?;
        turns.iter().try_for_each(|&turn| builder.add_turn(turn)).ok()?;
        Some(builder.finish().0)
    }

    pub fn size(&self) -> i64 {
        self.size
    }

    pub fn apples(&self) -> &[Cell] {
        &self.apples
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The turns that are made in a game that ends at `end_second`.
    pub fn turns_before(&self, end_second: i64) -> &[Turn] {
        &self.turns[..self.turns.partition_point(|turn| turn.second < end_second)]
    }

    pub fn last_turn_second(&self) -> Option<i64> {
        self.turns.last().map(|turn| turn.second)
    }

    pub fn exceeds_official_bounds(&self) -> bool {
        self.size > *OFFICIAL.size.end()
            || self.apples.len() as i64 > *OFFICIAL.apples.end()
            || self.turns.len() as i64 > *OFFICIAL.turns.end()
            || self.last_turn_second() > Some(*OFFICIAL.second.end())
    }

    pub fn is_official(&self) -> bool {
        !self.exceeds_official_bounds()
            && self.size >= *OFFICIAL.size.start()
            && self.turns.len() as i64 >= *OFFICIAL.turns.start()
    }
}

/// The canonical text: LF, single spaces, one final newline.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n{}", self.size, self.apples.len())?;
        for apple in &self.apples {
            writeln!(f, "{} {}", apple.row, apple.col)?;
        }
        writeln!(f, "{}", self.turns.len())?;
        for turn in &self.turns {
            writeln!(f, "{} {}", turn.second, turn.direction.letter())?;
        }
        Ok(())
    }
}
