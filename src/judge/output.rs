//! Sorts any bytes that a program printed into the few forms that a verdict depends on.

use serde::Serialize;

use super::numbers::{Numbers, is_plain_integer};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{decode, without_ctrl_z};
use crate::quote::excerpt;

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
