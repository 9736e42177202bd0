//! Tests a local program. This is no sandbox: the program has the user's rights.

mod capture;
mod confirm;
mod counterexample;
mod environment;
mod group;
mod inquiry;
mod orphans;
mod passes;
mod process_table;
mod program;
mod solution;
mod test_run;
mod watch;

use std::io;

pub use program::Program;
pub use solution::{Run, Solution};
pub use test_run::{Options, Progress, test};

/// The judge could not do its part, so the program gets no verdict.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start `{program}`")]
    Start { program: String, source: io::Error },
    #[error("cannot prepare or watch the program's run")]
    Io(#[from] io::Error),
}
