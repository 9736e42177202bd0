//! Whether a puzzle is a legal official test.

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::puzzle::Puzzle;

#[derive(Serialize)]
pub struct Validation {
    pub valid: bool,
    pub violations: Vec<Diagnostic>,
    /// The puzzle as clean text, if it can be read.
    canonical: Option<String>,
}

impl Validation {
    pub fn new(checked: Result<(Puzzle, Vec<Diagnostic>), Diagnostic>) -> Self {
        let (canonical, violations) = match checked {
            Ok((puzzle, violations)) => (Some(puzzle.to_string()), violations),
            Err(fault) => (None, vec![fault]),
        };
        Self { valid: violations.is_empty(), violations, canonical }
    }
}
