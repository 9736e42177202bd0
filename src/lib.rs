//! The insides of the `snake-judge` binary.
//!
//! This is no interface: it exports what `main`, the tests and the benchmarks call, and any of it
//! may change. Programs should use the routes and the commands.

#![doc(hidden)]

mod cli;
mod diagnostic;
mod game;
mod grader;
mod input;
mod judge;
mod machine;
mod puzzle;
mod quote;
mod report;
pub mod server;
mod suite;

pub use cli::run;
pub use diagnostic::Diagnostic;
pub use game::Game;
pub use grader::shrink::Shrinker;
pub use input::{Source, violations};
pub use judge::{Attempt, Batch, Failure, Output, Trial, Verdict};
pub use puzzle::Puzzle;
pub use report::{JudgementBatch, Validation};
pub use suite::{SuiteKind, generate};
