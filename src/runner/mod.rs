//! Tests a local program. This is no sandbox: the program has the user's rights.

mod counterexample;
mod minimise;
mod orphans;
mod solution;
mod test_run;

use std::io;

pub use orphans::Orphans;
pub use solution::{Run, Solution};
pub use test_run::{Progress, test};

/// The judge could not do its part, so the program gets no verdict.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start `{program}`")]
    Start { program: String, source: io::Error },
    #[error("cannot follow the program's run")]
    Follow(#[from] io::Error),
}
