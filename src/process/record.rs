//! How a program that the judge started has run and ended.

use serde::Serialize;

use super::{Limit, Limits};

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
    /// Whether it ran out of time while hardly running.
    pub fn has_waited(&self) -> bool {
        self.exceeded == Some(Limit::WallTime)
            && self.cpu_seconds < self.limits.wall_time.as_secs_f64() / 2.0
    }
}
