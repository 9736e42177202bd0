//! Reaps and ends the processes that a solution leaves behind.
//!
//! On Linux they become our children when their parents die. Elsewhere this finds none.

use std::convert::Infallible;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, waitid, waitpid,
};

use super::group;
use super::process_table::own_children;

const REAPING_INTERVAL: Duration = Duration::from_millis(50);

/// When dropped, kills every child of this process that was not there at the start.
pub struct Orphans {
    /// A shell may hand us children of its own, as with `> >(tee log)`.
    inherited: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { inherited: own_children().collect() }
    }

    /// Runs until dropped. Unreaped processes would count against the user's limit on processes.
    pub async fn keep_reaping(&self) -> Infallible {
        let only_look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        loop {
            tokio::time::sleep(REAPING_INTERVAL).await;
            if matches!(waitid(WaitId::All, only_look), Ok(Some(_))) {
                for orphan in own_children().filter(|&pid| !group::is_awaited(pid)) {
                    let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
                }
            }
        }
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // When an orphan dies, its children become ours, so the search is repeated.
        loop {
            let orphans = own_children().filter(|pid| !self.inherited.contains(pid));
            let killed: Vec<_> =
                orphans.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).collect();
            if killed.is_empty() {
                return;
            }
            for pid in killed {
                let _ = waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}
