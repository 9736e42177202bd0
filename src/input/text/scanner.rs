//! Cuts text into lines and tokens, and drops separators and comments.

use std::ops::Range;

use crate::diagnostic::Place;
use crate::input::token::{Letter, is_blank, parse_integer};

/// This many digits always fit in 64 bits.
const SAFE_DIGITS: usize = 18;

/// A position in a text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    line_start: usize,
    /// If so, a written-out `\n` in a comment is only part of the comment.
    has_real_line_breaks: bool,
}

#[derive(Clone, Copy)]
pub struct Token {
    start: usize,
    end: usize,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Number(i64),
    Direction(Letter),
    Word,
}

/// The tokens of one line, or of one item of a puzzle that is all on one line.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    start: Scanner<'a>,
    end: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Number(i64),
    Pair(i64, i64),
    Turn(i64, Letter),
    /// A number, then something else or several more tokens.
    NumberAndMore,
    /// The first token is not a number.
    Note,
}

/// What starts at an offset, with its length in bytes.
enum Mark {
    Text(usize),
    Separator(usize),
    LineEnd(usize),
    Comment,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let has_real_line_breaks = text.trim_matches(is_blank).contains(['\n', '\r']);
        Self { text, offset: 0, line: 1, line_start: 0, has_real_line_breaks }
    }

    /// The fast path, for apples and turns that are spelt exactly as in an official test. It takes up
    /// to `max` such lines while `accept` agrees, and returns their line numbers.
    #[inline(always)]
    pub fn take_plain_lines(
        &mut self,
        max: usize,
        mut accept: impl FnMut(Shape) -> bool,
    ) -> Range<usize> {
        let (mut rest, mut count) = (&self.text.as_bytes()[self.offset..], 0);
        while count < max
            && let Some((shape, after)) = plain_line(rest)
            && accept(shape)
        {
            (rest, count) = (after, count + 1);
        }
        self.offset = self.text.len() - rest.len();
        self.line_start = self.offset;
        self.line += count;
        self.line - count..self.line
    }

    /// The next line that has a token.
    #[inline(always)]
    pub fn next_line(&mut self) -> Option<Entry<'a>> {
        while self.offset < self.text.len() {
            let entry = self.take(usize::MAX);
            self.leave_line();
            if entry.is_some() {
                return entry;
            }
        }
        None
    }

    /// Up to `max` tokens of the current line.
    #[inline(always)]
    pub fn take(&mut self, max: usize) -> Option<Entry<'a>> {
        let first = self.next_token()?;
        let start = Self { offset: first.start, ..*self };
        let mut end = first.end;
        let mut shape = match first.value {
            Value::Number(number) => Shape::Number(number),
            _ => Shape::Note,
        };
        for _ in 1..max {
            let Some(token) = self.next_token() else { break };
            end = token.end;
            shape = match (shape, token.value) {
                (Shape::Note, _) => Shape::Note,
                (Shape::Number(row), Value::Number(col)) => Shape::Pair(row, col),
                (Shape::Number(second), Value::Direction(letter)) => Shape::Turn(second, letter),
                _ => Shape::NumberAndMore,
            };
        }
        Some(Entry { start, end, shape })
    }

    #[inline(always)]
    fn next_token(&mut self) -> Option<Token> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        loop {
            // Most tokens are numbers, so the value is worked out while the token's end is sought.
            let start = self.offset;
            let number = leading_number(&bytes[start..]);
            let digits_end = number.map_or(start, |(_, rest)| bytes.len() - rest.len());
            let mut end = digits_end;
            self.offset = loop {
                match mark_at(text, end) {
                    Mark::Text(length) => end += length,
                    Mark::Separator(length) => break end + length,
                    Mark::LineEnd(_) | Mark::Comment if end == start => return None,
                    Mark::LineEnd(_) | Mark::Comment => break end,
                }
            };
            if end > start {
                let value = match number {
                    Some((number, _)) if end == digits_end => Value::Number(number),
                    _ => parse(&bytes[start..end]),
                };
                return Some(Token { start, end, value });
            }
        }
    }

    #[inline(always)]
    fn leave_line(&mut self) {
        loop {
            match mark_at(self.text, self.offset) {
                Mark::LineEnd(length) => break self.offset += length,
                Mark::Text(length) | Mark::Separator(length) => self.offset += length,
                Mark::Comment if self.has_real_line_breaks => {
                    let comment = &self.text[self.offset..];
                    self.offset += comment.find(['\n', '\r']).unwrap_or(comment.len());
                }
                Mark::Comment => self.offset += 1,
            }
        }
        self.line += 1;
        self.line_start = self.offset;
    }
}

/// The shape of the line that `bytes` starts with, and what follows that line.
#[inline(always)]
fn plain_line(bytes: &[u8]) -> Option<(Shape, &[u8])> {
    let (first, rest) = leading_number(bytes)?;
    let (shape, rest) = match rest {
        [b' ', b'L', rest @ ..] => (Shape::Turn(first, Letter::L), rest),
        [b' ', b'D', rest @ ..] => (Shape::Turn(first, Letter::D), rest),
        [b' ', rest @ ..] => {
            let (second, rest) = leading_number(rest)?;
            (Shape::Pair(first, second), rest)
        }
        _ => return None,
    };
    let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = rest else { return None };
    Some((shape, rest))
}

/// The digits that `bytes` starts with, unless there are none or too many, and what follows them.
#[inline(always)]
fn leading_number(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let (mut number, mut rest) = (0_i64, bytes);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        number = number.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        rest = after;
    }
    (1..=SAFE_DIGITS).contains(&(bytes.len() - rest.len())).then_some((number, rest))
}

#[inline(always)]
fn parse(token: &[u8]) -> Value {
    let number = || parse_integer(token).map_or(Value::Word, Value::Number);
    Letter::parse(token).map_or_else(number, Value::Direction)
}

#[inline(always)]
fn mark_at(text: &str, offset: usize) -> Mark {
    match text.as_bytes().get(offset) {
        Some(b'\n') => Mark::LineEnd(1),
        Some(b' ') => Mark::Separator(1),
        Some(b'A'..=b'Z') => Mark::Text(1),
        _ => rarer_mark(text, offset),
    }
}

#[cold]
fn rarer_mark(text: &str, offset: usize) -> Mark {
    let rest = &text[offset..];
    match rest.as_bytes() {
        [b'\\', b'r', b'\\', b'n', ..] => Mark::LineEnd(4),
        [b'\\', b'n', ..] | [b'\r', b'\n', ..] => Mark::LineEnd(2),
        [b'\r', ..] => Mark::LineEnd(1),
        [b'#', ..] | [b'/', b'/', ..] => Mark::Comment,
        [b',' | b';' | b'\'' | b'"', ..] => Mark::Separator(1),
        _ => match rest.chars().next() {
            Some(character) if is_blank(character) => Mark::Separator(character.len_utf8()),
            Some(character) => Mark::Text(character.len_utf8()),
            None => Mark::LineEnd(0),
        },
    }
}

impl<'a> Entry<'a> {
    pub fn line(&self) -> usize {
        self.start.line
    }

    pub fn place(&self) -> Place {
        Place::line(self.line())
    }

    /// From the first token to the last.
    pub fn text(&self) -> &'a str {
        &self.start.text[self.start.offset..self.end]
    }

    /// A scanner set to read the entry again.
    pub fn rewind(&self) -> Scanner<'a> {
        self.start
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        let (mut scanner, end) = (self.start, self.end);
        std::iter::from_fn(move || scanner.next_token()).take_while(move |token| token.end <= end)
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        &self.start.text[token.start..token.end]
    }

    pub fn place_of(&self, token: Token) -> Place {
        let before = &self.start.text[self.start.line_start..token.start];
        Place::column(self.line(), before.chars().count() + 1)
    }

    /// Whether it ends in a digit and a direction, punctuation aside: `20 L`, `(20, L)`, `l5 L`.
    pub fn ends_like_a_turn(&self) -> bool {
        let mut backwards = self.text().chars().rev().filter(|c| c.is_alphanumeric());
        let is_direction = |c: char| c.is_ascii() && Letter::parse(&[c as u8]).is_some();
        backwards.next().is_some_and(is_direction)
            && backwards.next().is_some_and(|c| c.is_ascii_digit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<Entry<'_>> {
        let mut scanner = Scanner::new(text);
        std::iter::from_fn(|| scanner.next_line()).collect()
    }

    #[test]
    fn every_line_ending_counts_once_and_comments_and_blank_lines_are_dropped() {
        let entries = lines("1\r\n2 # two\r\n\n// none\r3\\n4\\r\\n5");
        let found: Vec<_> = entries.iter().map(|entry| (entry.line(), entry.text())).collect();
        assert_eq!(found, [(1, "1"), (2, "2"), (5, "3"), (6, "4"), (7, "5")]);
    }

    #[test]
    fn a_line_has_the_shape_of_its_tokens() {
        for (line, shape) in [
            ("+6", Shape::Number(6)),
            ("3,\u{a0}4;", Shape::Pair(3, 4)),
            ("15 'l'", Shape::Turn(15, Letter::L)),
            ("1 2 3", Shape::NumberAndMore),
            ("6x 2", Shape::Note),
            ("99999999999999999999", Shape::Number(i64::MAX)),
        ] {
            assert_eq!(lines(line)[0].shape, shape, "{line}");
        }
    }

    #[test]
    fn a_plain_line_reads_as_any_other_line_would() {
        let seen = |entry: Entry| (entry.line(), entry.shape);
        let text = "3 4\n15 L\r\n007 D\n3 4 5\n3 Dx\n3  4\n3 99999999999999999999\n3 4\r3 4";
        let (mut scanner, mut plain_lines) = (Scanner::new(text), 0);
        for expected in lines(text) {
            let mut shape = None;
            let lines = scanner.take_plain_lines(1, |found| shape.replace(found).is_none());
            let plain = shape.map(|shape| (lines.start, shape));
            plain_lines += usize::from(plain.is_some());
            assert_eq!(plain.or_else(|| scanner.next_line().map(seen)), Some(seen(expected)));
        }
        assert_eq!(plain_lines, 3);
    }

    #[test]
    fn a_column_counts_characters_and_not_bytes() {
        let entry = lines("6\n답 U")[1];
        assert_eq!(entry.place_of(entry.tokens().nth(1).unwrap()), Place::column(2, 3));
    }
}
