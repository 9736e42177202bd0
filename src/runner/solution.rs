//! Runs a local solution on one puzzle.

use std::ffi::OsString;
use std::io;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::FusedFuture;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::RunError;
use crate::judge::{Attempt, Failure, Output, Trial};
use crate::puzzle::Puzzle;

const MAX_OUTPUT_BYTES: usize = 1 << 20;
const STDERR_KEPT: usize = 2 << 10;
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
    /// The end of what the program wrote to standard error.
    pub stderr: String,
}

/// Kills a program and its children when dropped, as it also is on Ctrl-C.
struct ProcessGroup(Option<Pid>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.0.map(|leader| kill_process_group(leader, Signal::KILL));
    }
}

/// Why the pipes are no longer read.
enum Stop {
    TooMuchOutput,
    ReadFailed(io::Error),
}

impl Solution {
    pub async fn run(&self, puzzle: Puzzle) -> Result<Run, RunError> {
        let child = Command::new(&self.program)
            .args(&self.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .map_err(|source| RunError::Start {
                program: self.program.display().to_string(),
                source,
            })?;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let status = self.watch(child, puzzle.to_string(), &mut stdout, &mut stderr).await?;

        let output = Output::read(&stdout);
        let attempt = match status {
            _ if stdout.len() > MAX_OUTPUT_BYTES => {
                Attempt::Failed(Failure::OutputLimitExceeded, Some(output))
            }
            None => Attempt::Failed(Failure::TimeLimitExceeded, Some(output)),
            Some(status) if !status.success() => {
                Attempt::Failed(Failure::RuntimeError, Some(output))
            }
            Some(_) => Attempt::Finished(output),
        };
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        Ok(Run { trial: Trial::new(puzzle, attempt), stderr })
    }

    /// The exit status, or `None` if the program had to be stopped.
    async fn watch(
        &self,
        mut child: Child,
        input: String,
        stdout: &mut Vec<u8>,
        stderr: &mut Vec<u8>,
    ) -> io::Result<Option<ExitStatus>> {
        let group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id as i32)));
        let (Some(mut stdin), Some(out), Some(err)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("its pipes are missing"));
        };
        // A program is free not to read its input.
        let feed = async move { stdin.write_all(input.as_bytes()).await.or(Ok(())) };
        let pipes =
            async { tokio::try_join!(feed, keep_start(out, stdout), keep_end(err, stderr)) };
        let mut pipes = pin!(pipes.fuse());

        let status = tokio::select! {
                   exit = timeout(self.time_limit, child.wait()) => exit.ok().transpose()?,
                   Err(stop) = &mut pipes => match stop {
        Stop::TooMuchOutput => None,
        Stop::ReadFailed(error) => return Err(error),
        },
               };
        drop(group);
        if !pipes.is_terminated()
            && let Ok(Err(Stop::ReadFailed(error))) = timeout(PIPE_GRACE, pipes).await
        {
            return Err(error);
        }
        Ok(status)
    }
}

async fn keep_start(pipe: impl AsyncRead + Unpin, kept: &mut Vec<u8>) -> Result<(), Stop> {
    let mut pipe = pipe.take(MAX_OUTPUT_BYTES as u64 + 1);
    while pipe.read_buf(kept).await.map_err(Stop::ReadFailed)? > 0 {}
    if kept.len() > MAX_OUTPUT_BYTES { Err(Stop::TooMuchOutput) } else { Ok(()) }
}

async fn keep_end(mut pipe: impl AsyncRead + Unpin, kept: &mut Vec<u8>) -> Result<(), Stop> {
    kept.reserve(64 << 10);
    while pipe.read_buf(kept).await.map_err(Stop::ReadFailed)? > 0 {
        kept.drain(..kept.len().saturating_sub(STDERR_KEPT));
    }
    Ok(())
}
