//! Files that a process keeps after it has unlinked them. They take room, but no folder lists them.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::process_table::ProcessInfo;

/// `/proc` adds this mark to the path of an unlinked file.
const MARK: &str = " (deleted)";

/// Returns the sizes of the unlinked files from `folder`. The size of one that is only mapped is unknown.
pub fn sizes(processes: &[ProcessInfo], folder: &Path) -> Vec<Option<u64>> {
    let folder = folder.to_string_lossy();
    let is_unlinked = |path: &str| path.contains(&*folder) && path.ends_with(MARK);
    let mut by_inode = BTreeMap::new();
    for process in processes {
        let maps = fs::read(format!("{}/maps", process.folder)).unwrap_or_default();
        for map in String::from_utf8_lossy(&maps).lines().filter(|map| is_unlinked(map)) {
            if let Some(Ok(inode)) = map.split(' ').nth(4).map(str::parse::<u64>) {
                by_inode.entry(inode).or_insert(None);
            }
        }
        let descriptors = fs::read_dir(format!("{}/fd", process.folder));
        for link in descriptors.into_iter().flatten().flatten().map(|entry| entry.path()) {
            if link.read_link().is_ok_and(|path| is_unlinked(&path.to_string_lossy()))
                && let Ok(file) = link.metadata()
            {
                by_inode.insert(file.ino(), Some(file.len()));
            }
        }
    }
    by_inode.into_values().collect()
}
