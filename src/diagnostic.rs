//! What is wrong with a user's input, and where.

use std::fmt;

use serde::Serialize;

/// The name that programs match on. Once released, a code keeps its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    BadRequest,
    BadJson,
    EmptyInput,
    BadValue,
    CountMismatch,
    LineBreaksLost,
    SeveralPuzzles,
    AppleOffBoard,
    AppleOnStart,
    TurnOrder,
    OverLimit,
    AnswerMismatch,
    // Warnings and violations.
    SkippedNote,
    SkippedKey,
    DuplicateApple,
    RReadAsRight,
    Format,
    Bounds,
}

impl Code {
    /// A diagnostic with this code and, so far, no place.
    pub fn because(self, detail: impl Into<String>) -> Diagnostic {
        Diagnostic { code: self, detail: detail.into(), place: Place::default(), http_advice: None }
    }
}

/// A spot in a text or in a JSON document. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
}

impl Place {
    pub fn line(line: usize) -> Self {
        Self { line: Some(line), ..Self::default() }
    }

    pub fn column(line: usize, column: usize) -> Self {
        Self { column: Some(column), ..Self::line(line) }
    }

    pub fn pointer(pointer: String) -> Self {
        Self { pointer: Some(pointer), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub code: Code,
    pub detail: String,
    #[serde(flatten)]
    pub place: Place,
    /// A remedy that speaks of curl or of a route, and so would mislead a command's user.
    #[serde(skip)]
    http_advice: Option<&'static str>,
}

impl Diagnostic {
    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub fn with_http_advice(self, advice: &'static str) -> Self {
        Self { http_advice: Some(advice), ..self }
    }

    /// The same, with any advice for an HTTP client added to `detail`.
    pub fn for_http(mut self) -> Self {
        if let Some(advice) = self.http_advice.take() {
            self.detail = format!("{} ({advice})", self.detail);
        }
        self
    }

    /// The form that errors take in replies, where `detail` is often all that a caller shows.
    pub fn with_place_in_detail(self) -> Self {
        Self { detail: self.to_string(), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.place.line, self.place.pointer.as_deref()) {
            (Some(line), _) => write!(f, "line {line}: {}", self.detail),
            (None, None | Some("")) => f.write_str(&self.detail),
            (None, Some(pointer)) => write!(f, "{pointer}: {}", self.detail),
        }
    }
}

impl std::error::Error for Diagnostic {}
