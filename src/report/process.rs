//! What is known of a run when `test` made it.

use std::time::Duration;

use serde::Serialize;

use super::Judgement;
use crate::judge::{Failure, Verdict};
use crate::quote::escape;

#[derive(Clone, Serialize)]
pub struct Process {
    pub seconds: f64,
    /// This and `signal` are both null if the judge stopped the program.
    pub exit_code: Option<i32>,
    pub signal: Option<String>,
    pub stderr: String,
    #[serde(skip)]
    pub time_limit: Duration,
}

impl Process {
    /// The judgement's message, with how the program failed if it did.
    pub fn explain(&self, judgement: &Judgement) -> String {
        let failure = match (judgement.verdict, self.exit_code, &self.signal) {
            (Verdict::Failed(Failure::RuntimeError), Some(code), _) => {
                format!("exited with code {code}, not 0")
            }
            (Verdict::Failed(Failure::RuntimeError), _, Some(signal)) => {
                format!("was killed by {signal}")
            }
            (Verdict::Failed(Failure::TimeLimitExceeded), ..) => {
                format!(
                    "was still running after {} s (--time-limit)",
                    self.time_limit.as_secs_f64()
                )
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
