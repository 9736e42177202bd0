//! Ends the processes that a solution moved out of its process group.
//!
//! On Linux they become our children when their parents die. Elsewhere this finds none.

use std::fs;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};

/// When dropped, kills every child of this process that was not there at the start.
pub struct Orphans {
    /// A shell may hand us children of its own, as with `> >(tee log)`.
    inherited: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        Self { inherited: children() }
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // Each death hands us that process's children.
        loop {
            let mut orphans = children();
            orphans.retain(|&pid| {
                !self.inherited.contains(&pid) && kill_process(pid, Signal::KILL).is_ok()
            });
            if orphans.is_empty() {
                return;
            }
            for pid in orphans {
                let _ = waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

fn children() -> Vec<Pid> {
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // `PID (NAME) STATE PARENT …`, where NAME may hold anything.
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let parent = Pid::from_raw(after_name.split_whitespace().nth(1)?.parse().ok()?)?;
        (parent == getpid()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
