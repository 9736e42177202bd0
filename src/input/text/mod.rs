//! Finds the puzzles in a text, and skips the notes around them.
//!
//! A line with one number is the hard case. It may be a puzzle's N, the count of puzzles that some
//! files start with, or an answer that was pasted below a puzzle. The lines after it decide.

mod damage;
mod item_errors;
mod items;
mod scanner;

use super::reading::{Reading, push_within_limit};
use crate::diagnostic::{Code, Diagnostic};
use crate::quote::quote;
use scanner::{Entry, Scanner, Shape};

/// Hands `each` from 1 to `max` puzzles, one at a time, and stops at the text's first fault.
pub fn read_each<E: From<Diagnostic>>(
    text: &str,
    max: usize,
    too_many: impl Fn() -> Diagnostic,
    mut each: impl FnMut(Reading) -> Result<(), E>,
) -> Result<(), E> {
    let mut reader = Reader::new(text);
    loop {
        match reader.next(max, &too_many) {
            Ok(Some(reading)) => each(reading)?,
            Ok(None) => return Ok(()),
            Err(fault) if reader.count > 0 => return Err(fault.into()),
            Err(fault) => {
                let cause = damage::diagnose(text);
                let cause = cause
                    .or_else(|| fault_with_first_number_as_size(text, &reader, max, &too_many));
                return Err(cause.unwrap_or(fault).into());
            }
        }
    }
}

/// If a line near the top is doubled or damaged, N is taken for a count of puzzles, and the error
/// points to the wrong place. So where the text seems to hold fewer puzzles than that count, this
/// reads it again with the first number as N, and returns that reading's error.
fn fault_with_first_number_as_size(
    text: &str,
    failed: &Reader,
    max: usize,
    too_many: impl Fn() -> Diagnostic,
) -> Option<Diagnostic> {
    let (announced, _) = failed.announced?;
    if announced <= blocks_of_turns(text).max(1) {
        return None;
    }
    let mut reader = Reader { may_skip_number: false, ..Reader::new(text) };
    std::iter::from_fn(|| reader.next(max, &too_many).transpose()).find_map(Result::err)
}

struct Reader<'a> {
    lines: Scanner<'a>,
    /// The latest puzzle. It is held back, since the notes below it become its warnings.
    latest: Option<Reading>,
    count: usize,
    /// Warnings from above the first puzzle.
    early_warnings: Vec<Diagnostic>,
    /// One lone number may be skipped above the first puzzle, as the count, and one below each
    /// puzzle, as its answer.
    may_skip_number: bool,
    /// The lone number above the first puzzle, which has to be the number of puzzles.
    announced: Option<(i64, Entry<'a>)>,
    /// The line before the current one, if it was a note.
    note_above: Option<Entry<'a>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            lines: Scanner::new(text),
            latest: None,
            count: 0,
            early_warnings: Vec::new(),
            may_skip_number: true,
            announced: None,
            note_above: None,
        }
    }

    fn next(
        &mut self,
        max: usize,
        too_many: impl Fn() -> Diagnostic,
    ) -> Result<Option<Reading>, Diagnostic> {
        while let Some(line) = self.lines.next_line() {
            if let Some(reading) = self.latest.as_ref().filter(|_| is_leftover_turn(&line)) {
                return Err(item_errors::extra_turn(reading.puzzle.turns().len(), &line));
            }
            match line.shape {
                Shape::Note => self.skip(line),
                Shape::Number(number) if self.may_skip_number && !self.starts_a_puzzle() => {
                    self.may_skip_number = false;
                    if self.count == 0 {
                        self.announced = Some((number, line));
                    }
                    self.skip(line);
                }
                _ => {
                    let reading = self.read_puzzle(line)?;
                    if self.count > max {
                        return Err(too_many().at(line.place()));
                    }
                    if let Some(previous) = self.latest.replace(reading) {
                        return Ok(Some(previous));
                    }
                }
            }
        }
        self.check_puzzle_count()?;
        Ok(self.latest.take())
    }

    /// Whether the lone number just read is a puzzle's N.
    fn starts_a_puzzle(&self) -> bool {
        let mut ahead = self.lines;
        let mut next_shape = || ahead.next_line().map(|line| line.shape);
        match next_shape() {
            // 0 can only be K. An apple or a turn means a puzzle whose count is missing.
            Some(Shape::Number(0) | Shape::Pair(..) | Shape::Turn(..)) => true,
            // K would be followed by an apple. With a third lone number, the second one is N.
            Some(Shape::Number(_)) => !matches!(next_shape(), Some(Shape::Number(_))),
            Some(Shape::NumberAndMore | Shape::Note) => false,
            None => self.count == 0,
        }
    }

    fn skip(&mut self, note: Entry<'a>) {
        let warning = || {
            let detail = format!("skipped {} as a note", quote(note.text()));
            Code::SkippedNote.because(detail).at(note.place())
        };
        match &mut self.latest {
            Some(reading) => reading.warn(warning),
            None => push_within_limit(&mut self.early_warnings, warning),
        }
        self.note_above = Some(note);
    }

    fn read_puzzle(&mut self, first: Entry<'a>) -> Result<Reading, Diagnostic> {
        let note_above = self.note_above.take();
        let mut ahead = self.lines;
        let warnings = std::mem::take(&mut self.early_warnings);
        let reading = items::read(first, &mut self.lines, warnings).map_err(|fault| {
            let second_line = ahead.next_line().unwrap_or(first).line();
            let is_at_the_top = fault.place.line <= Some(second_line);
            match note_above.filter(|note| is_at_the_top && note.shape == Shape::Note) {
                Some(note) => item_errors::below_a_note(fault, &note),
                None => fault,
            }
        })?;
        self.count += 1;
        self.may_skip_number = true;
        Ok(reading)
    }

    fn check_puzzle_count(&self) -> Result<(), Diagnostic> {
        let found = self.count;
        match self.announced {
            _ if found == 0 => Err(no_puzzle(self.note_above)),
            Some((count, line)) if count != found as i64 => Err(Code::CountMismatch
                .because(format!(
                    "{} reads as the number of puzzles, but the text holds {found}; correct it, \
                     or if it is N, look below it for a doubled line or a lost number",
                    quote(line.text())
                ))
                .at(line.place())),
            _ => Ok(()),
        }
    }
}

/// Whether a line below a finished puzzle is one more turn, which means that L is too small.
fn is_leftover_turn(line: &Entry) -> bool {
    // A whole puzzle on one line also ends in a number and a direction.
    let may_be_a_puzzle = line.shape == Shape::NumberAndMore && line.tokens().nth(2).is_some();
    !may_be_a_puzzle && line.ends_like_a_turn()
}

/// Counts the groups of consecutive turns. Each puzzle ends in one, so this tells roughly how many
/// puzzles a faulty text holds.
fn blocks_of_turns(text: &str) -> i64 {
    let mut lines = Scanner::new(text);
    let (mut blocks, mut was_turn) = (0, false);
    while let Some(line) = lines.next_line() {
        let is_turn = line.ends_like_a_turn();
        blocks += i64::from(is_turn && !was_turn);
        was_turn = is_turn;
    }
    blocks
}

pub fn no_puzzle(last_note: Option<Entry>) -> Diagnostic {
    let found = last_note.map_or("nothing".to_owned(), |note| {
        format!("no line that starts with a number (the last is {})", quote(note.text()))
    });
    Code::EmptyInput
        .because(format!(
            "expected a puzzle, found {found}; give N, K, the apples, L and the turns"
        ))
        .with_http_advice("with curl: --data-binary @file")
}
