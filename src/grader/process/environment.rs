//! What a solution runs with, so that it behaves as on an online judge.

use std::fs::{File, FileTimes};
use std::io::{self, Seek, Write};
use std::time::UNIX_EPOCH;

use rustix::process::Resource;

use crate::machine::{raise_descriptor_limit, raise_limit};

/// These variables make Node.js and others print colour codes even into a pipe.
pub const COLOUR_VARIABLES: [&str; 2] = ["FORCE_COLOR", "CLICOLOR_FORCE"];

/// The stack is not unlimited, because glibc gives every thread a stack of this size.
pub const STACK_BYTES: u64 = 256 << 20;

pub fn raise_limits() -> io::Result<()> {
    raise_limit(Resource::Stack, STACK_BYTES)?;
    raise_limit(Resource::As, u64::MAX)?;
    raise_descriptor_limit()
}

/// The input is a regular file, because a program can't measure, map or reread a pipe.
pub fn input_file(text: &str) -> io::Result<File> {
    let mut file = unnamed_file()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH))?;
    Ok(file)
}

/// A program that opens `/dev/stdin` has a position of its own, so only the access time shows its reads.
pub fn has_been_read(mut input: &File) -> io::Result<bool> {
    Ok(input.stream_position()? > 0 || input.metadata()?.accessed()? != UNIX_EPOCH)
}

/// The file is in memory, since a container may have no writable folder.
#[cfg(target_os = "linux")]
fn unnamed_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn unnamed_file() -> io::Result<File> {
    tempfile::tempfile()
}
