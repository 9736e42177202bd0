//! Walks JSON one level at a time. No tree is built, so memory never outgrows the document, and
//! every value knows its own pointer.

mod pointer;
pub mod puzzle;
mod visitors;

use std::borrow::Cow;

use serde::Deserialize;

use super::token::{is_blank, parse_integer};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::quote::quote;
pub use pointer::Pointer;

/// A JSON value, still as text. All but the root are known to be well formed.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    pub pointer: Pointer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherKeys {
    Refuse,
    Skip,
}

impl<'a> Node<'a> {
    /// The document, if its first non-blank character is `{`.
    pub fn root(text: &'a str) -> Option<Self> {
        let object = text.trim_start_matches(is_blank);
        // Keep the blanks that JSON allows, so that a syntax error gets its true line.
        let blanks = &text[..text.len() - object.len()];
        let start = blanks.trim_end_matches([' ', '\t', '\r', '\n']).len();
        let text = text[start..].trim_end_matches(is_blank);
        object.starts_with('{').then_some(Self { text, pointer: Pointer::ROOT })
    }

    pub fn is_object(&self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    pub fn is_array(&self) -> bool {
        self.text.starts_with('[')
    }

    /// The values of `keys` in this object. A null counts as missing, and a repeat is refused.
    pub fn fields<const N: usize>(
        &self,
        keys: [&'static str; N],
        others: OtherKeys,
    ) -> Result<[Option<Self>; N], Diagnostic> {
        let mut found = [None; N];
        let mut first_fault = None;
        let syntax = visitors::each_field(self.text, |key, text| {
            match keys.iter().position(|known| known.as_bytes() == key) {
                Some(slot) if found[slot].is_none() => {
                    found[slot] = Some(Self { text, pointer: self.pointer.key(keys[slot]) });
                }
                None if others == OtherKeys::Skip => {}
                slot => {
                    first_fault.get_or_insert_with(|| self.bad_key(key, slot.is_some(), &keys));
                }
            }
        });
        syntax.map_err(syntax_error)?;
        first_fault.map_or(Ok(found.map(|node| node.filter(|node| node.text != "null"))), Err)
    }

    /// Calls `visit` on each element of this array, until it fails.
    pub fn each(
        &self,
        mut visit: impl FnMut(usize, Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if !self.is_array() {
            return Err(self.mismatch("an array"));
        }
        visitors::each_element(self.text, |index, text| {
            visit(index, Self { text, pointer: self.pointer.index(index) })
        })
    }

    /// A string's bytes. They are UTF-8 but for lone surrogates, which a program's output may hold.
    pub fn string(&self) -> Option<Cow<'a, [u8]>> {
        let mut deserializer = serde_json::Deserializer::from_str(self.text);
        let bytes = || visitors::Bytes::deserialize(&mut deserializer).ok().map(|bytes| bytes.0);
        self.text.starts_with('"').then(bytes)?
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

    fn bad_key(&self, key: &[u8], is_repeat: bool, keys: &[&str]) -> Diagnostic {
        let key = String::from_utf8_lossy(key);
        let detail = if is_repeat {
            format!("the key {} appears twice; keep one", quote(&key))
        } else {
            format!("unknown key {}; use only {}", quote(&key), keys.join(", "))
        };
        Code::BadValue.because(detail).at(self.pointer.place_of_key(&key))
    }
}

fn syntax_error(error: serde_json::Error) -> Diagnostic {
    let (line, column) = (error.line().max(1), error.column().max(1));
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Code::BadJson
        .because(format!("the JSON is broken at column {column} ({cause}); correct its syntax"))
        .at(Place::column(line, column))
}
