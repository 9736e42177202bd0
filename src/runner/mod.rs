//! Tests a local program. This is no sandbox: the program has the user's rights.

mod capture;
mod counterexample;
mod environment;
mod minimise;
mod orphans;
mod passes;
mod solution;
mod test_run;

use std::io;

pub use orphans::Orphans;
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
