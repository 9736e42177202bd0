//! Runs any program once, within limits.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use signal_hook::consts::SIGKILL;

use super::capture::Capture;
use super::environment::{COLOUR_VARIABLES, has_been_read, input_file};
use super::group::Group;
use super::watch::{WatchedRun, watch};
use super::{Limits, ProcessRecord, RunError};
use crate::grader::sandbox::Scratch;

#[derive(Clone)]
pub struct Program {
    pub path: OsString,
    pub args: Vec<OsString>,
    pub limits: Limits,
}

impl Program {
    /// Returns its standard output, and how it ended. With no `scratch`, it has the user's rights.
    pub async fn run(
        &self,
        input: &str,
        scratch: Option<&Scratch>,
    ) -> Result<(Vec<u8>, ProcessRecord), RunError> {
        let mut command = match scratch {
            Some(scratch) => scratch.command(&self.path),
            None => Command::new(&self.path),
        };
        command.args(&self.args);
        run(command, input, self.limits, scratch).await
    }
}

/// Runs a command that the caller has set up. `scratch` is the folder that it was made for, if any.
pub async fn run(
    command: Command,
    input: &str,
    limits: Limits,
    scratch: Option<&Scratch>,
) -> Result<(Vec<u8>, ProcessRecord), RunError> {
    let input = input_file(input)?;
    let mut group = start(command, input.try_clone()?)?;
    let mut capture = Capture::of(&mut group.leader)?;
    let WatchedRun { status, exceeded, elapsed, usage } =
        watch(group, &mut capture, limits, scratch).await?;
    // A confined program can't send itself SIGKILL, so that signal came from outside.
    let is_killed = status.and_then(|status| status.signal()) == Some(SIGKILL);
    if is_killed && exceeded.is_none() && scratch.is_some_and(Scratch::is_confined) {
        return Err(RunError::Killed);
    }
    let process = ProcessRecord {
        seconds: seconds(elapsed),
        cpu_seconds: seconds(usage.cpu_time),
        memory_bytes: usage.memory_bytes,
        exit_code: status.and_then(|status| status.code()),
        signal: status.and_then(|status| status.signal()).map(signal_name),
        stderr: capture.stderr_text(),
        limits,
        exceeded,
        was_stopped: usage.is_stopped,
        has_read_input: has_been_read(&input)?,
    };
    Ok((capture.stdout, process))
}

fn start(mut command: Command, input: File) -> Result<Group, RunError> {
    for name in COLOUR_VARIABLES {
        command.env_remove(name);
    }
    command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    Group::start(&mut command).map_err(|source| RunError::Start {
        program: command.get_program().display().to_string(),
        source,
    })
}

fn seconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e6
}

fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number)
        .map_or_else(|| format!("SIG{number}"), str::to_owned)
}
