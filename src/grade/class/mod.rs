//! Lists the submissions of a class.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::files::{self, Content, Entry};
use super::names;
use super::results::is_results_folder;

pub struct Submission {
    /// Unique in its class.
    pub name: String,
    pub(super) notes: Vec<String>,
    pub(super) content: Content,
}

impl Submission {
    /// `path` itself. It is followed if it is a link, since the user has named it.
    pub fn single(path: &Path, row_name: Option<&str>) -> Result<Self> {
        let real_path = path.canonicalize()?;
        let name = path.file_name().or(real_path.file_name()).context("it has no name")?;
        let file_type = real_path.metadata()?.file_type();
        let submission = Self::on_disk(name.as_bytes(), real_path.clone(), file_type);
        Ok(match row_name {
            Some(row_name) => Self::new(row_name.as_bytes(), submission.content),
            None => submission,
        })
    }

    /// The entries at the top of a folder or a zip, in order. The results may lie among them.
    pub fn all_in(path: &Path, results_folder: &Path) -> Result<Vec<Self>> {
        let path = path.canonicalize()?;
        let mut all = if path.is_dir() {
            Self::in_folder(&path, results_folder.canonicalize().ok().as_deref())?
        } else {
            let is_zip = path.is_file() && names::extension(&path.to_string_lossy()) == "zip";
            ensure!(is_zip, "it is no folder or zip; for one submission, add --single");
            Self::in_zip(&path)?
        };
        ensure!(!all.is_empty(), "it holds no submission");
        all.sort_by(|a, b| natord::compare(&a.name, &b.name));
        number_twins(&mut all);
        Ok(all)
    }

    fn in_folder(folder: &Path, results_folder: Option<&Path>) -> Result<Vec<Self>> {
        ensure!(results_folder != Some(folder), "--out has to be another folder");
        let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        let mut all = Vec::new();
        for entry in entries {
            let (name, path) = (entry.file_name(), entry.path());
            if !names::is_ignored(name.as_bytes()) && !holds_only_results(&path, results_folder) {
                all.push(Self::on_disk(name.as_bytes(), path, entry.file_type()?));
            }
        }
        Ok(all)
    }

    fn in_zip(zip: &Path) -> Result<Vec<Self>> {
        let mut by_name: BTreeMap<Vec<u8>, Vec<Entry>> = BTreeMap::new();
        for mut entry in files::in_zip(fs::File::open(zip)?, None)? {
            // As on disk, a path within a student's folder starts below that folder.
            let name =
                if entry.path.len() > 1 { entry.path.remove(0) } else { entry.path[0].clone() };
            by_name.entry(name).or_default().push(entry);
        }
        let all = by_name.into_iter().map(|(name, entries)| {
            Self::new(&name, Content { folders: Vec::new(), entries, zip_encoding: None })
        });
        Ok(all.collect())
    }

    fn on_disk(name: &[u8], path: PathBuf, file_type: fs::FileType) -> Self {
        let content = if file_type.is_dir() {
            Content { folders: vec![path], entries: Vec::new(), zip_encoding: None }
        } else {
            Content {
                folders: Vec::new(),
                entries: vec![Entry::on_disk(name, path, file_type)],
                zip_encoding: None,
            }
        };
        Self::new(name, content)
    }

    fn new(name: &[u8], content: Content) -> Self {
        Self {
            name: names::readable(name),
            notes: str::from_utf8(name)
                .err()
                .map(|_| "its name is not UTF-8, so bytes are shown".to_owned())
                .into_iter()
                .collect(),
            content,
        }
    }
}

/// Whether all that the folder holds is the results of this run, or of an earlier one.
fn holds_only_results(folder: &Path, results_folder: Option<&Path>) -> bool {
    let mut has_results = false;
    let is_searched = |entry: &walkdir::DirEntry| {
        let is_results = Some(entry.path()) == results_folder || is_results_folder(entry.path());
        has_results |= is_results;
        !is_results && !names::is_ignored(entry.file_name().as_bytes())
    };
    let mut rest =
        WalkDir::new(folder).follow_root_links(false).into_iter().filter_entry(is_searched);
    rest.all(|entry| entry.is_ok_and(|entry| entry.file_type().is_dir())) && has_results
}

/// Two names can differ only in how their letters are encoded.
fn number_twins(submissions: &mut [Submission]) {
    let mut taken = HashSet::new();
    for submission in submissions {
        let (name, mut number) = (submission.name.clone(), 1);
        while !taken.insert(submission.name.clone()) {
            number += 1;
            submission.name = format!("{name} ({number})");
        }
    }
}
