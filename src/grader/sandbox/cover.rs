//! A mount namespace in which the class and the results look empty. Landlock keeps a program from
//! reading a file, but not from learning that it exists and how large it is.
//!
//! A namespace for each run would cost more than a short run does. So the hidden command
//! `cover COVERED… -- KEPT…` makes one, the judge keeps it open, and each launcher enters it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};

use anyhow::{Context, Result};

use super::system::cover;

pub const NAME: &str = "cover";

/// The namespaces last for as long as their files are open. There are none if nothing is covered.
#[derive(Default)]
pub struct Cover(Vec<File>);

impl Cover {
    /// Covers the `private` paths, but not their entries that lead to a `needed` path.
    /// Returns `None` if the system refuses.
    pub fn new(launcher: &Path, private: &[PathBuf], needed: &[PathBuf]) -> Option<Self> {
        // A student's link could lead anywhere, and no program runs without the root folder.
        let can_be_covered = |path: &&PathBuf| !path.is_symlink() && path.parent().is_some();
        let covered: BTreeSet<_> = private.iter().filter(can_be_covered).collect();

        let mut command = Command::new(launcher);
        command.arg(NAME).args(&covered).arg("--").args(entries_towards(needed, &covered));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut maker = command.spawn().ok()?;
        let namespaces = open_namespaces(&mut maker);
        // Waiting closes the command's input, which ends it.
        let _ = maker.wait();
        namespaces.map(Self)
    }

    /// Where a launcher finds the namespaces.
    pub fn paths(&self) -> Vec<PathBuf> {
        let path = |file: &File| format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()).into();
        self.0.iter().map(path).collect()
    }
}

/// The entries of the `covered` folders through which the `needed` paths lead.
fn entries_towards(needed: &[PathBuf], covered: &BTreeSet<&PathBuf>) -> BTreeSet<PathBuf> {
    let is_in_a_covered_folder =
        |path: &&Path| covered.iter().any(|folder| path.parent() == Some(folder));
    let on_the_way = needed.iter().flat_map(|path| path.ancestors());
    on_the_way
        .filter(is_in_a_covered_folder)
        .filter(|path| path.exists())
        .map(Path::to_owned)
        .collect()
}

fn open_namespaces(maker: &mut Child) -> Option<Vec<File>> {
    let names = BufReader::new(maker.stdout.take()?).lines().next()?.ok()?;
    let open = |name| File::open(format!("/proc/{}/ns/{name}", maker.id())).ok();
    names.split(' ').map(open).collect()
}

/// Makes the namespaces, prints their names, and stays in them until its input ends.
pub fn run(args: &[OsString]) -> Result<()> {
    let mut lists = args.split(|arg| arg == "--").map(|list| list.iter().map(PathBuf::from));
    let lists = lists.next().zip(lists.next());
    let (covered, kept) = lists.context("this command is for the judge's own use")?;
    println!("{}", cover(&Vec::from_iter(covered), &Vec::from_iter(kept))?.join(" "));
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(())
}
