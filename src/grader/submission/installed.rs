//! Tells what tools have installed or built from the student's own files.

use std::collections::HashMap;

use super::file_kinds::is_named_as_code;
use super::files::FileEntry;

const INSTALLED_FOLDERS: [&str; 4] = ["CMakeFiles", "__pycache__", "node_modules", "site-packages"];
const CONDA_MARK: &str = "conda-meta";
/// A folder that has one of these is a Python environment. Students save programs in it too.
const ENVIRONMENT_MARKS: [&str; 4] =
    ["pyvenv.cfg", CONDA_MARK, "bin/activate", "Scripts/activate.bat"];
const ENVIRONMENT_FOLDERS: [&str; 6] = ["bin", "include", "lib", "lib64", "scripts", "share"];
/// A virtual environment's own code in those folders has one of these at the start of a name.
const ENVIRONMENT_CODE: [&str; 4] = ["activate_this.", "pypy3", "python2", "python3"];

pub fn is_installed_folder(name: &[u8]) -> bool {
    INSTALLED_FOLDERS.iter().any(|folder| folder.as_bytes() == name)
        || name.starts_with(b"cmake-build-")
}

/// The paths of the Python environments among some files, each with whether it is conda's.
pub struct Environments(HashMap<Vec<Vec<u8>>, bool>);

impl Environments {
    pub fn among(entries: &[FileEntry]) -> Self {
        let mut found = HashMap::new();
        for FileEntry { path, .. } in entries {
            for depth in 0..path.len() {
                if let Some(mark) =
                    ENVIRONMENT_MARKS.iter().find(|mark| starts_with(&path[depth..], mark))
                {
                    *found.entry(path[..depth].to_vec()).or_default() |= *mark == CONDA_MARK;
                }
            }
        }
        Self(found)
    }

    pub fn is_installed(&self, entry: &FileEntry) -> bool {
        if entry.folders().iter().any(|name| is_installed_folder(name)) {
            return true;
        }
        let Some((depth, is_conda)) = self.around(entry) else { return false };
        let is_its_own_code = entry.path.get(depth + 1).is_some_and(|name| {
            ENVIRONMENT_CODE.iter().any(|start| name.starts_with(start.as_bytes()))
        });
        // conda installs a whole system, and packages put any code into `share`.
        is_conda || entry.path[depth] == b"share" || is_its_own_code || !is_named_as_code(entry)
    }

    /// Whether it lies in a folder that an environment uses, such as `lib`.
    pub fn is_in_one(&self, entry: &FileEntry) -> bool {
        self.around(entry).is_some()
    }

    /// The position of that folder in the entry's path, and whether the environment is conda's.
    fn around(&self, entry: &FileEntry) -> Option<(usize, bool)> {
        entry.folders().iter().enumerate().find_map(|(depth, name)| {
            ENVIRONMENT_FOLDERS
                .iter()
                .find(|folder| name.eq_ignore_ascii_case(folder.as_bytes()))?;
            Some((depth, *self.0.get(&entry.path[..depth])?))
        })
    }
}

fn starts_with(path: &[Vec<u8>], mark: &str) -> bool {
    let mut names = mark.split('/').enumerate();
    names.all(|(at, name)| path.get(at).is_some_and(|found| found == name.as_bytes()))
}
