//! Confines a process. It knows nothing of the puzzle.
//!
//! Restricting a child between `fork` and `exec` would need `unsafe`. So the judge starts its own
//! binary again as a [`launcher`], which restricts itself and then becomes the program.

pub mod cover;
mod environment;
pub mod launcher;
mod readable;
mod scratch;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "unsupported.rs"]
mod system;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{fs, io, slice};

use anyhow::{Context, ensure};
use rustix::fs::{FallocateFlags, fallocate};
use rustix::io::Errno;
use tempfile::TempDir;

use cover::Cover;
pub use scratch::Scratch;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// A compiler may start processes and make folders.
    Compiler,
    /// A solution may start only threads and make only files, so it is simple to measure and to clear away.
    Solution,
}

impl Role {
    pub fn scratch_bytes(self) -> u64 {
        match self {
            Self::Compiler => 256 << 20,
            Self::Solution => 16 << 20,
        }
    }
}

/// The kernel's own stops, in case the judge is not there to end the process.
#[derive(Clone, Copy)]
pub struct KernelLimits {
    pub cpu_seconds: u64,
    /// Writable memory, whether it is used or not. Java and Node.js don't start under a limit on
    /// all of their address space.
    pub data_bytes: u64,
}

/// What a process may do, besides using its working folder.
#[derive(Clone)]
pub struct Policy {
    role: Role,
    kernel_limits: KernelLimits,
    /// The process enters these namespaces first.
    namespaces: Vec<PathBuf>,
    /// These paths can be executed too.
    readable: Vec<PathBuf>,
}

/// What all the sandboxes of one command share.
pub struct Sandboxes {
    /// The judge's binary. Without it, a program gets a scratch folder and is not confined.
    launcher: Option<PathBuf>,
    /// Where the scratch folders are made.
    root: PathBuf,
    secrets: Vec<PathBuf>,
    /// The class and the results, which tell of other students.
    private: Vec<PathBuf>,
    search_path: OsString,
    variables: Vec<(OsString, OsString)>,
}

impl Sandboxes {
    /// No program can read `untrusted`, `results`, the launcher, or another program's folder in
    /// `root`. No tool is led to a file of `untrusted`, which has to be a real path.
    pub fn new(
        launcher: Option<&Path>,
        root: &Path,
        untrusted: &Path,
        results: Option<&Path>,
    ) -> io::Result<Self> {
        let others = [root].into_iter().chain(results).chain(launcher);
        let mut secrets = others.map(fs::canonicalize).collect::<io::Result<Vec<_>>>()?;
        secrets.push(untrusted.to_owned());
        let private = match results {
            Some(results) => vec![untrusted.to_owned(), results.canonicalize()?],
            None => Vec::new(),
        };
        Ok(Self {
            launcher: launcher.map(Path::to_owned),
            root: root.canonicalize()?,
            secrets,
            private,
            search_path: environment::search_path(untrusted),
            variables: environment::variables(untrusted),
        })
    }

    pub fn are_confined(&self) -> bool {
        self.launcher.is_some()
    }

    /// The `PATH` on which tools are sought.
    pub fn search_path(&self) -> &OsStr {
        &self.search_path
    }

    /// No program can read the new folder, unless it is given to [`Sandbox::also_reading`].
    pub fn new_folder(&self) -> io::Result<TempDir> {
        TempDir::new_in(&self.root)
    }

    /// A command for an installed tool, which runs with the user's rights. Tools load code and
    /// settings from their working folder, and the user's may hold anybody's files.
    pub fn unconfined(&self, tool: &Path) -> Command {
        let mut command = Command::new(tool);
        command.current_dir("/").env_clear().envs(self.variables.iter().cloned());
        command.env("PATH", &self.search_path);
        command
    }

    /// Fails, with the reason, if this system can't confine a program.
    pub fn check(&self) -> anyhow::Result<()> {
        self.check_in(&Cover::default())
    }

    fn check_in(&self, cover: &Cover) -> anyhow::Result<()> {
        let Some(launcher) = &self.launcher else { return Ok(()) };
        let policy = Policy {
            role: Role::Solution,
            kernel_limits: KernelLimits { cpu_seconds: 1, data_bytes: u64::MAX },
            namespaces: cover.paths(),
            readable: Vec::new(),
        };
        let mut command = launcher::command(launcher, &policy);
        let output = command.current_dir(&self.root).stdin(Stdio::null()).output();
        let output = output.context("cannot start the judge's own binary")?;
        let reason = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} ({})", reason.trim(), output.status);
        Ok(())
    }

    /// Where the system refuses a namespace, nothing is covered.
    fn cover_all_but(&self, needed: &[PathBuf]) -> Cover {
        let launcher = self.launcher.as_deref().filter(|_| !self.private.is_empty());
        let cover = launcher.and_then(|launcher| Cover::new(launcher, &self.private, needed));
        cover.filter(|cover| self.check_in(cover).is_ok()).unwrap_or_default()
    }

    pub fn sandbox(
        &self,
        role: Role,
        kernel_limits: KernelLimits,
        readable: &[PathBuf],
    ) -> Sandbox {
        let allowed = readable::without(readable, &self.secrets);
        // A tool is started by the path that it was found under, which may lead through a link.
        let cover = self.cover_all_but(&[readable, &allowed, slice::from_ref(&self.root)].concat());
        let policy = Policy { role, kernel_limits, namespaces: cover.paths(), readable: allowed };
        Sandbox {
            launcher: self.launcher.clone(),
            root: self.root.clone(),
            search_path: self.search_path.clone(),
            policy,
            _cover: Arc::new(cover),
            has_link_to_stdin: false,
            variables: Vec::new(),
        }
    }
}

/// The confinement of one program, for any number of runs.
#[derive(Clone)]
pub struct Sandbox {
    launcher: Option<PathBuf>,
    root: PathBuf,
    search_path: OsString,
    policy: Policy,
    _cover: Arc<Cover>,
    /// The program's scratch folder starts with `dev/stdin`.
    pub has_link_to_stdin: bool,
    /// Variables to set in the program's environment.
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl Sandbox {
    /// Fails unless the disk has room for all that the program may write.
    pub fn check_room(&self) -> io::Result<()> {
        let file = tempfile::tempfile_in(&self.root)?;
        match fallocate(file, FallocateFlags::empty(), 0, self.policy.role.scratch_bytes()) {
            Err(error @ (Errno::NOSPC | Errno::DQUOT)) => Err(error.into()),
            // Some file systems can't reserve room.
            _ => Ok(()),
        }
    }

    pub fn also_reading<'a>(&self, folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut sandbox = self.clone();
        sandbox.policy.readable.extend(folders.into_iter().map(Path::to_owned));
        sandbox
    }
}
