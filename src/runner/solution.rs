//! Runs a local solution on one puzzle.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::RunError;
use super::capture::Capture;
use super::environment::{COLOUR_VARIABLES, input_file};
use super::group::Group;
use super::watch::{Ending, watch};
use crate::judge::{Attempt, Failure, Output, Trial, Verdict};
use crate::puzzle::Puzzle;
use crate::report::{Limits, Process};

pub struct Solution {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub limits: Limits,
}

#[derive(Clone)]
pub struct Run {
    pub trial: Trial,
    pub process: Process,
}

impl Run {
    pub fn has_failed(&self) -> bool {
        self.trial.verdict() != Verdict::Accepted
    }

    pub fn has_timed_out(&self) -> bool {
        self.trial.verdict() == Verdict::Failed(Failure::TimeLimitExceeded)
    }
}

impl Solution {
    pub async fn run(&self, puzzle: Puzzle) -> Result<Run, RunError> {
        let mut group = self.start(&puzzle)?;
        let mut capture = Capture::of(&mut group.leader)?;
        let Ending { status, failure, elapsed, usage } =
            watch(group, &mut capture, self.limits).await?;

        let output = Output::read(&capture.stdout);
        let attempt = match failure {
            Some(failure) => Attempt::Failed(failure, Some(output)),
            None => Attempt::Finished(output),
        };
        let mut trial = Trial::new(puzzle, attempt);
        trial.has_waited =
            failure == Some(Failure::TimeLimitExceeded) && usage.cpu_time < self.limits.time / 2;
        let process = Process {
            seconds: seconds(elapsed),
            cpu_seconds: seconds(usage.cpu_time),
            memory_bytes: usage.memory_bytes,
            exit_code: status.and_then(|status| status.code()),
            signal: status.and_then(|status| status.signal()).map(signal_name),
            stderr: capture.stderr_text(),
            limits: self.limits,
            has_waited: trial.has_waited,
        };
        Ok(Run { trial, process })
    }

    fn start(&self, puzzle: &Puzzle) -> Result<Group, RunError> {
        let mut command = Command::new(&self.program);
        for name in COLOUR_VARIABLES {
            command.env_remove(name);
        }
        command
            .args(&self.args)
            .stdin(input_file(&puzzle.to_string())?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Group::start(&mut command).map_err(|source| RunError::Start {
            program: self.program.display().to_string(),
            source,
        })
    }
}

fn seconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e6
}

fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number)
        .map_or_else(|| format!("SIG{number}"), str::to_owned)
}
