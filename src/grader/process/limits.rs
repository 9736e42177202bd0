//! What a program may use.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Limits {
    pub wall_time: Duration,
    pub cpu_time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub threads: Option<u64>,
    pub from: LimitsFrom,
}

impl Limits {
    /// Sets no limit but the one on wall time.
    pub fn of_wall_time(wall_time: Duration) -> Self {
        Self {
            wall_time,
            cpu_time: None,
            memory_bytes: None,
            threads: None,
            from: LimitsFrom::Judge,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    WallTime,
    CpuTime,
    Memory,
    Threads,
    Output,
    Scratch,
    /// A compiler's limit on its scratch folder.
    ProgramSize,
}

/// Where a run's limits come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LimitsFrom {
    /// The limits come from `--time-limit` and `--memory-limit`, so a message may name those flags.
    Flags,
    Judge,
}
