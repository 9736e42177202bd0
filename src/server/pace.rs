//! Tells a client that is only slow from one that has stalled.

use std::time::Duration;

use tokio::time::Instant;

const MIN_BYTES_PER_SECOND: u32 = 16_000;
const FIRST_CREDIT: Duration = Duration::from_secs(2);
/// This much time stands for 48 kB, which is less than a socket holds for a client that is made to wait.
const MAX_DEBT: Duration = Duration::from_secs(3);
/// The time that it takes to read what the socket already holds.
const GRACE: Duration = Duration::from_millis(100);

/// The client has a credit of time, which runs down and which each byte adds to.
pub struct Pace {
    pub stalls_at: Instant,
    max_credit: Duration,
    debt: Duration,
}

impl Pace {
    /// Without `max_credit`, a client could move megabytes quickly and then stall for minutes.
    pub fn start(max_credit: Duration) -> Self {
        Self { stalls_at: Instant::now() + FIRST_CREDIT, max_credit, debt: Duration::ZERO }
    }

    pub fn record(&mut self, bytes: usize) {
        let now = Instant::now();
        let earned = Duration::from_secs(bytes as u64) / MIN_BYTES_PER_SECOND;
        let repaid = earned.min(self.debt);
        self.debt -= repaid;
        let from = self.stalls_at.max(now + repaid.min(GRACE));
        self.stalls_at = (from + earned - repaid).min(now + self.max_credit);
    }

    /// The client could have filled its socket while the server did not read. So those bytes earn
    /// nothing new, and a client that stalled during the wait is known at once.
    pub fn resume(&mut self) {
        let now = Instant::now();
        self.debt = now.saturating_duration_since(self.stalls_at).min(MAX_DEBT);
        self.stalls_at = self.stalls_at.max(now + GRACE);
    }
}
