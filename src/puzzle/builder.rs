//! The only way to a [`Puzzle`]: each part is checked as it is added.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{Cell, PLAYED, Puzzle, Turn};
use crate::diagnostic::{Code, Diagnostic};

/// Its errors have no place: the reader knows where each part came from.
pub struct Builder(Puzzle);

/// An apple that was dropped because an earlier one has its cell.
pub struct Repeat {
    pub index: usize,
    pub cell: Cell,
}

impl Builder {
    pub fn new(size: i64) -> Result<Self, Diagnostic> {
        check_range("the board size N", size, PLAYED.size)?;
        Ok(Self(Puzzle { size, apples: Vec::new(), turns: Vec::new() }))
    }

    pub fn check_apple_count(count: i64) -> Result<(), Diagnostic> {
        check_range("the number of apples K", count, PLAYED.apples)
    }

    pub fn check_turn_count(count: i64) -> Result<(), Diagnostic> {
        check_range("the number of turns L", count, PLAYED.turns)
    }

    pub fn reserve(&mut self, apples: usize, turns: usize) {
        self.0.apples.reserve_exact(apples);
        self.0.turns.reserve_exact(turns);
    }

    #[inline(always)]
    pub fn add_apple(&mut self, apple: Cell) -> Result<(), Diagnostic> {
        Self::check_apple_count(self.0.apples.len() as i64 + 1)?;
        if !apple.is_on_board(self.0.size) || apple == Cell::START {
            return Err(misplaced(apple, self.0.size));
        }
        self.0.apples.push(apple);
        Ok(())
    }

    #[inline(always)]
    pub fn add_turn(&mut self, turn: Turn) -> Result<(), Diagnostic> {
        Self::check_turn_count(self.0.turns.len() as i64 + 1)?;
        check_range("a turn's second X", turn.second, PLAYED.second)?;
        if let Some(previous) = self.0.last_turn_second().filter(|&last| last >= turn.second) {
            return Err(out_of_order(turn.second, previous));
        }
        self.0.turns.push(turn);
        Ok(())
    }

    pub fn finish(self) -> (Puzzle, Vec<Repeat>) {
        let Self(mut puzzle) = self;
        let mut repeats = Vec::new();
        // Repeats are rare, and sorting rules them out faster than hashing finds them.
        if has_repeats(&puzzle.apples) {
            let mut seen = HashSet::new();
            for (index, cell) in std::mem::take(&mut puzzle.apples).into_iter().enumerate() {
                if seen.insert(cell.row_major()) {
                    puzzle.apples.push(cell);
                } else {
                    repeats.push(Repeat { index, cell });
                }
            }
        }
        (puzzle, repeats)
    }
}

fn has_repeats(apples: &[Cell]) -> bool {
    let mut keys: Vec<i64> = apples.iter().copied().map(Cell::row_major).collect();
    keys.sort_unstable();
    keys.windows(2).any(|pair| pair[0] == pair[1])
}

#[inline]
fn check_range(name: &str, value: i64, range: RangeInclusive<i64>) -> Result<(), Diagnostic> {
    if range.contains(&value) { Ok(()) } else { Err(out_of_range(name, value, range)) }
}

#[cold]
fn out_of_range(name: &str, value: i64, range: RangeInclusive<i64>) -> Diagnostic {
    let (min, max) = range.into_inner();
    let found = spell(value);
    if value < min {
        Code::BadValue.because(format!("{name} is {found}; use {min} or more"))
    } else {
        Code::OverLimit.because(format!("{name} is {found}; the limit is {max}"))
    }
}

#[cold]
fn misplaced(apple: Cell, size: i64) -> Diagnostic {
    if apple == Cell::START {
        return Code::AppleOnStart.because(
            "an apple is on (1, 1), where the snake starts; correct solutions disagree on what \
             that means, so move it or remove it",
        );
    }
    Code::AppleOffBoard.because(format!(
        "the apple at ({}, {}) is off the board; use rows and columns from 1 to {size}",
        spell(apple.row),
        spell(apple.col)
    ))
}

#[cold]
fn out_of_order(second: i64, previous: i64) -> Diagnostic {
    Code::TurnOrder.because(format!(
        "the turn at second {second} follows one at second {previous}; seconds count from the \
         start of the game, so list each once, in rising order"
    ))
}

/// The readers saturate at 64 bits, so the two extremes stand for numbers that were longer.
fn spell(value: i64) -> String {
    match value {
        i64::MAX => "a number past 64 bits".to_owned(),
        i64::MIN => "a negative number past 64 bits".to_owned(),
        _ => value.to_string(),
    }
}
