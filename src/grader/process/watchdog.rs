//! A second process, which stops the runs while the judge is stopped, and kills them when it dies.
//!
//! The judge can't do that itself, since SIGSTOP and SIGKILL have no handler. It keeps the ids of
//! its process groups in a file, which is the standard input of the hidden command `watchdog PID`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::thread::sleep;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, getpid, getppid, kill_process_group};

use super::environment::input_file;
use super::process_table::{self, SAMPLING_INTERVAL};

pub const NAME: &str = "watchdog";

static GROUP_LIST: OnceLock<File> = OnceLock::new();

/// The judge holds this handle. Dropping it ends the watchdog's process.
pub struct Watchdog(Child);

impl Watchdog {
    pub fn start(own_binary: &Path) -> io::Result<Self> {
        let new_list = input_file("")?;
        let list = GROUP_LIST.get_or_init(|| new_list).try_clone()?;
        let mut command = Command::new(own_binary);
        command.args([NAME, &getpid().to_string()]).current_dir("/");
        command.stdin(list).stdout(Stdio::null()).stderr(Stdio::null());
        // The watchdog has a process group of its own, or Ctrl-Z would stop it with the judge.
        command.process_group(0).spawn().map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Only the file's first line counts, so one write replaces the list.
pub(super) fn write_groups(groups: &[Pid]) -> io::Result<()> {
    let Some(list) = GROUP_LIST.get() else { return Ok(()) };
    let ids: Vec<_> = groups.iter().map(Pid::to_string).collect();
    list.write_all_at(format!("{}\n", ids.join(" ")).as_bytes(), 0)
}

fn read_groups(mut list: &File) -> io::Result<Vec<Pid>> {
    list.rewind()?;
    let text = io::read_to_string(list)?;
    Ok(text.lines().next().unwrap_or_default().split(' ').filter_map(parse_id).collect())
}

/// Runs in the watchdog's own process, until the judge has ended.
pub fn run(args: &[OsString]) -> Result<()> {
    let judge = args.first().and_then(|id| parse_id(id.to_str()?));
    let judge = judge.context("this command is for the judge's own use")?;
    let list = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    // With a name of its own, the watchdog outlives `killall -9 snake-judge`.
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(c"snake-watchdog")?;

    let mut stopped = Vec::new();
    while getppid() == Some(judge) {
        let is_judge_stopped = process_table::find(judge).is_some_and(|judge| judge.is_stopped);
        let to_stop = if is_judge_stopped { read_groups(&list)? } else { Vec::new() };
        if to_stop != stopped {
            signal(&stopped, Signal::CONT);
            signal(&to_stop, Signal::STOP);
            stopped = to_stop;
        }
        sleep(SAMPLING_INTERVAL);
    }
    signal(&read_groups(&list)?, Signal::KILL);
    Ok(())
}

fn signal(groups: &[Pid], signal: Signal) {
    for &group in groups {
        // The signal fails only if all the group's processes have ended.
        let _ = kill_process_group(group, signal);
    }
}

fn parse_id(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?)
}
