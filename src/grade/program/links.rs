//! Follows the references between a submission's files.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::file::SourceFile;
use super::leftovers::Rank;
use super::paths;
use super::references::{Base, Reference};
use crate::grade::names::without_copy_number;
use crate::grade::toolchain::Syntax;

pub const MAX_PLACES: usize = 300;
/// In bytes of paths compared and copied. A real project stays far below it, and a made-up one
/// could take hours.
const MAX_COST: usize = 20_000_000;

/// Which file lies at each path when the program is built. A file has a further path wherever a
/// source seeks it under another name or in another folder.
pub type Places = BTreeMap<String, usize>;

pub struct Links<'a> {
    files: &'a [SourceFile],
    /// For each file, the references that some other file may satisfy, with those files.
    leads: Vec<Vec<(&'a Reference, Vec<usize>)>>,
    cost: Cell<usize>,
}

impl<'a> Links<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, file) in files.iter().enumerate() {
            for name in
                file.java.outer_classes.iter().cloned().chain([paths::loose_name(&file.path)])
            {
                by_name.entry(name).or_default().push(index);
            }
        }
        let leads_of = |(index, file): (usize, &'a SourceFile)| {
            let lead = |reference: &'a Reference| {
                let found = match reference {
                    Reference::Path(_, path) => by_name.get(&paths::loose_name(path))?,
                    Reference::Class(name) => by_name.get(name)?,
                };
                Some((reference, found.iter().copied().filter(|&other| other != index).collect()))
            };
            file.references.iter().filter_map(lead).take(MAX_PLACES).collect()
        };
        let leads = files.iter().enumerate().map(leads_of).collect();
        Self { files, leads, cost: Cell::new(0) }
    }

    /// `roots`, and all that they use. The first is the main file. It stops a little past `MAX_PLACES`.
    pub fn follow(&self, roots: &[usize]) -> Places {
        let main_folder = paths::folder(&self.files[roots[0]].path);
        let mut places = Places::new();
        let mut pending: Vec<_> = roots.iter().map(|&root| self.own_place(root)).collect();
        while let Some((place, index)) = pending.pop().filter(|_| places.len() <= MAX_PLACES) {
            if places.contains_key(&place) {
                continue;
            }
            for (reference, found) in &self.leads[index] {
                if self.cost.get() > MAX_COST {
                    break;
                }
                let next = match reference {
                    Reference::Class(name) => {
                        self.file_of_class(name, index, found).map(|file| self.own_place(file))
                    }
                    Reference::Path(base, path) => {
                        let folder = match base {
                            Base::OwnFolder => paths::folder(&place),
                            Base::FolderOfMainFile => main_folder,
                            Base::Top => "",
                        };
                        paths::join(folder, path).and_then(|sought| {
                            let file = self.file_at(&sought, path, index, found)?;
                            Some((sought, file))
                        })
                    }
                };
                let compared = found.len() * self.files[index].path.len();
                let copied = next.as_ref().map_or(0, |(place, _)| place.len());
                self.cost.update(|cost| cost + compared + copied);
                pending.extend(next);
            }
            places.insert(place, index);
        }
        places
    }

    /// Fails if references have been left out.
    pub fn check_cost(&self) -> Result<()> {
        ensure!(self.cost.get() <= MAX_COST, "its files refer to each other too often");
        Ok(())
    }

    pub fn used_by(&self, index: usize) -> BTreeSet<usize> {
        self.follow(&[index]).into_values().filter(|&other| other != index).collect()
    }

    /// Whether it seeks another of the files by a path that starts at its own folder.
    pub fn has_relative_reference(&self, index: usize) -> bool {
        self.leads[index].iter().any(|(reference, found)| {
            matches!(reference, Reference::Path(Base::OwnFolder, _)) && !found.is_empty()
        })
    }

    fn own_place(&self, index: usize) -> (String, usize) {
        (self.files[index].tool_path(), index)
    }

    fn file_of_class(&self, class: &str, user: usize, found: &[usize]) -> Option<usize> {
        found.iter().copied().max_by_key(|&index| {
            let path = &self.files[index].path;
            let rank = Reverse(Rank::of(path, false));
            (paths::nearness(path, &self.files[user].path), rank, paths::stem(path) == class)
        })
    }

    /// The file that `user` means by `written`, which the tool will seek at `sought`.
    fn file_at(&self, sought: &str, written: &str, user: usize, found: &[usize]) -> Option<usize> {
        let SourceFile { path: user_path, syntax, .. } = &self.files[user];
        let is_meant = |&index: &usize| {
            let path = &self.files[index].path;
            // An IDE may add any folder to a compiler's path, but only the project's top to a script's.
            let is_in_reach = *syntax == Syntax::C
                || paths::folder(path) == paths::folder(sought)
                || paths::ancestors(user_path).any(|top| {
                    paths::join(top, paths::folder(written)).as_deref() == Some(paths::folder(path))
                });
            // Python tells `Queue.py` from its own `queue`, even on Windows.
            let is_named = *syntax != Syntax::Python
                || without_copy_number(paths::name(path)) == paths::name(written);
            is_in_reach && is_named
        };
        found.iter().copied().filter(is_meant).max_by_key(|&index| {
            let path = &self.files[index].path;
            (
                path == sought,
                paths::name(path) == paths::name(written),
                paths::nearness(path, sought),
            )
        })
    }
}
