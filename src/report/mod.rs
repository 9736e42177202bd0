//! What routes and commands answer. A route and its command serialise the same type.

mod judgement;
mod simulation;
mod suite;
mod trace;
mod validation;

use std::fmt::Display;

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::input::Named;
use crate::quote::escape;

pub use judgement::{JudgedCase, Judgement, JudgementBatch};
pub use simulation::{Simulation, SimulationBatch};
pub use suite::{Suite, SuiteCase};
pub use trace::{TracePage, TraceRange};
pub use validation::Validation;

/// One result of a batch: `T`'s fields, or an error and none of them.
#[derive(Serialize)]
pub struct CaseResult<T> {
    pub name: String,
    pub error: Option<Diagnostic>,
    #[serde(flatten)]
    pub answer: Option<T>,
}

impl<T> CaseResult<T> {
    fn new((name, result): Named<T>) -> Self {
        match result {
            Ok(answer) => Self { name, error: None, answer: Some(answer) },
            Err(error) => {
                Self { name, error: Some(error.for_http().with_place_in_detail()), answer: None }
            }
        }
    }
}

/// An error's text form: `error: CODE: DETAIL`, always on one line.
pub fn error_line(code: impl Display, detail: &str) -> String {
    format!("error: {code}: {}\n", escape(detail))
}
