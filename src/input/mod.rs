//! The one reader: bytes in, a [`Reading`] or a [`Diagnostic`] with its place out.

mod cases;
mod json;
mod reading;
mod strict;
mod text;
mod token;

use std::borrow::Cow;

use crate::diagnostic::{Code, Diagnostic};
use json::Node;

pub use cases::{
    Case, Field, MAX_CASES, Named, Part, UnknownKeys, batch_of_files, batch_of_json, case_of_json,
};
pub use reading::Reading;
pub use strict::violations;

/// Text or JSON that should hold a puzzle.
pub struct Source<'a> {
    text: Cow<'a, str>,
    /// These are dropped from the text, but the strict check has to report them.
    had_bom: bool,
    had_ctrl_z: bool,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let content = without_ctrl_z(bytes);
        Self {
            text: decode(content),
            had_bom: encoding_rs::Encoding::for_bom(bytes).is_some(),
            had_ctrl_z: content.len() < bytes.len(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_json(&self) -> bool {
        json::is_json(&self.text)
    }

    /// The one puzzle that the source holds.
    pub fn read(&self) -> Result<Reading, Diagnostic> {
        self.unwrapped(|content| content.read())
    }

    /// Hands `each` the source's puzzles, from 1 to `max` of them, up to its first fault.
    pub fn read_each<E: From<Diagnostic>>(
        &self,
        max: usize,
        mut each: impl FnMut(Reading) -> Result<(), E>,
    ) -> Result<(), E> {
        self.unwrapped(|content| {
            Ok(match content {
                Content::Text(source) => {
                    text::read_each(&source.text, max, || cases::too_many(max), each)
                }
                Content::Json(_) => each(content.read()?),
            })
        })?
    }

    /// Hands `use_content` what the source holds, without its `{"input": …}` wrapper.
    fn unwrapped<T>(
        &self,
        use_content: impl FnOnce(Content) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let Some(root) = Node::root(&self.text)? else {
            return use_content(Content::Text(self));
        };
        match json::puzzle::open(root)? {
            json::puzzle::Opened::Puzzle(fields) => use_content(Content::Json(&fields)),
            json::puzzle::Opened::Wrapper(input) => Content::of_input(input, use_content),
        }
    }
}

/// A puzzle's format, once known.
#[derive(Clone, Copy)]
enum Content<'a> {
    Text(&'a Source<'a>),
    Json(&'a json::puzzle::Fields<'a>),
}

impl Content<'_> {
    /// Hands `use_content` the value of an `input` key: a JSON puzzle, or a file as a string.
    fn of_input<T>(
        input: Node,
        use_content: impl FnOnce(Content) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let Some(bytes) = input.string() else {
            return use_content(Content::Json(&json::puzzle::open_unwrapped(input)?));
        };
        let source = Source::new(&bytes);
        match Node::root(&source.text)? {
            None => use_content(Content::Text(&source)),
            Some(root) => use_content(Content::Json(&json::puzzle::open_unwrapped(root)?)),
        }
    }

    fn read(self) -> Result<Reading, Diagnostic> {
        let several = || {
            Code::SeveralPuzzles
                .because("expected one puzzle, but a second starts here; give one at a time")
                .with_http_advice("/v1/simulate/batch takes a text of several as its whole body")
        };
        match self {
            Self::Text(source) => {
                let mut only = None;
                text::read_each::<Diagnostic>(&source.text, 1, several, |reading| {
                    only = Some(reading);
                    Ok(())
                })?;
                only.ok_or_else(|| text::no_puzzle(None))
            }
            Self::Json(fields) => fields.read(),
        }
    }
}

/// DOS tools end a file with this byte.
pub fn without_ctrl_z(file: &[u8]) -> &[u8] {
    file.strip_suffix(b"\x1a").unwrap_or(file)
}

/// A byte-order mark selects UTF-8 or UTF-16. Bytes that don't decode become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
