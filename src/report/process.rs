//! What is known of a run when `test` made it.

use std::time::Duration;

use serde::Serialize;

use super::Judgement;
use crate::judge::{Failure, Verdict};
use crate::quote::escape;

#[derive(Clone, Copy)]
pub struct Limits {
    /// By the wall clock.
    pub time: Duration,
    pub memory_bytes: Option<u64>,
}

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
    /// It ran out of time while hardly running.
    #[serde(skip)]
    pub has_waited: bool,
}

impl Process {
    /// The judgement's message, with how the program failed if it did.
    pub fn explain(&self, judgement: &Judgement) -> String {
        let time_limit = format!("{} s (--time-limit)", self.limits.time.as_secs_f64());
        let failure = match (judgement.verdict, self.exit_code, &self.signal) {
            (Verdict::Failed(Failure::RuntimeError), Some(code), _) => {
                format!("exited with code {code}, not 0")
            }
            (Verdict::Failed(Failure::RuntimeError), _, Some(signal)) => {
                format!("was killed by {signal}")
            }
            (Verdict::Failed(Failure::TimeLimitExceeded), ..) if self.has_waited => format!(
                "waited or the machine is busy: it had used {:.2} s of CPU time after {time_limit}",
                self.cpu_seconds
            ),
            (Verdict::Failed(Failure::TimeLimitExceeded), ..) => {
                format!("was still running after {time_limit}")
            }
            (Verdict::Failed(Failure::MemoryLimitExceeded), ..) => {
                let mebibytes = self.limits.memory_bytes.unwrap_or(0) >> 20;
                format!("used more than {mebibytes} MiB of memory (--memory-limit)")
            }
            _ => return judgement.message.clone(),
        };
        format!("expected {}, but the program {failure}", judgement.expected)
    }
}

/// The lines of a program's standard error, safe to show.
pub fn escaped_lines(stderr: &str) -> impl Iterator<Item = String> {
    stderr.lines().map(|line| escape(&line.replace('\t', "    ")))
}
