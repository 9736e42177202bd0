//! Recognises a puzzle that was damaged on its way here. Only a text that failed is examined.

use super::scanner::{Entry, Scanner};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::json;
use crate::input::token::Letter;

pub fn diagnose(text: &str) -> Option<Diagnostic> {
    url_encoded(text)
        .or_else(|| json::misplaced(text))
        .or_else(|| unmarked_utf16(text))
        .or_else(|| lost_line_breaks(text))
        .or_else(|| only_comments(text))
}

fn only_comments(text: &str) -> Option<Diagnostic> {
    let mark = ["#", "//"].into_iter().find(|mark| text.contains(mark))?;
    Scanner::new(text).next_line().is_none().then(|| {
        Code::EmptyInput
            .because(format!(
                "expected a puzzle, found only comments; remove the `{mark}` at the start of its lines"
            ))
            .with_http_advice("with curl: --data-binary @file")
    })
}

fn url_encoded(text: &str) -> Option<Diagnostic> {
    (text.starts_with("input=") || text.contains("&input=")).then(|| {
        Code::BadRequest
            .because(
                "expected a puzzle, found a URL-encoded form (`input=…`); give the puzzle itself",
            )
            .with_http_advice("with curl: --data-binary @file, or -F input=@file")
    })
}

fn unmarked_utf16(text: &str) -> Option<Diagnostic> {
    (text.matches('\0').count() * 3 > text.len()).then(|| {
        Code::EmptyInput.because(
            "expected a puzzle, found text full of NUL bytes, like UTF-16 without its byte-order \
             mark or UTF-32; save it as UTF-8",
        )
    })
}

fn lost_line_breaks(text: &str) -> Option<Diagnostic> {
    let mut lines = Scanner::new(text);
    let line = lines.next_line().filter(|_| lines.next_line().is_none())?;
    let is_fused = has_fused_turns(&line) || (!text.contains('\n') && has_fused_numbers(&line));
    is_fused.then(|| {
        Code::LineBreaksLost
            .because(
                "the line breaks are gone and the numbers have run together; keep the line breaks",
            )
            .with_http_advice("`curl -d @file` strips them, so use `curl --data-binary @file`")
            .at(line.place())
    })
}

/// `… 3 D15 L`: a direction stuck to the next turn's second.
fn has_fused_turns(line: &Entry) -> bool {
    let tokens = || line.tokens().map(|token| line.text_of(token).as_bytes());
    tokens().zip(tokens().skip(1)).any(|(before, token)| {
        let (letter, second) = token.split_at(1);
        before.last().is_some_and(u8::is_ascii_digit)
            && Letter::parse(letter).is_some()
            && is_digits(second, 1)
    })
}

/// `613 413 D` or `613 40`: with one turn or none, each number holds two or three of the file's.
fn has_fused_numbers(line: &Entry) -> bool {
    let text = line.text();
    let mut tokens = line.tokens().map(|token| line.text_of(token).as_bytes());
    let ends_a_puzzle = line.ends_like_a_turn() || text.ends_with('0');
    ends_a_puzzle
        && tokens.next().is_some_and(|first| is_digits(first, 3))
        && tokens.all(|token| is_digits(token, 2) || Letter::parse(token).is_some())
}

fn is_digits(token: &[u8], at_least: usize) -> bool {
    token.len() >= at_least && token.iter().all(u8::is_ascii_digit)
}
