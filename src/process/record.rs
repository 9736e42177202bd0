//! How a program that the judge started has run and ended.

use serde::Serialize;

use super::{Limit, Limits};

/// The signals with which people and services end a process. Java exits with 128 more than the number.
const ENDING_SIGNALS: [(&str, i32); 5] =
    [("SIGHUP", 1), ("SIGINT", 2), ("SIGQUIT", 3), ("SIGKILL", 9), ("SIGTERM", 15)];

#[derive(Clone, Serialize)]
pub struct Process {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    /// This and `signal` are both null if the judge stopped the program.
    pub exit_code: Option<i32>,
    pub signal: Option<String>,
    pub stderr: String,
    #[serde(skip)]
    pub limits: Limits,
    #[serde(skip)]
    pub exceeded: Option<Limit>,
    /// A signal had stopped it when the judge ended it.
    #[serde(skip)]
    pub was_stopped: bool,
}

impl Process {
    /// Whether it ended with an error before it passed any limit.
    pub fn has_crashed(&self) -> bool {
        self.exceeded.is_none() && self.exit_code != Some(0)
    }

    /// Whether it ended as it would after a signal from outside. A program can do the same to itself.
    pub fn may_be_disturbed(&self) -> bool {
        let is_cause = |&(name, number): &(&str, i32)| {
            self.signal.as_deref() == Some(name) || self.exit_code == Some(128 + number)
        };
        match self.exceeded {
            Some(limit) => limit == Limit::WallTime && self.was_stopped,
            None => ENDING_SIGNALS.iter().any(is_cause),
        }
    }

    /// Whether it ran out of time while hardly running.
    pub fn has_waited(&self) -> bool {
        self.exceeded == Some(Limit::WallTime)
            && self.cpu_seconds < self.limits.wall_time.as_secs_f64() / 2.0
    }
}
