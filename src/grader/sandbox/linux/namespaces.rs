//! Covers paths in a mount namespace, and lets a process enter one.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::mount::{
    MountFlags, MountPropagationFlags, mount, mount_bind, mount_bind_recursive, mount_change,
};
use rustix::process::{getegid, geteuid};
use rustix::thread::{UnshareFlags, move_into_link_name_space};

/// Makes the `covered` paths empty for this process, but for the `kept` entries in them. A folder has to
/// come before the paths in it. Returns the names that `/proc` has for the new namespaces, in the order
/// in which a process has to enter them.
pub fn cover(covered: &[PathBuf], kept: &[PathBuf]) -> io::Result<&'static [&'static str]> {
    let namespaces = make_namespaces()?;
    // Otherwise the mounts could spread to the user's own namespace.
    mount_change("/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)?;

    for path in covered {
        if path.is_dir() {
            cover_folder(path, kept.iter().filter(|entry| entry.parent() == Some(path)))?;
        } else if path.exists() {
            mount_bind("/dev/null", path)?;
        }
    }
    Ok(namespaces)
}

fn cover_folder<'a>(folder: &Path, kept: impl Iterator<Item = &'a PathBuf>) -> io::Result<()> {
    let mut originals = Vec::new();
    for path in kept {
        originals.push((path, File::from(rustix::fs::open(path, OFlags::PATH, Mode::empty())?)));
    }
    mount("tmpfs", folder, "tmpfs", MountFlags::empty(), None)?;
    originals.iter().try_for_each(|(path, original)| put_back(path, original))
}

fn make_namespaces() -> io::Result<&'static [&'static str]> {
    #[expect(deprecated, reason = "it is unsound only with flags that are not used here")]
    let unshare = rustix::thread::unshare;
    if unshare(UnshareFlags::NEWNS).is_ok() {
        return Ok(&["mnt"]);
    }
    // A process without privileges can mount only in a user namespace, where it keeps its own ids.
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    Ok(&["user", "mnt"])
}

fn put_back(path: &Path, original: &File) -> io::Result<()> {
    if original.metadata()?.is_dir() {
        fs::create_dir(path)?;
    } else {
        File::create_new(path)?;
    }
    Ok(mount_bind_recursive(format!("/proc/self/fd/{}", original.as_raw_fd()), path)?)
}

pub fn enter(namespaces: &[PathBuf]) -> io::Result<()> {
    // In a user namespace this process may no longer open the judge's descriptors.
    let files = namespaces.iter().map(File::open).collect::<io::Result<Vec<_>>>()?;
    // Entering a mount namespace changes the working folder.
    let working_folder = std::env::current_dir()?;
    for file in files {
        move_into_link_name_space(file.as_fd(), None)?;
    }
    std::env::set_current_dir(working_folder)
}
