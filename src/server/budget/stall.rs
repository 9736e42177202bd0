//! Tells when a client has stalled. A few bytes now and then don't count as progress.

use std::time::Duration;

use tokio::time::Instant;

const MIN_PROGRESS_BYTES: usize = 64 << 10;

pub struct StallTimer {
    limit: Duration,
    last_progress: Instant,
    bytes_since: usize,
}

impl StallTimer {
    pub fn start(limit: Duration) -> Self {
        Self { limit, last_progress: Instant::now(), bytes_since: 0 }
    }

    /// Counts bytes that were moved, and returns whether they restarted the timer.
    pub fn record(&mut self, bytes: usize) -> bool {
        self.bytes_since += bytes;
        let is_progress = self.bytes_since >= MIN_PROGRESS_BYTES;
        if is_progress {
            *self = Self::start(self.limit);
        }
        is_progress
    }

    /// Resolves when the client, with no more progress, has stalled and its memory is `needed`.
    pub fn expired<F: Future>(&self, needed: F) -> impl Future<Output = ()> + use<F> {
        let stalled_at = self.last_progress + self.limit;
        async move {
            tokio::time::sleep_until(stalled_at).await;
            needed.await;
        }
    }
}
