//! The other paths under which a file may be sought. Windows ignores letter case, and Canvas renames files
//! and flattens folders.

use std::collections::{BTreeMap, HashMap};

use super::files::FileEntry;
use super::paths;
use crate::grader::toolchain::Syntax;

const MAX_NAMES: usize = 5_000;

pub struct SecondNames {
    by_loose_name: HashMap<String, Vec<String>>,
    /// Each second name, with the file's real path.
    pub found: BTreeMap<String, String>,
}

impl SecondNames {
    pub fn among(files: &[FileEntry]) -> Self {
        let (mut by_loose_name, mut found) = (HashMap::<_, Vec<_>>::new(), BTreeMap::new());
        for path in files.iter().map(FileEntry::shown_path) {
            let first_name = paths::as_first_named(&path);
            if first_name != path {
                found.insert(first_name, path.clone());
            }
            by_loose_name.entry(paths::loose_name(&path)).or_default().push(path);
        }
        Self { by_loose_name, found }
    }

    /// Adds each quoted path that is a way to spell the name of a file.
    pub fn add_those_in(&mut self, path: &str, text: &str, syntax: Syntax) {
        let endings: &[_] = match syntax {
            Syntax::C => &[""],
            Syntax::JavaScript => &["", ".js"],
            Syntax::Java | Syntax::Python => &[],
        };
        for written in text.split(['"', '\'', '<', '>', '\n']).filter(|piece| piece.contains('.')) {
            for ending in endings {
                self.add(paths::folder(path), &format!("{written}{ending}"));
            }
        }
    }

    fn add(&mut self, folder: &str, written: &str) {
        let Some(files) = self.by_loose_name.get(&paths::loose_name(written)) else { return };
        let Some(sought) = paths::join(folder, written) else { return };
        if self.found.len() < MAX_NAMES && !self.found.contains_key(&sought) {
            let rank = |file: &&String| {
                let is_renamed = paths::name(file) != paths::name(written);
                (paths::distance(file, &sought), is_renamed)
            };
            if let Some(file) = files.iter().min_by_key(rank) {
                self.found.insert(sought, file.clone());
            }
        }
    }
}
