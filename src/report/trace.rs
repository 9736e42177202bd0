//! A page of a game's trace. It is written piece by piece, so it never has to be in memory whole.

use std::io::Write;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::Simulation;
use crate::game::{Game, Step};
use crate::input::Reading;
use crate::puzzle::Direction;

const PIECE_BYTES: usize = 32 << 10;
/// No step is longer, in either format.
const MAX_STEP_BYTES: usize = 256;
const COLUMNS: &str =
    "second\thead_row\thead_col\ttail_row\ttail_col\tlength\theading\tevent\tturn\n";

/// The part of a trace that is asked for.
#[derive(Clone, Copy)]
pub struct TraceRange {
    pub from: i64,
    pub limit: i64,
}

impl TraceRange {
    pub const FROM: RangeInclusive<i64> = 1..=i64::MAX;
    /// One page holds the longest official game.
    pub const PAGE_STEPS: i64 = 10_000;

    /// Giving either number implies a trace.
    pub fn requested(trace: bool, from: Option<i64>, limit: Option<i64>) -> Option<Self> {
        (trace || from.is_some() || limit.is_some())
            .then(|| Self { from: from.unwrap_or(1), limit: limit.unwrap_or(Self::PAGE_STEPS) })
    }
}

/// Iterates over the pieces of the page: its opening, the steps, and its closing.
pub struct TracePage {
    pub next_page: Option<TraceRange>,
    game: Game,
    /// Of these three, only what has yet to be written.
    opening: Vec<u8>,
    seconds: RangeInclusive<i64>,
    closing: std::vec::IntoIter<u8>,
    write_step: fn(&mut Vec<u8>, Step),
    between_steps: &'static [u8],
}

impl TracePage {
    /// A tab-separated table, then the answer alone on the last line.
    pub fn text(reading: Reading, range: TraceRange) -> Self {
        let game = Game::play(&reading.puzzle);
        let (seconds, next_page) = select(&game, range);
        Self {
            next_page,
            opening: COLUMNS.into(),
            seconds,
            closing: format!("{}\n", game.ending.end_second).into_bytes().into_iter(),
            write_step: write_row,
            between_steps: b"",
            game,
        }
    }

    /// A [`Simulation`] with the fields `trace`, `trace_next` and, from second 1, `puzzle`.
    pub fn json(reading: Reading, range: TraceRange) -> Self {
        let game = Game::play(&reading.puzzle);
        let (seconds, next_page) = select(&game, range);

        let mut opening = Vec::new();
        write_json(&mut opening, Simulation { ending: game.ending, warnings: reading.warnings });
        // The object stays open for more fields.
        opening.pop();
        opening.extend(br#","trace":["#);

        let mut closing = br#"],"trace_next":"#.to_vec();
        write_json(&mut closing, next_page.map(|next| next.from));
        if range.from == 1 {
            closing.extend(br#","puzzle":"#);
            write_json(&mut closing, reading.puzzle);
        }
        closing.extend(b"}\n");
        closing.shrink_to_fit();

        let closing = closing.into_iter();
        Self {
            next_page,
            game,
            opening,
            seconds,
            closing,
            write_step: write_json,
            between_steps: b",",
        }
    }

    pub fn is_finished(&self) -> bool {
        self.closing.len() == 0
    }

    /// The memory that it holds between pieces.
    pub fn held_bytes(&self) -> usize {
        self.game.held_bytes() + self.closing.len()
    }
}

impl Iterator for TracePage {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.is_finished() {
            return None;
        }
        let mut piece = std::mem::take(&mut self.opening);
        piece.reserve_exact(PIECE_BYTES.saturating_sub(piece.len()));
        while piece.len() + MAX_STEP_BYTES <= PIECE_BYTES {
            let Some(second) = self.seconds.next() else {
                piece.extend(self.closing.by_ref().take(PIECE_BYTES - piece.len()));
                break;
            };
            (self.write_step)(&mut piece, self.game.step(second));
            if !self.seconds.is_empty() {
                piece.extend_from_slice(self.between_steps);
            }
        }
        Some(piece)
    }
}

/// The seconds of `range` that the game has, and the range that follows it.
fn select(game: &Game, range: TraceRange) -> (RangeInclusive<i64>, Option<TraceRange>) {
    let end = game.ending.end_second;
    let last = range.from.saturating_add(range.limit - 1).min(end);
    (range.from..=last, (last < end).then_some(TraceRange { from: last + 1, ..range }))
}

// Writing strings and numbers to a `Vec` can't fail.

fn write_json(out: &mut Vec<u8>, value: impl Serialize) {
    let _ = serde_json::to_writer(out, &value);
}

fn write_row(out: &mut Vec<u8>, Step { second, head, tail, length, heading, event, turn }: Step) {
    for number in [second, head.row, head.col, tail.row, tail.col, length] {
        // serde_json writes digits without the overhead of `write!`.
        write_json(out, number);
        out.push(b'\t');
    }
    let turn = turn.map_or('-', Direction::letter);
    let _ = writeln!(out, "{heading}\t{event}\t{turn}");
}
