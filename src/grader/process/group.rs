//! A running program and the processes that it starts, which share a process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::signal::unix::{self, SignalKind};
use wait4::{ResUse, Wait4};

use super::process_table::{self, ProcessInfo};
use super::watchdog;

/// The leaders of the groups that exist. Their exit status is wanted, so nobody else may reap them.
static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

pub fn is_awaited(pid: Pid) -> bool {
    leaders().contains(&pid)
}

fn leaders() -> MutexGuard<'static, Vec<Pid>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping a group kills its processes, and Ctrl-C drops it. tokio's `Child` would hide their
/// CPU time and memory.
pub struct Group {
    pub leader: Child,
    child_ended: unix::Signal,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu_time: Duration,
    /// The resident size of the largest process.
    pub memory_bytes: u64,
    pub threads: u64,
    pub is_stopped: bool,
}

impl Usage {
    /// Sums what running processes have used. [`Group::wait`] counts only those that the leader has reaped.
    pub fn of(members: &[ProcessInfo]) -> Self {
        Self {
            cpu_time: members.iter().map(|member| member.cpu_time).sum(),
            memory_bytes: members.iter().map(|member| member.resident_bytes).max().unwrap_or(0),
            threads: members.iter().map(|member| member.threads).sum(),
            is_stopped: members.iter().any(|member| member.is_stopped),
        }
    }
}

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let child_ended = unix::signal(SignalKind::child())?;
        let leader = command.process_group(0).spawn()?;
        leaders().push(Pid::from_child(&leader));
        let group = Self { leader, child_ended };
        watchdog::write_groups(&leaders())?;
        Ok(group)
    }

    /// Waits for the leader to end. It is safe to cancel, and must not be called after it returns.
    pub async fn wait(&mut self) -> io::Result<ResUse> {
        loop {
            if let Some(ended) = self.leader.try_wait4()? {
                return Ok(ended);
            }
            self.child_ended.recv().await;
        }
    }

    pub fn members(&self, has_one_process: bool) -> Vec<ProcessInfo> {
        // Searching all of a large machine's processes is slow.
        if has_one_process {
            process_table::find(self.id()).into_iter().collect()
        } else {
            process_table::all().filter(|entry| entry.group == Some(self.id())).collect()
        }
    }

    pub fn kill(&self) {
        // The signal fails only if all the group's processes have ended.
        let _ = kill_process_group(self.id(), Signal::KILL);
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        leaders().retain(|&leader| leader != self.id());
        let _ = watchdog::write_groups(&leaders());
    }
}
