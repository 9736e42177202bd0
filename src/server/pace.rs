//! Tells an upload that is only slow from one that has stalled.

use std::time::Duration;

use tokio::time::Instant;

const MIN_BYTES_PER_SECOND: u32 = 16_000;
const FIRST_CREDIT: Duration = Duration::from_secs(2);
/// Lets a client send in bursts of 64 KiB, but not send megabytes and then rest on them.
const MAX_CREDIT: Duration = Duration::from_secs(5);

/// The client has a credit of time, which runs down and which each byte adds to.
pub struct Pace {
    pub stalls_at: Instant,
}

impl Pace {
    pub fn start() -> Self {
        Self { stalls_at: Instant::now() + FIRST_CREDIT }
    }

    pub fn record(&mut self, bytes: usize) {
        let (now, earned) =
            (Instant::now(), Duration::from_secs(bytes as u64) / MIN_BYTES_PER_SECOND);
        self.stalls_at = (self.stalls_at.max(now) + earned).min(now + MAX_CREDIT);
    }
}
