//! Holds a puzzle to the official bounds and, if it is text, to the exact bytes of a test file.

use std::ops::RangeInclusive;

use super::reading::{Item, MAX_LISTED, Reading};
use super::{Content, Source};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::puzzle::{OFFICIAL, Puzzle};
use crate::quote::quote;

/// The puzzle and how it falls short of an official test, in the order of its lines.
pub fn violations(source: &Source) -> Result<(Puzzle, Vec<Diagnostic>), Diagnostic> {
    source.unwrapped(|content| {
        let reading = content.read()?;
        // The list is cut short, and a broken bound matters more than a line's ending, so it comes first.
        let mut violations: Vec<_> = bounds(&reading).take(MAX_LISTED).collect();
        violations.extend(reading.repeats.iter().cloned());
        if let Content::Text(text) = content {
            violations.extend(format(text, &reading).take(MAX_LISTED));
        }
        violations.truncate(MAX_LISTED);
        violations.sort_by_key(|violation| violation.place.line);
        Ok((reading.puzzle, violations))
    })
}

fn bounds(reading: &Reading) -> impl Iterator<Item = Diagnostic> {
    let check = |(item, name, value, range): (Item, &str, i64, RangeInclusive<i64>)| {
        (!range.contains(&value)).then(|| {
            let (min, max) = range.into_inner();
            Code::Bounds
                .because(format!("{name} is {value}; an official test has {min} to {max}"))
                .at(reading.places.of(item, reading.listed_apples))
        })
    };
    let turns = reading.puzzle.turns();
    let counts = [
        (Item::Size, "N", reading.puzzle.size(), OFFICIAL.size),
        (Item::AppleCount, "K", reading.listed_apples as i64, OFFICIAL.apples),
        (Item::TurnCount, "L", turns.len() as i64, OFFICIAL.turns),
    ];
    let seconds = (turns.iter().enumerate())
        .map(|(index, turn)| (Item::Turn(index), "X", turn.second, OFFICIAL.second));
    counts.into_iter().chain(seconds).filter_map(check)
}

/// The reader has checked the order of the lines, so it is enough to check each one's spelling.
fn format(source: &Source, reading: &Reading) -> impl Iterator<Item = Diagnostic> {
    let violation = |line, detail| Code::Format.because(detail).at(Place::line(line));
    let is_note = move |line| {
        let mut warnings = reading.warnings.iter();
        warnings
            .any(|warning| warning.code == Code::SkippedNote && warning.place.line == Some(line))
    };
    let bom = source.had_bom.then(|| violation(1, "text starts with a byte-order mark".to_owned()));
    let lines = (1..).zip(lines(&source.text)).flat_map(move |(line, (content, ending))| {
        let content = if is_note(line) {
            Some(format!("{} is not part of the puzzle", quote(content)))
        } else {
            misspelling(content)
        };
        let ending = match ending {
            "\n" => None,
            "\r\n" => Some("line ends with CRLF"),
            "\r" => Some("line ends with CR"),
            _ => Some("the final newline is missing"),
        };
        let details = content.into_iter().chain(ending.map(str::to_owned));
        details.map(move |detail| violation(line, detail))
    });
    let last_line = || source.text.matches('\n').count() + 1;
    let ctrl_z =
        source.had_ctrl_z.then(|| violation(last_line(), "text ends with Ctrl-Z".to_owned()));
    bom.into_iter().chain(lines).chain(ctrl_z)
}

/// Each line and its ending.
fn lines(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (content, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let width = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        rest = &after[width..];
        Some((content, &after[..width]))
    })
}

fn misspelling(line: &str) -> Option<String> {
    let is_digits = |token: &str| token.bytes().all(|byte| byte.is_ascii_digit());
    let fault = |(position, token): (usize, &str)| match token {
        "" if line.trim().is_empty() => Some("line is blank".to_owned()),
        "" => Some("line has an extra space".to_owned()),
        "L" | "D" if position == 1 => None,
        _ if position > 1 || !is_digits(token) => Some(format!(
            "expected one number, two numbers, or a number and L or D, found {}",
            quote(line)
        )),
        _ if token.len() > 1 && token.starts_with('0') => {
            Some(format!("{} has a leading zero", quote(token)))
        }
        _ => None,
    };
    line.split(' ').enumerate().find_map(fault)
}
