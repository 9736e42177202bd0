//! What the system says about the machine and about this process, and this process's limits.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Enough for the server's connections, or for the pipes of the most jobs that `test` can be given.
const DESCRIPTORS: u64 = 8192;

/// The usual limit is 1,024.
pub fn raise_descriptor_limit() -> io::Result<()> {
    raise_limit(Resource::Nofile, DESCRIPTORS)
}

/// Raises a limit as far towards `wanted` as is allowed. Children inherit it.
pub fn raise_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = getrlimit(resource);
    let allowed = limit.maximum.map_or(wanted, |maximum| maximum.min(wanted));
    if limit.current.is_some_and(|current| current < allowed) {
        setrlimit(resource, Rlimit { current: Some(allowed), ..limit })?;
    }
    Ok(())
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The most memory that this process has held. Only Linux tells.
pub fn own_peak_bytes() -> Option<u64> {
    let kibibytes: u64 = own_status("VmHWM:")?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes << 10)
}

/// Whether this process ignores that signal, as it does SIGHUP under `nohup`. Only Linux tells.
pub fn ignores_signal(number: i32) -> bool {
    let ignored = own_status("SigIgn:").and_then(|mask| u64::from_str_radix(&mask, 16).ok());
    ignored.is_some_and(|mask| mask & (1 << (number - 1)) != 0)
}

fn own_status(field: &str) -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.trim().to_owned()))
}
