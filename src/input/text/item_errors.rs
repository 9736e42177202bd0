//! Words the errors for a text whose next item is not what the puzzle needs.

use super::scanner::{Entry, Shape, Token, Value};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::input::reading::Item;
use crate::input::token::{Letter, parse_integer};
use crate::quote::quote;

const LAYOUTS: &str = "put the whole puzzle on one line, or N, K, L and each apple and turn on a \
                       line of its own";

/// K and L, as far as they have been read.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub apples: usize,
    pub turns: usize,
}

/// `entry` stands where `item` should.
#[cold]
pub fn explain(item: Item, counts: Counts, is_one_line: bool, entry: &Entry) -> Diagnostic {
    let found = quote(entry.text());
    if let (Item::TurnCount, Shape::Pair(..)) = (item, entry.shape) {
        let (listed, extra) = (counts.apples, counts.apples + 1);
        return Code::CountMismatch
            .because(format!(
                "K is {listed}, but {found} looks like apple {extra}; correct K or remove the line"
            ))
            .at(entry.place());
    }
    let expected = describe(item, counts);
    if is_misplaced(item, is_one_line, entry) {
        let advice = advice(item);
        return Code::CountMismatch
            .because(format!("expected {expected}, found {found}; {advice}"))
            .at(entry.place());
    }
    let (token, remedy) = first_bad_token(item, entry);
    Code::BadValue
        .because(format!("expected {expected}, found {found}; {remedy}"))
        .at(token.map_or(entry.place(), |token| entry.place_of(token)))
}

/// The text, or the line of a one-line puzzle, ends before `item`.
#[cold]
pub fn missing(
    item: Item,
    counts: Counts,
    is_one_line: bool,
    last_line: Option<&usize>,
) -> Diagnostic {
    let (whole, advice) = if is_one_line { ("line", LAYOUTS) } else { ("text", advice(item)) };
    Code::CountMismatch
        .because(format!("the {whole} ends here, before {}; {advice}", describe(item, counts)))
        .at(Place { line: last_line.copied(), ..Place::default() })
}

pub fn extra_turn(listed: usize, line: &Entry) -> Diagnostic {
    let (found, extra) = (quote(line.text()), listed + 1);
    Code::CountMismatch
        .because(format!(
            "L is {listed}, but {found} looks like turn {extra}; correct L or remove the line"
        ))
        .at(line.place())
}

pub fn extra_tokens(Counts { apples, turns }: Counts, rest: &Entry) -> Diagnostic {
    let found = quote(rest.text());
    Code::CountMismatch
        .because(format!(
            "with K = {apples} and L = {turns} the puzzle ends before {found}; correct the \
             counts, or move the rest to a new line"
        ))
        .at(rest.place())
}

/// Commas separate tokens, so `1,000,000` would otherwise be a whole puzzle.
pub fn thousands_separator(first: &Entry) -> Option<Diagnostic> {
    let (lead, groups) = first.text().split_once(',')?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = lead.len() <= 3
        && is_digits(lead)
        && groups.split(',').all(|group| group.len() == 3 && is_digits(group));
    is_grouped.then(|| bad_size(first, "write it without thousands separators"))
}

/// A puzzle fails in its first two lines, and `note` was skipped just above it. That note may have
/// been meant as N.
pub fn below_a_note(mut fault: Diagnostic, note: &Entry) -> Diagnostic {
    let text = note.text();
    let is_numeral = text.starts_with(char::is_numeric)
        && text.ends_with(char::is_numeric)
        && note.tokens().nth(1).is_none();
    if is_numeral {
        return bad_size(note, "write a whole number in plain digits");
    }
    let (line, skipped) = (note.line(), quote(text));
    fault.detail += &format!(" (line {line}, {skipped}, was skipped as a note)");
    fault
}

fn bad_size(line: &Entry, remedy: &str) -> Diagnostic {
    let (expected, found) = (describe(Item::Size, Counts::default()), quote(line.text()));
    Code::BadValue.because(format!("expected {expected}, found {found}; {remedy}")).at(line.place())
}

/// Whether `entry` is well written but belongs elsewhere, which points to a wrong count.
fn is_misplaced(item: Item, is_one_line: bool, entry: &Entry) -> bool {
    let has = |wanted: fn(&Value) -> bool| entry.tokens().any(|token| wanted(&token.value));
    match (item, entry.shape) {
        _ if is_one_line => !has(|value| *value == Value::Word),
        // What follows a puzzle, such as `-> 9`, rather than a damaged turn.
        (Item::Turn(_), Shape::Note) => {
            !entry.ends_like_a_turn() && !has(|value| matches!(value, Value::Direction(_)))
        }
        (Item::Turn(_), Shape::Pair(..)) | (_, Shape::Note | Shape::NumberAndMore) => false,
        (_, Shape::Number(_) | Shape::Pair(..) | Shape::Turn(..)) => true,
    }
}

/// The first token that can't be part of `item`, and what to do about it.
fn first_bad_token(item: Item, entry: &Entry) -> (Option<Token>, String) {
    let width = if matches!(item, Item::Apple(_) | Item::Turn(_)) { 2 } else { 1 };
    for (position, token) in entry.tokens().enumerate() {
        let wants_direction = position == 1 && matches!(item, Item::Turn(_));
        let shown = quote(entry.text_of(token));
        let remedy = match (token.value, wants_direction) {
            _ if position == width => LAYOUTS.to_owned(),
            (Value::Number(_), false) | (Value::Direction(_), true) => continue,
            (_, false) => match (item, with_space_before_direction(entry.text_of(token))) {
                (Item::Turn(_), Some(turn)) => {
                    format!("a space is missing: write {}", quote(&turn))
                }
                _ => format!("write a whole number in place of {shown}"),
            },
            (_, true) => format!("write L (left) or D (right) in place of {shown}"),
        };
        return (Some(token), remedy);
    }
    (None, LAYOUTS.to_owned())
}

/// `15 L` for `15L`.
fn with_space_before_direction(token: &str) -> Option<String> {
    let (second, direction) = token.split_at_checked(token.len() - 1)?;
    parse_integer(second.as_bytes())?;
    Letter::parse(direction.as_bytes())?;
    Some(format!("{second} {direction}"))
}

fn describe(item: Item, counts: Counts) -> String {
    match item {
        Item::Size => "the board size N".to_owned(),
        Item::AppleCount => "the number of apples K".to_owned(),
        Item::Apple(index) => format!("apple {} of {} (row and column)", index + 1, counts.apples),
        Item::TurnCount => "the number of turns L".to_owned(),
        Item::Turn(index) => format!("turn {} of {} (second, L or D)", index + 1, counts.turns),
    }
}

fn advice(item: Item) -> &'static str {
    match item {
        Item::Size | Item::AppleCount => "write K after N, as 0 if there are no apples",
        Item::Apple(_) => "correct K, or add what is missing",
        Item::TurnCount => "write L after the K apples, as 0 if there are no turns",
        Item::Turn(_) => "correct the counts, or add what is missing",
    }
}
