//! What `/proc` says about processes. Where there is none, it knows of no process.

use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

/// How often a process that is being watched is looked up.
pub const SAMPLING_INTERVAL: Duration = Duration::from_millis(20);

pub struct ProcessInfo {
    pid: Pid,
    /// Where `/proc` shows its memory and its open files.
    pub folder: String,
    parent: Option<Pid>,
    pub group: Option<Pid>,
    /// The CPU time includes that of the children that the process has waited for.
    pub cpu_time: Duration,
    pub resident_bytes: u64,
    pub threads: u64,
    pub is_stopped: bool,
}

impl ProcessInfo {
    /// The longest that one of its threads has waited for a processor.
    pub fn queued_time(&self) -> Duration {
        let folder = format!("/proc/{}/task", self.pid);
        let nanoseconds = ids_in(&folder).filter_map(|id| {
            let times = fs::read_to_string(format!("{folder}/{id}/schedstat")).ok()?;
            times.split(' ').nth(1)?.parse().ok()
        });
        Duration::from_nanos(nanoseconds.max().unwrap_or(0))
    }
}

pub fn all() -> impl Iterator<Item = ProcessInfo> {
    ids_in("/proc").filter_map(find)
}

pub fn own_children() -> impl Iterator<Item = Pid> {
    all().filter(|entry| entry.parent == Some(getpid())).map(|entry| entry.pid)
}

pub fn find(pid: Pid) -> Option<ProcessInfo> {
    let mut entry = read(pid, &format!("/proc/{pid}"))?;
    // When the main thread has ended, only the other threads show the memory.
    if entry.resident_bytes == 0 && entry.threads > 1 {
        let folder = format!("/proc/{pid}/task");
        let threads = ids_in(&folder).filter_map(|id| read(id, &format!("{folder}/{id}")));
        let ProcessInfo { folder, resident_bytes, .. } =
            threads.max_by_key(|thread| thread.resident_bytes)?;
        entry = ProcessInfo { folder, resident_bytes, ..entry };
    }
    Some(entry)
}

fn ids_in(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

fn read(pid: Pid, folder: &str) -> Option<ProcessInfo> {
    // `PID (NAME) STATE …`, where NAME may hold anything.
    let stat = fs::read(format!("{folder}/stat")).ok()?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<_> = after_name.split_whitespace().collect();
    // proc_pid_stat(5) numbers the fields, and STATE is its third.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
    Some(ProcessInfo {
        pid,
        folder: folder.to_owned(),
        parent: Pid::from_raw(field(4)? as i32),
        group: Pid::from_raw(field(5)? as i32),
        cpu_time: Duration::from_millis(1000 * ticks / clock_ticks_per_second()),
        resident_bytes: field(24)? * page_size() as u64,
        threads: field(20)?,
        is_stopped: fields.first() == Some(&"T"),
    })
}
