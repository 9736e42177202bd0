//! Tells a running job when to stop.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::server::error::Interrupted;

pub struct Meter<'a> {
    allowance: Duration,
    is_wanted: &'a dyn Fn() -> bool,
    /// Reading the clock is a system call, so it starts only at the first checkpoint.
    started: Option<Duration>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(allowance: Duration, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { allowance, is_wanted, started: None }
    }

    /// Fails once the client has left or the allowance is used up.
    pub fn checkpoint(&mut self) -> Result<(), Interrupted> {
        if (self.is_wanted)() && !self.is_used_up() { Ok(()) } else { Err(Interrupted) }
    }

    fn is_used_up(&mut self) -> bool {
        if self.allowance == Duration::MAX {
            return false;
        }
        let now = cpu_time();
        now - *self.started.get_or_insert(now) > self.allowance
    }
}

/// This thread's. By the wall clock, every job on a busy machine would seem costly.
pub(super) fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
