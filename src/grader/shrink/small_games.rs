//! The smallest games of all. Many bugs show on one of them, however large the test that found them.

use crate::puzzle::{Direction, Puzzle, Turn};

const MAX_TURNS: i64 = 8;

/// Laps of the 2×2 board, with the last turn made either way. They hold every heading and turn.
pub fn laps() -> impl Iterator<Item = Puzzle> {
    let game = |count: i64, last: Direction| {
        let direction = |second| if second == count { last } else { Direction::Right };
        let turns: Vec<_> =
            (1..=count).map(|second| Turn { second, direction: direction(second) }).collect();
        Puzzle::new(2, &[], &turns)
    };
    (1..=MAX_TURNS)
        .flat_map(move |count| [Direction::Right, Direction::Left].map(|last| game(count, last)))
        .flatten()
}
