//! The insides of the `snake-judge` binary.
//!
//! This is no interface: it exports what `main`, the tests and the benchmarks call, and any of it
//! may change. Programs should use the routes and the commands.

#![doc(hidden)]

mod cli;
mod diagnostic;
mod game;
mod grade;
mod input;
mod judge;
mod machine;
mod names;
mod process;
mod program;
mod puzzle;
mod quote;
mod report;
mod retry;
mod runner;
mod sandbox;
pub mod server;
mod shrink;
mod suite;
mod toolchain;

pub use cli::run;
pub use diagnostic::Diagnostic;
pub use game::Game;
pub use input::{Source, violations};
pub use judge::{Attempt, Batch, Failure, Output, Trial, Verdict};
pub use puzzle::Puzzle;
pub use report::{JudgementBatch, Validation};
pub use shrink::Shrinker;
pub use suite::{SuiteKind, generate};
