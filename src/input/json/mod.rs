//! Walks JSON one level at a time. No tree is built, so memory never outgrows the document, and
//! every value knows its own pointer.

mod pointer;
pub mod puzzle;
mod raw;
mod surroundings;

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::token::{is_blank, parse_integer};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::quote::quote;
pub use pointer::Pointer;
use surroundings::SHELL_QUOTING;
pub use surroundings::misplaced;

/// A well-formed JSON value, still as text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    pub pointer: Pointer,
}

/// Whether the first non-blank character is `{`.
pub fn is_json(text: &str) -> bool {
    text.trim_start_matches(is_blank).starts_with('{')
}

impl<'a> Node<'a> {
    /// The whole document, once its syntax is checked. `None` if it is not [JSON](is_json).
    pub fn root(text: &'a str) -> Result<Option<Self>, Diagnostic> {
        if !is_json(text) {
            return Ok(None);
        }
        let start = text.len() - text.trim_start_matches(is_blank).len();
        let json = text.trim_matches(is_blank);
        serde_json::from_str::<IgnoredAny>(json)
            .map_err(|error| syntax_error(text, start + offset_of(&error, json), &error))?;
        Ok(Some(Self { text: json, pointer: Pointer::ROOT }))
    }

    pub fn is_object(&self) -> bool {
        self.text.starts_with('{')
    }

    /// The values of `keys` in this object. A null counts as missing, and any other key is refused.
    pub fn fields<const N: usize>(
        &self,
        keys: [&'static str; N],
    ) -> Result<[Option<Self>; N], Diagnostic> {
        let refuse = |key: &str| Err(unknown_key(key, &keys).at(self.pointer.place_of_key(key)));
        Ok(self.entries(keys, refuse)?.map(Self::unless_null))
    }

    /// The values of `keys` in this object, nulls included. A repeat is refused.
    pub fn entries<const N: usize>(
        &self,
        keys: [&'static str; N],
        mut on_other_key: impl FnMut(&str) -> Result<(), Diagnostic>,
    ) -> Result<[Option<Self>; N], Diagnostic> {
        let mut found = [None; N];
        let mut children = raw::children(self.text);
        while let (Some(key), Some(text)) =
            (children.next().and_then(raw::unquote), children.next())
        {
            let Some(slot) = keys.iter().position(|known| known.as_bytes() == &*key) else {
                on_other_key(&String::from_utf8_lossy(&key))?;
                continue;
            };
            let pointer = self.pointer.key(keys[slot]);
            if found[slot].replace(Self { text, pointer }).is_some() {
                let detail = format!("the key `{}` appears twice; keep one", keys[slot]);
                return Err(Code::BadValue.because(detail).at(pointer.place()));
            }
        }
        Ok(found)
    }

    pub fn unless_null(node: Option<Self>) -> Option<Self> {
        node.filter(|node| node.text != "null")
    }

    pub fn elements(self) -> Result<impl Iterator<Item = Self>, Diagnostic> {
        if !self.text.starts_with('[') {
            return Err(self.mismatch("an array"));
        }
        let node = move |(index, text)| Self { text, pointer: self.pointer.index(index) };
        Ok(raw::children(self.text).enumerate().map(node))
    }

    /// A string's bytes. They are UTF-8 but for lone surrogates, which a program's output may hold.
    pub fn string(&self) -> Option<Cow<'a, [u8]>> {
        raw::unquote(self.text)
    }

    /// A string's bytes or an integer's digits.
    pub fn string_or_digits(&self) -> Result<Cow<'a, [u8]>, Diagnostic> {
        let digits = self.text.as_bytes();
        self.string()
            .or_else(|| parse_integer(digits).map(|_| Cow::Borrowed(digits)))
            .ok_or_else(|| self.mismatch("a string or an integer"))
    }

    /// `6`, `6.0` or `"6"`, saturated to 64 bits.
    pub fn integer(&self) -> Result<i64, Diagnostic> {
        let whole_float = || self.text.parse::<f64>().ok().filter(|float| float.trunc() == *float);
        parse_integer(self.text.as_bytes())
            .or_else(|| parse_integer(self.string()?.trim_ascii()))
            .or_else(|| whole_float().map(|float| float as i64))
            .ok_or_else(|| self.mismatch("a whole number"))
    }

    pub fn mismatch(&self, expected: &str) -> Diagnostic {
        let detail = format!("expected {expected}, found {}", quote(self.text));
        Code::BadValue.because(detail).at(self.pointer.place())
    }
}

pub fn unknown_key(key: &str, known: &[&str]) -> Diagnostic {
    Code::BadValue.because(format!("unknown key {}; use only {}", quote(key), known.join(", ")))
}

/// Where the byte at fault is. serde_json's columns count bytes.
fn offset_of(error: &serde_json::Error, json: &str) -> usize {
    let lines_above = json.split_inclusive('\n').take(error.line().saturating_sub(1));
    lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1)
}

fn syntax_error(text: &str, offset: usize, error: &serde_json::Error) -> Diagnostic {
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;

    let message = error.to_string();
    // When it only checks syntax, serde_json has no word for this commonest of slips.
    let cause = if rest.starts_with(['}', ']']) && before.trim_ascii_end().ends_with(',') {
        "trailing comma"
    } else {
        message.split(" at line ").next().unwrap_or_default()
    };
    let has_lost_its_quotes = cause == "key must be a string" && !text.contains(['"', '\'']);
    let remedy = if has_lost_its_quotes { SHELL_QUOTING } else { "correct its syntax" };
    Code::BadJson
        .because(format!("the JSON is broken at column {column} ({cause}); {remedy}"))
        .at(Place::column(line, column))
}
