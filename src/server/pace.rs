//! Tells a client that is only slow from one that has stalled.

use std::time::Duration;

use tokio::time::Instant;

const MIN_BYTES_PER_SECOND: u32 = 16_000;
const FIRST_CREDIT: Duration = Duration::from_secs(2);

/// The client has a credit of time, which runs down and which each byte adds to.
pub struct Pace {
    pub stalls_at: Instant,
    max_credit: Duration,
}

impl Pace {
    /// Without `max_credit`, a client could move megabytes quickly and then stall for minutes.
    pub fn start(max_credit: Duration) -> Self {
        Self { stalls_at: Instant::now() + FIRST_CREDIT, max_credit }
    }

    pub fn record(&mut self, bytes: usize) {
        let now = Instant::now();
        let earned = Duration::from_secs(bytes as u64) / MIN_BYTES_PER_SECOND;
        self.stalls_at = (self.stalls_at.max(now) + earned).min(now + self.max_credit);
    }
}
