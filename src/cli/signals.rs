//! The signals that ask a command to stop. Process 1 ignores any that it doesn't handle.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use futures_util::future::select_all;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::register_conditional_shutdown;
use tokio::signal::unix::{SignalKind, signal};

/// Makes process 1, as in a container, end on these signals as any other process does.
pub fn end_on_signals_as_process_1() {
    if std::process::id() == 1 {
        for number in [SIGINT, SIGTERM] {
            // Without the handler, the command still does its work.
            let _ = register_conditional_shutdown(
                number,
                128 + number,
                Arc::new(AtomicBool::new(true)),
            );
        }
    }
}

/// Starts to listen at once, and resolves to the number of the first of `kinds` that arrives.
pub fn first_of(kinds: &[SignalKind]) -> anyhow::Result<impl Future<Output = i32> + use<>> {
    let mut arrivals = Vec::new();
    for &kind in kinds {
        let mut stream = signal(kind).context("cannot handle signals")?;
        arrivals.push(Box::pin(async move {
            stream.recv().await;
            kind.as_raw_value()
        }));
    }
    Ok(async { select_all(arrivals).await.0 })
}
