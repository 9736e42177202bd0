//! What the commands that run other programs share.

use anyhow::{Context, Result};
use tokio::signal::unix::SignalKind;

use super::signals;
use crate::machine::ignores_signal;
use crate::process;

pub struct Interrupted {
    pub exit_code: u8,
}

/// Does `work` until it ends or a signal asks to stop. Either way, none of its programs is left.
pub fn run_programs<T>(work: impl Future<Output = T>) -> Result<Result<T, Interrupted>> {
    let mut stop = vec![SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
    // A handler would undo `nohup`.
    if !ignores_signal(SignalKind::hangup().as_raw_value()) {
        stop.push(SignalKind::hangup());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot start")?.block_on(async {
        tokio::select! {
            // The signal may have ended the programs too, and that is no result.
            biased;
            signal = signals::first_of(&stop)? => Ok(Err(Interrupted { exit_code: 128 + signal as u8 })),
            result = process::supervise(work) => Ok(Ok(result?)),
        }
    })
}
