//! Runs local programs within limits, and tests a solution.

mod capture;
mod confirm;
mod counterexample;
mod environment;
mod group;
mod inquiry;
mod judging;
mod orphans;
mod process_table;
mod program;
mod rounds;
mod solution;
mod test_run;
mod watch;

use std::io;

pub use judging::judge;
pub use program::{Program, run};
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

/// Programs are run only within this. When it ends or is dropped, none of their processes is left.
pub async fn supervise<T>(work: impl Future<Output = T>) -> Result<T, RunError> {
    environment::raise_limits()?;
    let orphans = orphans::Orphans::adopt();
    tokio::select! {
        result = work => Ok(result),
        never = orphans.keep_reaping() => match never {},
    }
}
