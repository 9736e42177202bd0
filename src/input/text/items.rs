//! Reads one puzzle: N, K, the apples, L and the turns.

use super::item_errors::{self, Counts};
use super::scanner::{Entry, Scanner, Shape};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::reading::{Draft, Item, Places, Reading};
use crate::puzzle::{Builder, Cell};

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
    items.lines.reserve(items.counts.apples + 1);
    draft.reserve(items.counts.apples, 0);
    for item in (0..items.counts.apples).map(Item::Apple) {
        let (line, apple) = items.apple_or_turn(item, |shape| match shape {
            Shape::Pair(row, col) => Some(Cell { row, col }),
            _ => None,
        })?;
        draft.add_apple(apple, || Place::line(line))?;
    }
    items.counts.turns = items.count(Item::TurnCount, Builder::check_turn_count)?;
    items.lines.reserve(items.counts.turns);
    draft.reserve(0, items.counts.turns);
    for item in (0..items.counts.turns).map(Item::Turn) {
        let (line, (second, letter)) = items.apple_or_turn(item, |shape| match shape {
            Shape::Turn(second, letter) => Some((second, letter)),
            _ => None,
        })?;
        draft.add_turn(second, letter, || Place::line(line))?;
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
    /// The item's line, and the value that `of_shape` finds in it.
    #[inline(always)]
    fn apple_or_turn<T>(
        &mut self,
        item: Item,
        of_shape: impl Fn(Shape) -> Option<T>,
    ) -> Result<(usize, T), Diagnostic> {
        let mut ahead = self.scanner;
        if !self.is_one_line
            && let Some((line, shape)) = ahead.next_plain_line()
            && let Some(value) = of_shape(shape)
        {
            self.scanner = ahead;
            self.lines.push(line);
            return Ok((line, value));
        }
        let entry = self.next(item)?;
        let value = of_shape(entry.shape).ok_or_else(|| self.unexpected(item, &entry))?;
        Ok((entry.line(), value))
    }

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
