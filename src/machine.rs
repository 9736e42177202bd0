//! What the system says about the machine and about this process.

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
