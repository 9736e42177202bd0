//! Keeps a bounded part of what a program writes.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt};

pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// Of the start of standard error, where Java names the error, and of its end, where Python does.
const STDERR_PART_BYTES: usize = 1_000;

#[derive(Default)]
pub struct Stdout(pub Vec<u8>);

impl Stdout {
    /// Reads to the end, or to one byte past the limit.
    pub async fn read(&mut self, pipe: impl AsyncRead + Unpin) -> io::Result<()> {
        let mut pipe = pipe.take(MAX_OUTPUT_BYTES as u64 + 1);
        while pipe.read_buf(&mut self.0).await? > 0 {}
        Ok(())
    }

    pub fn is_too_long(&self) -> bool {
        self.0.len() > MAX_OUTPUT_BYTES
    }
}

#[derive(Default)]
pub struct Stderr {
    kept: Vec<u8>,
    is_cut: bool,
}

impl Stderr {
    pub async fn read(&mut self, mut pipe: impl AsyncRead + Unpin) -> io::Result<()> {
        self.kept.reserve(64 << 10);
        while pipe.read_buf(&mut self.kept).await? > 0 {
            if self.kept.len() > 2 * STDERR_PART_BYTES {
                self.kept.drain(STDERR_PART_BYTES..self.kept.len() - STDERR_PART_BYTES);
                self.is_cut = true;
            }
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        if !self.is_cut {
            return String::from_utf8_lossy(&self.kept).into_owned();
        }
        let (start, end) = self.kept.split_at(STDERR_PART_BYTES);
        format!("{}\n[…]\n{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
    }
}
