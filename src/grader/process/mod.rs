//! Starts, watches and stops one program. It knows nothing of the puzzle.

mod capture;
mod environment;
mod group;
mod limits;
mod orphans;
mod process_table;
mod program;
mod record;
mod stopwatch;
mod unlinked;
mod watch;
pub mod watchdog;

use std::io;

pub use capture::CUT_MARK;
pub use environment::STACK_BYTES;
pub use limits::{Limit, Limits, LimitsFrom};
pub use program::{Program, run};
pub use record::ProcessRecord;

/// The judge could not do its part, so the program gets no verdict.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start `{program}`")]
    Start { program: String, source: io::Error },
    #[error("a process was killed from outside, as happens when memory runs out")]
    Killed,
    #[error("cannot prepare or watch the program's run")]
    Io(#[from] io::Error),
}

/// All programs are run inside `work`. When it ends or is dropped, none of their processes is left.
pub async fn supervise<T>(work: impl Future<Output = T>) -> Result<T, RunError> {
    environment::raise_limits()?;
    let orphans = orphans::Orphans::adopt();
    tokio::select! {
        result = work => Ok(result),
        never = orphans.keep_reaping() => match never {},
    }
}
