//! The time that a program has had, without the time that the machine took from it.

use std::time::{Duration, Instant};

use super::process_table::ProcessInfo;

/// A longer gap between two samples is a pause of the judge or of the whole machine.
const MAX_GAP: Duration = Duration::from_millis(100);

pub struct Stopwatch {
    last_sample: Instant,
    watched: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_sample: Instant::now(), watched: Duration::ZERO }
    }

    pub fn add_sample(&mut self) {
        self.watched += self.last_sample.elapsed().min(MAX_GAP);
        self.last_sample = Instant::now();
    }

    /// Time in which one of `members` waited for a processor does not count.
    pub fn has_passed(&self, limit: Duration, members: &[ProcessInfo]) -> bool {
        let queued = || members.iter().map(ProcessInfo::queued_time).max().unwrap_or_default();
        self.watched >= limit && self.watched >= limit + queued()
    }
}
