//! The verdict and the words for how a program has ended.

use crate::judge::Failure;
use crate::process::{Limit, Limits, Process};
use crate::quote::escape;

/// Where a run's limits come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LimitsFrom {
    /// `--time-limit` and `--memory-limit`, so a message may point to those.
    Flags,
    Judge,
}

impl Process {
    pub fn failure(&self) -> Option<Failure> {
        match self.exceeded {
            Some(Limit::WallTime | Limit::CpuTime) => Some(Failure::TimeLimitExceeded),
            Some(Limit::Memory) => Some(Failure::MemoryLimitExceeded),
            Some(Limit::Output | Limit::Scratch) => Some(Failure::OutputLimitExceeded),
            Some(Limit::Threads) => Some(Failure::RuntimeError),
            None => (self.exit_code != Some(0)).then_some(Failure::RuntimeError),
        }
    }

    /// How it failed, as the end of a sentence that starts with "the program".
    pub fn describe_failure(&self) -> Option<String> {
        self.describe_failure_with(LimitsFrom::Judge)
    }

    pub(super) fn describe_failure_with(&self, limits_from: LimitsFrom) -> Option<String> {
        let Limits { wall_time, cpu_time, memory_bytes, threads } = self.limits;
        let (time_flag, memory_flag) = match limits_from {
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
            None => match self.exit_code {
                Some(0) => return None,
                Some(code) => format!("exited with code {code}, not 0"),
                None => format!("was killed by {}", self.signal.as_ref()?),
            },
        })
    }
}

/// The lines of a program's standard error, safe to show.
pub fn escaped_lines(stderr: &str) -> impl Iterator<Item = String> {
    stderr.lines().map(|line| escape(&line.replace('\t', "    ")))
}
