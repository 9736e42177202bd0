//! What a program may use.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Limits {
    pub wall_time: Duration,
    pub cpu_time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub threads: Option<u64>,
    /// They come from `--time-limit` and `--memory-limit`, so a message may point to those.
    pub are_flags: bool,
}

impl Limits {
    pub fn of_flags(wall_time: Duration, memory_bytes: Option<u64>) -> Self {
        Self { wall_time, cpu_time: None, memory_bytes, threads: None, are_flags: true }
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
}
