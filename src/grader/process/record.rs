//! How a program that the judge started has run and ended.

use serde::Serialize;

use super::{Limit, Limits, LimitsFrom};
use crate::judge::Failure;

/// The signals with which people and services end a process. Java exits with 128 more than the number.
const ENDING_SIGNALS: [(&str, i32); 5] =
    [("SIGHUP", 1), ("SIGINT", 2), ("SIGQUIT", 3), ("SIGKILL", 9), ("SIGTERM", 15)];

#[derive(Clone, Serialize)]
pub struct ProcessRecord {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    /// `exit_code` and `signal` are both null if the judge stopped the program.
    pub exit_code: Option<i32>,
    pub signal: Option<String>,
    pub stderr: String,
    #[serde(skip)]
    pub limits: Limits,
    #[serde(skip)]
    pub exceeded: Option<Limit>,
    /// A signal such as SIGSTOP had paused the program when the judge ended it.
    #[serde(skip)]
    pub was_stopped: bool,
    #[serde(skip)]
    pub has_read_input: bool,
}

impl ProcessRecord {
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

    pub fn failure(&self) -> Option<Failure> {
        match self.exceeded {
            Some(Limit::WallTime | Limit::CpuTime) => Some(Failure::TimeLimitExceeded),
            Some(Limit::Memory) => Some(Failure::MemoryLimitExceeded),
            Some(Limit::Output | Limit::Scratch | Limit::ProgramSize) => {
                Some(Failure::OutputLimitExceeded)
            }
            Some(Limit::Threads) => Some(Failure::RuntimeError),
            None => (self.exit_code != Some(0)).then_some(Failure::RuntimeError),
        }
    }

    /// How it failed, as the end of a sentence that starts with "the program".
    pub fn describe_failure(&self) -> Option<String> {
        let Limits { wall_time, cpu_time, memory_bytes, threads, from } = self.limits;
        let (time_flag, memory_flag) = match from {
            LimitsFrom::Flags => (" (--time-limit)", " (--memory-limit)"),
            LimitsFrom::Judge => ("", ""),
        };
        let wall_time = format!("{} s{time_flag}", wall_time.as_secs_f64());
        Some(match self.exceeded {
            Some(Limit::WallTime) if self.has_waited() => format!(
                "waited or the machine is busy: it had used {:.2} s of CPU time after {wall_time}",
                self.cpu_seconds
            ),
            Some(Limit::WallTime) => format!("was still running after {wall_time}"),
            Some(Limit::CpuTime) => {
                format!("used more than {} s of CPU time", cpu_time?.as_secs_f64())
            }
            Some(Limit::Memory) => {
                format!("used more than {} MiB of memory{memory_flag}", memory_bytes? >> 20)
            }
            Some(Limit::Threads) => format!("started more than {} threads", threads?),
            Some(Limit::Output) => "printed too much".to_owned(),
            Some(Limit::Scratch) => "wrote too much to files".to_owned(),
            Some(Limit::ProgramSize) => {
                "made a program that passed the limit on its size".to_owned()
            }
            None => match self.exit_code {
                Some(0) => return None,
                Some(code) => format!("exited with code {code}, not 0"),
                None => format!("was killed by {}", self.signal.as_ref()?),
            },
        })
    }
}
