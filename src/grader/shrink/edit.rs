//! The ways in which a puzzle can be made smaller.

use std::ops::Range;

use crate::game::Game;
use crate::puzzle::{Cell, Puzzle, Turn};

/// Of one kind of edit, so that a huge puzzle does not get millions.
const MAX_CHUNKS: usize = 256;

pub enum Edit {
    DropTurns(Range<usize>),
    DropApples(Range<usize>),
    /// Skips these seconds: later turns and meals come that much sooner.
    SkipSeconds(Range<i64>),
    /// Takes these rows out of the board, with their apples.
    DropRows(Range<i64>),
    DropCols(Range<i64>),
    Resize(i64),
}

/// The edits worth trying on `puzzle`, largest first within each kind.
pub fn edits(puzzle: &Puzzle) -> Vec<Edit> {
    let (size, turns) = (puzzle.size(), puzzle.turns());
    let mut edits = Vec::new();
    edits.extend(chunks(turns.len()).map(Edit::DropTurns));
    edits.extend(chunks(puzzle.apples().len()).map(Edit::DropApples));

    let leg_start = |leg: usize| leg.checked_sub(1).map_or(0, |turn| turns[turn].second) + 1;
    // Four legs make a lap, wherever they start.
    let laps = (4..=turns.len()).take(MAX_CHUNKS).map(|end| end - 4..end);
    let legs = chunks(turns.len()).chain(laps);
    edits.extend(legs.map(|legs| Edit::SkipSeconds(leg_start(legs.start)..leg_start(legs.end))));

    // Row 1 and column 1 hold the start.
    let lines =
        || chunks(size as usize - 1).map(|lines| lines.start as i64 + 2..lines.end as i64 + 2);
    edits.extend(lines().flat_map(|lines| [Edit::DropRows(lines.clone()), Edit::DropCols(lines)]));
    edits.extend([2, size / 2, size * 3 / 4, size - 1].map(Edit::Resize));
    for (leg, turn) in turns.iter().enumerate().take(MAX_CHUNKS) {
        let (start, spare) = (leg_start(leg), turn.second - leg_start(leg));
        edits.extend(amounts(spare).map(|skipped| Edit::SkipSeconds(start..start + skipped)));
    }
    edits
}

/// How much of `spare` to take away, most first: all, all but one or two, half, a quarter, or one.
fn amounts(spare: i64) -> impl Iterator<Item = i64> {
    [spare, spare - 1, spare - 2, spare / 2, spare / 4, 1].into_iter().filter(|&amount| amount > 0)
}

/// The whole of `0..length`, then its halves, its quarters and so on, each from the end.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths =
        std::iter::successors(Some(length.max(1)), |&width| (width > 1).then(|| width.div_ceil(2)));
    let of_width = move |width| {
        (1..=length).rev().step_by(width).map(move |end| end.saturating_sub(width)..end)
    };
    widths.flat_map(of_width).take(MAX_CHUNKS)
}

impl Edit {
    /// The edited puzzle, if it can be played.
    pub fn apply(&self, puzzle: &Puzzle) -> Option<Puzzle> {
        let (size, apples, turns) = (puzzle.size(), puzzle.apples(), puzzle.turns());
        match self {
            Self::DropTurns(range) => Puzzle::new(size, apples, &without(turns, range)),
            Self::DropApples(range) => Puzzle::new(size, &without(apples, range), turns),
            Self::SkipSeconds(seconds) => skip_seconds(puzzle, seconds),
            Self::DropRows(rows) => drop_lines(puzzle, rows, &(0..0)),
            Self::DropCols(cols) => drop_lines(puzzle, &(0..0), cols),
            Self::Resize(size) => {
                let kept: Vec<_> =
                    apples.iter().copied().filter(|apple| apple.is_on_board(*size)).collect();
                Puzzle::new(*size, &kept, turns)
            }
        }
    }
}

fn without<T: Clone>(items: &[T], range: &Range<usize>) -> Vec<T> {
    [&items[..range.start], &items[range.end..]].concat()
}

/// Where `value` ends up when `gap` is closed. One inside the gap lands just before it.
fn close(gap: &Range<i64>, value: i64) -> i64 {
    value - ((value + 1).clamp(gap.start, gap.end) - gap.start)
}

fn skip_seconds(puzzle: &Puzzle, skipped: &Range<i64>) -> Option<Puzzle> {
    let turns: Vec<_> = (puzzle.turns().iter())
        .filter(|turn| !skipped.contains(&turn.second))
        .map(|&turn| Turn { second: close(skipped, turn.second), ..turn })
        .collect();

    // Each eaten apple moves to where the head now is at its meal. The others stay put.
    let (before, after) =
        (Game::play(puzzle), Game::play(&Puzzle::new(puzzle.size(), &[], &turns)?));
    let meals = before.meals();
    let moved = |&apple: &Cell| match meals.get(&apple) {
        None => Some(apple),
        Some(second) if skipped.contains(second) => None,
        Some(&second) => Some(close(skipped, second))
            .filter(|&second| second < after.ending.end_second)
            .map(|second| after.head(second)),
    };
    let apples: Vec<_> =
        puzzle.apples().iter().filter_map(moved).filter(|&apple| apple != Cell::START).collect();
    Puzzle::new(puzzle.size(), &apples, &turns)
}

fn drop_lines(puzzle: &Puzzle, rows: &Range<i64>, cols: &Range<i64>) -> Option<Puzzle> {
    let moved = |cell: Cell| Cell { row: close(rows, cell.row), col: close(cols, cell.col) };
    let is_kept = |apple: &Cell| !rows.contains(&apple.row) && !cols.contains(&apple.col);
    let apples: Vec<_> = puzzle.apples().iter().copied().filter(is_kept).map(moved).collect();

    let game = Game::play(puzzle);
    let corner = |second: i64| game.head(second.min(game.ending.end_second));
    let (mut previous, mut saved) = (Cell::START, 0);
    let mut turns = puzzle.turns().to_vec();
    for turn in &mut turns {
        let next = corner(turn.second);
        saved += previous.distance(next) - moved(previous).distance(moved(next));
        turn.second -= saved;
        previous = next;
    }
    Puzzle::new(puzzle.size(), &apples, &turns)
}
