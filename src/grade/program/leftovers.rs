//! What editors and build tools leave around a program, and the tests beside it.

use super::paths;

/// A folder with one of these at its top is a Python environment, or a build folder of CMake.
pub const MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CMakeCache.txt"];
const INSTALLED_FOLDERS: [&str; 3] = ["CMakeFiles", "node_modules", "site-packages"];
const FOLDERS_OF_AN_ENVIRONMENT: [&str; 6] = ["bin", "include", "lib", "lib64", "scripts", "share"];

const SIDE_FOLDERS: [&str; 11] = [
    "__tests__",
    "build",
    "coverage",
    "dist",
    "doc",
    "docs",
    "htmlcov",
    "out",
    "target",
    "test",
    "tests",
];
const SIDE_STEMS: [&str; 5] =
    ["__init__", "conftest", "grade_over_http", "setup", "tempCodeRunnerFile"];
const SIDE_ENDINGS: [&str; 6] = ["_test", ".config", ".spec", ".test", "Test", "Tests"];

/// Which folders are not searched. The later ones are for a student who has put the program there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    ToolFolders,
    InstalledFiles,
    Nothing,
}

impl Skip {
    pub fn covers(self, folder: &str, is_marked: bool, is_parent_marked: bool) -> bool {
        let is_installed = INSTALLED_FOLDERS.contains(&folder)
            || is_parent_marked && FOLDERS_OF_AN_ENVIRONMENT.contains(&&*folder.to_lowercase());
        match self {
            Self::ToolFolders => is_installed || is_marked || folder.starts_with("cmake-build-"),
            Self::InstalledFiles => is_installed,
            Self::Nothing => false,
        }
    }
}

/// How unlikely a source is to be the program. The least unlikely ones are chosen from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub has_side_name: bool,
    side_folders: usize,
}

impl Rank {
    /// `test.py` is a usual name for a solution too, so it is a test only if it uses another source.
    pub fn of(path: &str, uses_another: bool) -> Self {
        let stem = paths::stem(path);
        let has_side_name = SIDE_STEMS.contains(&stem)
            || stem.starts_with("test_")
            || SIDE_ENDINGS.iter().any(|end| stem.ends_with(end) && stem != *end)
            || uses_another && ["test", "tests"].contains(&stem);
        let is_side_folder = |name: &&str| SIDE_FOLDERS.contains(&&*name.to_lowercase());
        Self {
            has_side_name,
            side_folders: paths::folder(path).split('/').filter(is_side_folder).count(),
        }
    }
}
