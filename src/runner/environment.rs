//! What a solution runs with, so that it behaves as on an online judge.

use std::fs::File;
use std::io::{self, Seek, Write};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// These make Node.js and others print colour codes even into a pipe.
pub const COLOUR_VARIABLES: [&str; 2] = ["FORCE_COLOR", "CLICOLOR_FORCE"];

/// A figure and not "unlimited", because glibc gives every thread a stack of this size.
const STACK_BYTES: u64 = 256 << 20;
/// Enough for the pipes of the most jobs that can be asked for.
const DESCRIPTORS: u64 = 8192;

/// Raises this process's limits as far as it is allowed to. Its children inherit them.
pub fn raise_limits() -> io::Result<()> {
    for (resource, wanted) in [(Resource::Stack, STACK_BYTES), (Resource::Nofile, DESCRIPTORS)] {
        let limit = getrlimit(resource);
        let allowed = limit.maximum.map_or(wanted, |maximum| maximum.min(wanted));
        if limit.current.is_some_and(|current| current < allowed) {
            setrlimit(resource, Rlimit { current: Some(allowed), ..limit })?;
        }
    }
    Ok(())
}

/// A regular file, which unlike a pipe can be measured, mapped and read twice.
pub fn input_file(text: &str) -> io::Result<File> {
    let mut file = unnamed_file()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// In memory, since a container may have no writable folder.
#[cfg(target_os = "linux")]
fn unnamed_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn unnamed_file() -> io::Result<File> {
    tempfile::tempfile()
}
