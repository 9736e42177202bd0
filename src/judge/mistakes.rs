//! The catalogue of known mistakes. Each is the real game with one rule changed, so it can be
//! played and its output predicted.

use std::sync::LazyLock;

use super::variant::{Variant, plays, prints};
use crate::game::{Heading, Rules, Walls};
use crate::puzzle::{Cell, Direction, Puzzle};

const REAL: Rules = Rules::REAL;

/// Commonest first, with the variants of a mistake side by side. A released id never changes.
pub static VARIANTS: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    let mut variants = Vec::from([
        plays(
            "start_cell_not_solid",
            "Your program never marks the starting cell (1, 1) as body, so the head can enter it \
             while the tail is still there. The snake occupies that cell from the start.",
            Rules { start_is_solid: false, ..REAL },
        ),
        plays(
            "apple_not_removed",
            "Your program leaves an eaten apple on the board, so the snake grows again on every \
             later visit. An apple is gone once it is eaten.",
            Rules { eaten_apple_is_removed: false, ..REAL },
        ),
        plays(
            "tail_moves_first",
            "Your program moves the tail before it checks the head, so the tail's cell is safe to \
             enter. The head moves first, and entering the tail's cell ends the game.",
            Rules { tail_is_solid: false, ..REAL },
        ),
    ]);
    variants.extend(wrong_turns("turn_table_wrong"));
    variants.extend([
        prints(
            "stops_after_last_turn",
            "Your program stops at the last turn and prints that second. After the last turn the \
             snake goes straight on until it hits something.",
            |answer, last_turn| last_turn.filter(|&last| last < answer).or(Some(answer)),
        ),
        prints(
            "fails_after_last_turn",
            "Your program crashes or prints nothing when the snake outlives the last turn, perhaps \
             by reading past the list. The snake goes straight on until it hits something.",
            |answer, last_turn| last_turn.is_none_or(|last| last >= answer).then_some(answer),
        ),
        plays(
            "turns_too_early",
            "Your program turns before the move of second X. The snake turns after that move.",
            Rules { turn_second: |listed, _| listed - 1, ..REAL },
        ),
        prints(
            "fatal_second_not_counted",
            "Your program prints the last second that the snake survives. The answer is the next \
             one, in which it crashes.",
            |answer, _| Some(answer - 1),
        ),
        plays(
            "body_collapses",
            "Your program shrinks the snake to one cell on a move without an apple. Only the tail \
             moves up, so the length stays the same.",
            Rules { longest_after_move: 1, ..REAL },
        ),
        plays(
            "no_self_collision",
            "Your program lets the head pass through the body, so only walls end the game. \
             Entering any cell of the snake ends it too.",
            Rules { body_is_solid: false, ..REAL },
        ),
        plays(
            "tail_never_moves",
            "Your program keeps every visited cell solid. On a move without an apple the tail \
             moves up, and the cell that it leaves is free again.",
            Rules { tail_moves: false, ..REAL },
        ),
    ]);
    variants.extend(misplaced_walls("wall_off_by_one"));
    variants.extend([
        plays(
            "seconds_read_as_durations",
            "Your program counts each X from the previous turn. X counts from the start of the \
             game.",
            Rules { turn_second: |listed, previous| previous + listed, ..REAL },
        ),
        plays(
            "row_col_swapped",
            "Your program reads an apple as column, then row. The row comes first.",
            Rules { apple_cell: |Cell { row, col }| Cell { row: col, col: row }, ..REAL },
        ),
        plays(
            "apples_shifted",
            "Your program puts each apple one row down and one column right, as when the snake \
             counts from 0 and the apples from 1. Both count from 1.",
            Rules { apple_cell: |Cell { row, col }| Cell { row: row + 1, col: col + 1 }, ..REAL },
        ),
        plays(
            "apples_shifted",
            "Your program puts each apple one row up and one column left, as when the apples \
             count from 0 and the snake from 1. Both count from 1.",
            Rules { apple_cell: |Cell { row, col }| Cell { row: row - 1, col: col - 1 }, ..REAL },
        ),
        plays(
            "left_right_swapped",
            "Your program turns right on L and left on D. L is left and D is right, as the snake \
             sees it.",
            Rules { turn_table: [[Some(Direction::Right), Some(Direction::Left)]; 4], ..REAL },
        ),
        plays(
            "turns_too_late",
            "Your program turns after second X + 1. The snake turns right after the move of \
             second X.",
            Rules { turn_second: |listed, _| listed + 1, ..REAL },
        ),
        prints(
            "extra_second_counted",
            "Your program counts one more second after the crash. The answer is the second of the \
             crash itself.",
            |answer, _| Some(answer + 1),
        ),
    ]);
    variants
});

fn wrong_turns(id: &'static str) -> Vec<Variant> {
    let mut variants = Vec::new();
    for heading in Heading::CLOCKWISE {
        for listed in [Direction::Left, Direction::Right] {
            for made in [None, Some(listed.opposite())] {
                let does = made.map_or("keeps heading", |_| "turns to head");
                let explanation = format!(
                    "When the snake is heading {} and the turn is {}, your program {does} {}. That \
                     turn has to leave it heading {}.",
                    heading,
                    listed.letter(),
                    made.map_or(heading, |made| heading.turned(made)),
                    heading.turned(listed),
                );
                variants.push(plays(id, &explanation, REAL.with_turn(heading, listed, made)));
            }
        }
    }
    variants
}

fn misplaced_walls(id: &'static str) -> Vec<Variant> {
    let mut variants = Vec::new();
    for (which, [top, right, bottom, left]) in [
        ("right wall", [0, 1, 0, 0]),
        ("bottom wall", [0, 0, 1, 0]),
        ("top wall", [1, 0, 0, 0]),
        ("left wall", [0, 0, 0, 1]),
        ("bottom and right walls", [0, 1, 1, 0]),
        ("top and left walls", [1, 0, 0, 1]),
    ] {
        for (error, by) in [("far", 1), ("near", -1)] {
            let explanation = format!(
                "Your program has the {which} one cell too {error}. Rows and columns 1 to N are on \
                 the board, and the first cell beyond them ends the game."
            );
            let walls =
                Walls { top: top * by, right: right * by, bottom: bottom * by, left: left * by };
            variants.push(plays(id, &explanation, Rules { walls, ..REAL }));
        }
    }
    variants
}

/// The ids of which some variant goes wrong on `puzzle`.
pub fn caught_by(puzzle: &Puzzle, answer: i64) -> Vec<&'static str> {
    (VARIANTS.chunk_by(|a, b| a.id == b.id))
        .filter(|variants| variants.iter().any(|variant| variant.goes_wrong_on(puzzle, answer)))
        .map(|variants| variants[0].id)
        .collect()
}
