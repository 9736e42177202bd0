//! The part of the judge's environment that can be passed on to a tool.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The `PATH`, without the folders in which a file of `untrusted` could be found.
pub fn search_path(untrusted: &Path) -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_safe = |folder: &Path| folder.is_absolute() && !lies_in(folder, untrusted);
    env::join_paths(env::split_paths(&path).filter(|folder| is_safe(folder))).unwrap_or_default()
}

/// The variables that name no path in `untrusted`, as `PYTHONPATH` or `CLASSPATH` could.
pub fn variables(untrusted: &Path) -> Vec<(OsString, OsString)> {
    let is_safe = |value: &OsStr| !env::split_paths(value).any(|path| lies_in(&path, untrusted));
    env::vars_os().filter(|(_, value)| is_safe(value)).collect()
}

/// A tool is asked from the root folder, so a relative path starts there.
fn lies_in(path: &Path, folder: &Path) -> bool {
    Path::new("/").join(path).canonicalize().is_ok_and(|path| path.starts_with(folder))
}
