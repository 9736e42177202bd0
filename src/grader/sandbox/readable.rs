//! Takes secrets out of a list of readable paths.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Real paths that cover all of `paths` but `secrets`, which are real paths too.
///
/// Landlock can only allow, so a folder with a secret in it is replaced by its other entries.
pub fn without(paths: &[PathBuf], secrets: &[PathBuf]) -> Vec<PathBuf> {
    let mut allowed = BTreeSet::new();
    for path in paths.iter().filter_map(|path| path.canonicalize().ok()) {
        allow(&path, secrets, &mut allowed);
    }
    allowed.into_iter().collect()
}

fn allow(path: &Path, secrets: &[PathBuf], allowed: &mut BTreeSet<PathBuf>) {
    if secrets.iter().any(|secret| secret == path) {
        return;
    }
    if !secrets.iter().any(|secret| secret.starts_with(path)) {
        allowed.insert(path.to_owned());
        return;
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        // To allow a link would allow whatever it leads to.
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            allow(&entry.path(), secrets, allowed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_with_a_secret_gives_way_to_its_other_entries_but_not_to_links() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().canonicalize().unwrap().join(name);
        for name in ["lib/class/kim", "lib/python", "include"] {
            fs::create_dir_all(path(name)).unwrap();
        }
        std::os::unix::fs::symlink(path("lib/class"), path("lib/link")).unwrap();
        let paths = ["lib", "include", "lib/link", "missing"].map(path);
        assert_eq!(without(&paths, &[path("lib/class")]), ["include", "lib/python"].map(path));
    }
}
