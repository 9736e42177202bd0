//! Finds the puzzles in a text, and skips the notes around them.

mod damage;
mod item_errors;
mod items;
mod scanner;

use super::reading::{Reading, push_within_limit};
use crate::diagnostic::{Code, Diagnostic};
use crate::quote::quote;
use scanner::{Entry, Scanner, Shape};

/// Reads from 1 to `max` puzzles, or refuses the whole text at its first fault.
pub fn read(
    text: &str,
    max: usize,
    too_many: impl Fn() -> Diagnostic,
) -> Result<Vec<Reading>, Diagnostic> {
    let mut reader = Reader::new(text);
    let Err(fault) = reader.read(max, &too_many) else { return Ok(reader.readings) };
    if !reader.readings.is_empty() {
        return Err(fault);
    }
    if let Some(cause) = damage::diagnose(text) {
        return Err(cause);
    }
    // A slip near the top makes N look like a count of puzzles, and the fault like another one.
    if reader.announced.is_some_and(|(count, _)| count > blocks_of_turns(text).max(1)) {
        let mut reader = Reader { may_skip_number: false, ..Reader::new(text) };
        reader.read(max, &too_many)?;
    }
    Err(fault)
}

struct Reader<'a> {
    lines: Scanner<'a>,
    readings: Vec<Reading>,
    /// Warnings from above the first puzzle.
    early_warnings: Vec<Diagnostic>,
    /// One lone number may be skipped above the first puzzle, and one after each.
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
            readings: Vec::new(),
            early_warnings: Vec::new(),
            may_skip_number: true,
            announced: None,
            note_above: None,
        }
    }

    fn read(&mut self, max: usize, too_many: impl Fn() -> Diagnostic) -> Result<(), Diagnostic> {
        while let Some(line) = self.lines.next_line() {
            if let Some(reading) = self.readings.last().filter(|_| is_leftover_turn(&line)) {
                return Err(item_errors::extra_turn(reading.puzzle.turns().len(), &line));
            }
            match line.shape {
                Shape::Note => self.skip(line),
                Shape::Number(number) if self.may_skip_number && !self.starts_a_puzzle() => {
                    self.may_skip_number = false;
                    if self.readings.is_empty() {
                        self.announced = Some((number, line));
                    }
                    self.skip(line);
                }
                _ => self.read_puzzle(line)?,
            }
            if self.readings.len() > max {
                return Err(too_many().at(line.place()));
            }
        }
        self.check_puzzle_count()
    }

    /// Whether the lone number just read is N. The next two lines settle it: a K that is not 0
    /// is followed by an apple, whereas an N is never 0 and is followed by a lone K.
    fn starts_a_puzzle(&self) -> bool {
        let mut ahead = self.lines;
        let mut next_shape = || ahead.next_line().map(|line| line.shape);
        match next_shape() {
            Some(Shape::Number(0) | Shape::Pair(..) | Shape::Turn(..)) => true,
            Some(Shape::Number(_)) => !matches!(next_shape(), Some(Shape::Number(_))),
            Some(Shape::NumberAndMore | Shape::Note) => false,
            None => self.readings.is_empty(),
        }
    }

    fn skip(&mut self, note: Entry<'a>) {
        let warning = || {
            let detail = format!("skipped {} as a note", quote(note.text()));
            Code::SkippedNote.because(detail).at(note.place())
        };
        match self.readings.last_mut() {
            Some(reading) => reading.warn(warning),
            None => push_within_limit(&mut self.early_warnings, warning),
        }
        self.note_above = Some(note);
    }

    fn read_puzzle(&mut self, first: Entry<'a>) -> Result<(), Diagnostic> {
        let note_above = self.note_above.take();
        let mut ahead = self.lines;
        let warnings = std::mem::take(&mut self.early_warnings);
        let reading = items::read(first, &mut self.lines, warnings).map_err(|fault| {
            let is_at_the_top = fault.place.line <= Some(ahead.next_line().unwrap_or(first).line());
            match note_above.filter(|note| is_at_the_top && note.shape == Shape::Note) {
                Some(note) => item_errors::below_a_note(fault, &note),
                None => fault,
            }
        })?;
        self.readings.push(reading);
        self.may_skip_number = true;
        Ok(())
    }

    fn check_puzzle_count(&self) -> Result<(), Diagnostic> {
        let found = self.readings.len();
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

fn is_leftover_turn(line: &Entry) -> bool {
    // A puzzle on one line ends like a turn too.
    let may_be_a_puzzle = line.shape == Shape::NumberAndMore && line.tokens().nth(2).is_some();
    !may_be_a_puzzle && line.ends_like_a_turn()
}

/// Roughly how many puzzles a faulty text holds.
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

fn no_puzzle(last_note: Option<Entry>) -> Diagnostic {
    let found = last_note.map_or("nothing".to_owned(), |note| {
        format!("no line that starts with a number (the last is {})", quote(note.text()))
    });
    Code::EmptyInput.because(format!(
        "expected a puzzle, found {found}; send N, K, the apples, L and the turns (with curl: \
         --data-binary @file)"
    ))
}
