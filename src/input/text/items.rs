//! Reads one puzzle: N, K, the apples, L and the turns.

use super::item_errors::{self, Counts};
use super::scanner::{Entry, Scanner, Shape};
use crate::diagnostic::Diagnostic;
use crate::input::reading::{Draft, Item, Places, Reading};
use crate::puzzle::{Builder, Cell, Turn};

/// Reads the puzzle whose first line is `first`, and leaves `lines` just past its last.
pub fn read<'a>(
    first: Entry<'a>,
    lines: &mut Scanner<'a>,
    warnings: Vec<Diagnostic>,
) -> Result<Reading, Diagnostic> {
    if let Some(fault) = item_errors::thousands_separator(&first) {
        return Err(fault);
    }
    let mut items = Items {
        scanner: first.rewind(),
        is_one_line: !matches!(first.shape, Shape::Number(_)),
        counts: Counts::default(),
        lines: Vec::new(),
    };

    let mut draft = items.number(Item::Size, |size| Draft::new(size, warnings))?;
    items.counts.apples = items.count(Item::AppleCount, Builder::check_apple_count)?;
    draft.builder.reserve(items.counts.apples, 0);
    let plain_apples = items.take_plain_lines(items.counts.apples, |shape| {
        matches!(shape, Shape::Pair(row, col) if draft.builder.add_apple(Cell { row, col }).is_ok())
    });
    for item in (plain_apples..items.counts.apples).map(Item::Apple) {
        let entry = items.next(item)?;
        let Shape::Pair(row, col) = entry.shape else { return Err(items.unexpected(item, &entry)) };
        draft.add_apple(Cell { row, col }, || entry.place())?;
    }

    items.counts.turns = items.count(Item::TurnCount, Builder::check_turn_count)?;
    draft.builder.reserve(0, items.counts.turns);
    let plain_turns = items.take_plain_lines(items.counts.turns, |shape| {
        let Shape::Turn(second, letter) = shape else { return false };
        draft.builder.add_turn(Turn { second, direction: letter.direction() }).is_ok()
    });
    for item in (plain_turns..items.counts.turns).map(Item::Turn) {
        let entry = items.next(item)?;
        let Shape::Turn(second, letter) = entry.shape else {
            return Err(items.unexpected(item, &entry));
        };
        draft.add_turn(second, letter, || entry.place())?;
    }

    if !items.is_one_line {
        *lines = items.scanner;
    } else if let Some(rest) = items.scanner.take(usize::MAX) {
        return Err(item_errors::extra_tokens(items.counts, &rest));
    }
    Ok(draft.finish(Places::Lines(items.lines)))
}

/// Hands out a puzzle's items, from a line each or from one line.
struct Items<'a> {
    scanner: Scanner<'a>,
    is_one_line: bool,
    counts: Counts,
    lines: Vec<usize>,
}

impl<'a> Items<'a> {
    /// Takes lines by the scanner's fast path, and returns how many. The first line that is unusual
    /// or refused is left for `next`, which gives the error if there is one.
    #[inline(never)]
    fn take_plain_lines(&mut self, max: usize, accept: impl FnMut(Shape) -> bool) -> usize {
        if self.is_one_line {
            return 0;
        }
        let lines = self.scanner.take_plain_lines(max, accept);
        self.lines.extend(lines.clone());
        lines.len()
    }

    #[inline(always)]
    fn next(&mut self, item: Item) -> Result<Entry<'a>, Diagnostic> {
        let entry = match item {
            _ if !self.is_one_line => self.scanner.next_line(),
            Item::Apple(_) | Item::Turn(_) => self.scanner.take(2),
            Item::Size | Item::AppleCount | Item::TurnCount => self.scanner.take(1),
        };
        let Some(entry) = entry else {
            return Err(item_errors::missing(
                item,
                self.counts,
                self.is_one_line,
                self.lines.last(),
            ));
        };
        self.lines.push(entry.line());
        Ok(entry)
    }

    fn number<T>(
        &mut self,
        item: Item,
        accept: impl FnOnce(i64) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let entry = self.next(item)?;
        let Shape::Number(number) = entry.shape else { return Err(self.unexpected(item, &entry)) };
        accept(number).map_err(|fault| fault.at(entry.place()))
    }

    fn count(
        &mut self,
        item: Item,
        check: fn(i64) -> Result<(), Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        self.number(item, |count| check(count).map(|()| count as usize))
    }

    fn unexpected(&self, item: Item, entry: &Entry) -> Diagnostic {
        item_errors::explain(item, self.counts, self.is_one_line, entry)
    }
}
