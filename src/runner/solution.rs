//! Runs a local solution on one puzzle.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::FusedFuture;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::RunError;
use super::capture::{Stderr, Stdout};
use super::environment::{COLOUR_VARIABLES, input_file};
use crate::judge::{Attempt, Failure, Output, Trial, Verdict};
use crate::puzzle::Puzzle;
use crate::report::Process;

/// How long to wait for pipes that a process outside the group may still hold open.
const PIPE_GRACE: Duration = Duration::from_millis(200);

pub struct Solution {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub time_limit: Duration,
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

/// Kills a program and its children when dropped, as it also is on Ctrl-C.
struct ProcessGroup(Option<Pid>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // It fails only if they have all ended.
        let _ = self.0.map(|leader| kill_process_group(leader, Signal::KILL));
    }
}

/// Why the pipes are no longer read.
#[derive(thiserror::Error, Debug)]
enum PipeError {
    #[error("the program printed too much")]
    TooMuchOutput,
    #[error(transparent)]
    Read(#[from] io::Error),
}

impl Solution {
    pub async fn run(&self, puzzle: Puzzle) -> Result<Run, RunError> {
        let child = self.start(&puzzle)?;
        let (mut stdout, mut stderr) = (Stdout::default(), Stderr::default());
        let (status, elapsed) = self.watch(child, &mut stdout, &mut stderr).await?;

        let output = Output::read(&stdout.0);
        let attempt = match status {
            _ if stdout.is_too_long() => {
                Attempt::Failed(Failure::OutputLimitExceeded, Some(output))
            }
            None => Attempt::Failed(Failure::TimeLimitExceeded, Some(output)),
            Some(status) if !status.success() => {
                Attempt::Failed(Failure::RuntimeError, Some(output))
            }
            Some(_) => Attempt::Finished(output),
        };
        let process = Process {
            seconds: elapsed.as_micros() as f64 / 1e6,
            exit_code: status.and_then(|status| status.code()),
            signal: status.and_then(|status| status.signal()).map(signal_name),
            stderr: stderr.text(),
            time_limit: self.time_limit,
        };
        Ok(Run { trial: Trial::new(puzzle, attempt), process })
    }

    fn start(&self, puzzle: &Puzzle) -> Result<Child, RunError> {
        let mut command = Command::new(&self.program);
        for name in COLOUR_VARIABLES {
            command.env_remove(name);
        }
        command
            .args(&self.args)
            .stdin(input_file(&puzzle.to_string())?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .map_err(|source| RunError::Start {
                program: self.program.display().to_string(),
                source,
            })
    }

    /// The exit status, or `None` if the program had to be stopped, and how long it ran.
    async fn watch(
        &self,
        mut child: Child,
        stdout: &mut Stdout,
        stderr: &mut Stderr,
    ) -> io::Result<(Option<ExitStatus>, Duration)> {
        let started = Instant::now();
        let group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id as i32)));
        let (Some(out), Some(err)) = (child.stdout.take(), child.stderr.take()) else {
            return Err(io::Error::other("its pipes are missing"));
        };
        let read_stdout = async {
            stdout.read(out).await?;
            if stdout.is_too_long() { Err(PipeError::TooMuchOutput) } else { Ok(()) }
        };
        let read_stderr = async { Ok(stderr.read(err).await?) };
        let mut pipes = pin!(async { tokio::try_join!(read_stdout, read_stderr) }.fuse());

        let status = tokio::select! {
            exit = timeout(self.time_limit, child.wait()) => exit.ok().transpose()?,
            Err(error) = &mut pipes => match error {
                PipeError::TooMuchOutput => None,
                PipeError::Read(error) => return Err(error),
            },
        };
        let elapsed = started.elapsed();
        drop(group);
        if !pipes.is_terminated()
            && let Ok(Err(PipeError::Read(error))) = timeout(PIPE_GRACE, pipes).await
        {
            return Err(error);
        }
        Ok((status, elapsed))
    }
}

fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number)
        .map_or_else(|| format!("SIG{number}"), str::to_owned)
}
