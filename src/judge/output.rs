//! Sorts any bytes that a program printed into the few forms that a verdict depends on.

use serde::Serialize;

use super::numbers::{Numbers, is_plain_integer};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{decode, without_ctrl_z};
use crate::quote::excerpt;

/// This many characters are kept of each end of a long output. In JSON each may take six bytes, and the
/// largest batch still has to fit the server's default limit.
const KEPT_CHARACTERS: usize = 400;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Why an output is a wrong answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Empty,
    ExtraOutput,
    DifferentNumber,
    NotANumber,
}

#[derive(Clone)]
pub struct Output {
    /// The start of the trimmed output, safe to show.
    pub shown: String,
    /// The plain integer that it is, or why no answer can match it.
    pub value: Result<i64, Reason>,
    /// `None` if it is empty or a plain integer.
    pub(super) numbers: Option<Box<Numbers>>,
    /// Of the whole trimmed output.
    pub(super) checksum: u32,
}

impl Output {
    pub fn read(bytes: &[u8]) -> Self {
        let decoded = decode(bytes);
        let text = decoded.trim_matches(is_space);
        let value = if text.is_empty() {
            Err(Reason::Empty)
        } else if text.contains(is_space) {
            Err(Reason::ExtraOutput)
        } else if is_plain_integer(text.as_bytes()) {
            text.parse().map_err(|_too_long| Reason::DifferentNumber)
        } else {
            Err(Reason::NotANumber)
        };
        let has_other_text = matches!(value, Err(Reason::ExtraOutput | Reason::NotANumber));
        let numbers = has_other_text.then(|| Box::new(Numbers::in_text(text)));
        Self {
            shown: excerpt(text).into_owned(),
            value,
            numbers,
            checksum: crc32fast::hash(text.as_bytes()),
        }
    }

    /// A short text that is a right output only if `bytes` are, and a wrong one only if they are.
    pub fn shorten(bytes: &[u8]) -> String {
        let decoded = decode(bytes);
        let is_long = |text: &str| text.chars().nth(2 * KEPT_CHARACTERS).is_some();
        let text = if is_long(&decoded) { decoded.trim_matches(is_space) } else { &decoded };
        let mut short = if is_long(text) {
            let start: String = text.chars().take(KEPT_CHARACTERS).collect();
            let end: String = text.chars().skip(text.chars().count() - KEPT_CHARACTERS).collect();
            format!("{start}\n[…]\n{end}")
        } else {
            text.to_owned()
        };
        // Reading drops one such mark from the start, and this one belongs to the text.
        if short.starts_with(BYTE_ORDER_MARK) {
            short.insert(0, BYTE_ORDER_MARK);
        }
        short
    }

    pub fn fault(&self, answer: i64) -> Option<Reason> {
        match self.value {
            Ok(number) => (number != answer).then_some(Reason::DifferentNumber),
            Err(reason) => Some(reason),
        }
    }
}

/// Fails unless a grader's own answer file holds the true answer.
pub fn check_expected(file: &[u8], answer: i64) -> Result<(), Diagnostic> {
    let expected = Output::read(without_ctrl_z(file));
    if expected.fault(answer).is_none() {
        return Ok(());
    }
    Err(Code::AnswerMismatch.because(format!(
        "the test expects `{}`, but the true answer is {answer}; correct the test",
        expected.shown
    )))
}

/// C's `isspace`, which unlike Rust's includes the vertical tab.
fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_changes_no_verdict() {
        let (spaces, escapes) = ([b' '; 3000], [0x1b; 3000]);
        let pieces: [&[u8]; 8] =
            [b"", b"9", b"\n", &spaces, &escapes, b"\xef\xbb\xbf", b"\xff\xfe9\0", b"\xff"];
        for number in 0..pieces.len().pow(4) {
            let piece = |place| pieces[number / pieces.len().pow(place) % pieces.len()];
            let bytes = [0, 1, 2, 3].map(piece).concat();
            let short = Output::shorten(&bytes);
            let is_right = |bytes| Output::read(bytes).fault(9).is_none();
            assert_eq!(is_right(short.as_bytes()), is_right(&bytes), "{short:?}");
            assert!(short.chars().count() < 3 * KEPT_CHARACTERS);
        }
    }

    #[test]
    fn only_the_answers_digits_are_accepted() {
        let cases: [(&[u8], Option<Reason>); 18] = [
            (b" \t9\r\n\x0b\x0c", None),
            (b"\xef\xbb\xbf9\n", None),
            (b"\xff\xfe9\0\r\0\n\0", None),
            (b"\xfe\xff\09", None),
            (b"", Some(Reason::Empty)),
            (b"\n \n", Some(Reason::Empty)),
            (b"9\n9", Some(Reason::ExtraOutput)),
            (b"0", Some(Reason::DifferentNumber)),
            (b"-9", Some(Reason::DifferentNumber)),
            (&[b'9'; 5000], Some(Reason::DifferentNumber)),
            (b"09", Some(Reason::NotANumber)),
            (b"+9", Some(Reason::NotANumber)),
            (b"-0", Some(Reason::NotANumber)),
            (b"9.0", Some(Reason::NotANumber)),
            (b"9\0", Some(Reason::NotANumber)),
            (b"9\xc2\xa0", Some(Reason::NotANumber)),
            (b"\xc3\x28\xff", Some(Reason::NotANumber)),
            (&[0x1b; 5000], Some(Reason::NotANumber)),
        ];
        for (bytes, reason) in cases {
            let output = Output::read(bytes);
            assert_eq!(output.fault(9), reason, "{}", output.shown);
            assert!(output.shown.chars().count() <= 64 && !output.shown.contains(char::is_control));
        }
    }
}
