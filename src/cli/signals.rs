//! The signals that ask a command to stop. Process 1 ignores any that it doesn't handle.

use anyhow::Context;
use futures_util::future::select_all;
use tokio::signal::unix::{SignalKind, signal};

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
