//! Keeps a bounded part of what a program writes.

use std::io;
use std::process::Child;

use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdout};

const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// This much is kept of each end of a long text. Java names its error at the start, and Python at the end.
const PART_BYTES: usize = 1_000;
const STDERR_BUFFER_BYTES: usize = 64 << 10;

/// This mark stands for the middle of a long text.
pub const CUT_MARK: &str = "[…]";

pub struct Capture {
    stdout_pipe: ChildStdout,
    stderr_pipe: ChildStderr,
    is_stdout_open: bool,
    is_stderr_open: bool,
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Capture {
    pub fn of(child: &mut Child) -> io::Result<Self> {
        let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) else {
            return Err(io::Error::other("its pipes are missing"));
        };
        Ok(Self {
            stdout_pipe: ChildStdout::from_std(stdout)?,
            stderr_pipe: ChildStderr::from_std(stderr)?,
            is_stdout_open: true,
            is_stderr_open: true,
            stdout: Vec::new(),
            stderr: Vec::with_capacity(STDERR_BUFFER_BYTES),
        })
    }

    /// Reads until both pipes are closed or the output is too long. It is safe to cancel.
    pub async fn read(&mut self) -> io::Result<()> {
        while !self.is_finished() {
            tokio::select! {
                read = self.stdout_pipe.read_buf(&mut self.stdout), if self.is_stdout_open => {
                    self.is_stdout_open = read? > 0;
                }
                read = self.stderr_pipe.read_buf(&mut self.stderr), if self.is_stderr_open => {
                    self.is_stderr_open = read? > 0;
                    self.cut_stderr();
                }
            }
        }
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        self.is_too_long() || !(self.is_stdout_open || self.is_stderr_open)
    }

    pub fn is_too_long(&self) -> bool {
        self.stdout.len() > MAX_OUTPUT_BYTES
    }

    pub fn stderr_text(&self) -> String {
        start_and_end(&self.stderr)
    }

    /// One byte of the middle stays, so that the text is still seen to be too long.
    fn cut_stderr(&mut self) {
        if self.stderr.len() > 2 * PART_BYTES {
            self.stderr.drain(PART_BYTES + 1..self.stderr.len() - PART_BYTES);
        }
    }
}

/// `bytes` as text, without the middle if it is long.
fn start_and_end(bytes: &[u8]) -> String {
    if bytes.len() <= 2 * PART_BYTES {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let (start, end) = (&bytes[..PART_BYTES], &bytes[bytes.len() - PART_BYTES..]);
    format!("{}\n{CUT_MARK}\n{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
}
