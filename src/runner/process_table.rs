//! What `/proc` says about processes. Where there is none, it knows of no process.

use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

pub struct Entry {
    pub pid: Pid,
    pub parent: Option<Pid>,
    pub group: Option<Pid>,
    /// Its own, and that of the children that it has waited for.
    pub cpu_time: Duration,
    pub resident_bytes: u64,
}

pub fn all() -> impl Iterator<Item = Entry> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|folder| read(&folder))
}

fn read(folder: &fs::DirEntry) -> Option<Entry> {
    let pid = Pid::from_raw(folder.file_name().to_str()?.parse().ok()?)?;
    // `PID (NAME) STATE …`, where NAME may hold anything.
    let stat = fs::read(folder.path().join("stat")).ok()?;
    let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<_> = after_name.split_whitespace().collect();
    // proc_pid_stat(5) numbers the fields, and STATE is its third.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
    Some(Entry {
        pid,
        parent: Pid::from_raw(field(4)? as i32),
        group: Pid::from_raw(field(5)? as i32),
        cpu_time: Duration::from_millis(1000 * ticks / clock_ticks_per_second()),
        resident_bytes: field(24)? * page_size() as u64,
    })
}
