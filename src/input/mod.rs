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

pub use cases::{Case, Field, MAX_CASES, Named, Part, batch_of_files, batch_of_json, case_of_json};
pub use reading::Reading;
pub use strict::violations;

/// Text or JSON that should hold a puzzle.
pub struct Source<'a> {
    text: Cow<'a, str>,
    /// Decoding drops the mark, but the strict check has to report it.
    had_bom: bool,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { text: decode(bytes), had_bom: encoding_rs::Encoding::for_bom(bytes).is_some() }
    }

    pub fn is_json(&self) -> bool {
        json::is_json(&self.text)
    }

    /// The one puzzle that the source holds.
    pub fn read(&self) -> Result<Reading, Diagnostic> {
        self.unwrapped(|content| content.read())
    }

    /// Every puzzle that the source holds, which is at least one and at most `max`.
    pub fn read_all(&self, max: usize) -> Result<Vec<Reading>, Diagnostic> {
        self.unwrapped(|content| match content {
            Content::Text(source) => text::read(&source.text, max, || cases::too_many(max)),
            Content::Json(_) => Ok(vec![content.read()?]),
        })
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
            Code::SeveralPuzzles.because(
                "expected one puzzle, but a second starts here; send one at a time, or send the \
                 text by itself to /v1/simulate/batch",
            )
        };
        match self {
            Self::Text(source) => Ok(text::read(&source.text, 1, several)?.swap_remove(0)),
            Self::Json(fields) => fields.read(),
        }
    }
}

/// A byte-order mark selects UTF-8 or UTF-16. Bytes that don't decode become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
