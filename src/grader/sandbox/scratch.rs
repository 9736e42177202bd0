//! The one folder in which a confined program can write.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Role, Sandbox, launcher};

const MAX_ENTRIES: usize = 1_000;

/// A scratch folder is new for each run, and is removed when dropped.
pub struct Scratch {
    sandbox: Sandbox,
    folder: TempDir,
}

impl Scratch {
    pub fn new(sandbox: &Sandbox) -> io::Result<Self> {
        let folder = TempDir::new_in(&sandbox.root)?;
        if sandbox.has_link_to_stdin {
            fs::create_dir(folder.path().join("dev"))?;
            symlink("/dev/stdin", folder.path().join("dev/stdin"))?;
        }
        Ok(Self { sandbox: sandbox.clone(), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A command that runs `program` here, confined, and with none of the judge's environment.
    pub fn command(&self, program: &OsStr) -> Command {
        let mut command = match &self.sandbox.launcher {
            Some(launcher) => {
                let mut command = launcher::command(launcher, &self.sandbox.policy);
                command.arg(program);
                command
            }
            None => Command::new(program),
        };
        command.current_dir(self.path()).env_clear();
        command.env("HOME", self.path()).env("TMPDIR", self.path()).env("LC_ALL", "C.UTF-8");
        // Or NumPy starts a thread for each core, and their stacks pass the kernel's limit on memory.
        command.env("OMP_NUM_THREADS", "1");
        command.envs(self.sandbox.variables.clone());
        if self.sandbox.policy.role == Role::Compiler {
            // gcc looks there for the assembler and the linker.
            command.env("PATH", &self.sandbox.search_path);
        }
        command
    }

    pub fn is_confined(&self) -> bool {
        self.sandbox.launcher.is_some()
    }

    /// Whether the kernel keeps the program from starting other processes.
    pub fn has_one_process(&self) -> bool {
        self.is_confined() && self.sandbox.policy.role == Role::Solution
    }

    /// The kernel bounds each file, but not the folder, so this has to be asked while the program runs.
    /// `unlinked` has the sizes of its unlinked files. One of unknown size counts as the largest.
    pub fn is_over_limit(&self, unlinked: &[Option<u64>]) -> bool {
        let max_bytes = self.sandbox.policy.role.scratch_bytes();
        let entries = WalkDir::new(self.path()).min_depth(1).into_iter().flatten();
        let listed = entries.map(|entry| entry.metadata().map_or(0, |metadata| metadata.len()));
        let unlinked = unlinked.iter().map(|size| size.unwrap_or(max_bytes));
        let sizes: Vec<_> = listed.chain(unlinked).take(MAX_ENTRIES + 1).collect();
        let bytes = sizes.iter().copied().fold(0, u64::saturating_add);
        sizes.len() > MAX_ENTRIES || bytes > max_bytes
    }
}
