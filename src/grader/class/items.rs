//! The files and folders at one level of a class, on disk or in a zip.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::grader::fault::Fault;
use crate::grader::names;
use crate::grader::submission::files::{FileEntry, FileSet, Kind, ZipEncoding};

pub struct ClassItem {
    pub name: Vec<u8>,
    pub is_folder: bool,
    pub is_in_zip: bool,
    /// For a folder, the paths in it do not include the folder's own name.
    pub content: FileSet,
}

impl ClassItem {
    fn on_disk(
        name: &[u8],
        path: PathBuf,
        file_type: fs::FileType,
        zip_encoding: ZipEncoding,
    ) -> Self {
        let content = FileSet::on_disk(name, path, file_type, zip_encoding);
        Self { name: name.to_vec(), is_folder: file_type.is_dir(), is_in_zip: false, content }
    }

    pub fn shown_name(&self) -> String {
        names::readable(&self.name)
    }

    /// Lists what a folder or a zip holds, and leaves out any results folder.
    pub fn children(&self, results_folder: Option<&Path>) -> Result<Vec<Self>> {
        let FileSet { folders, entries, zip_encoding } = &self.content;
        match (&folders[..], &entries[..]) {
            ([folder], _) => in_folder(folder, results_folder, *zip_encoding),
            _ if self.is_folder => Ok(in_zip(entries.clone(), *zip_encoding)),
            (_, [zip]) if zip.is_zip() => {
                let entries = zip.open_zip(*zip_encoding, &mut 0).map_err(Fault::into_error)?;
                Ok(in_zip(entries, *zip_encoding))
            }
            _ => Ok(Vec::new()),
        }
    }
}

pub fn in_folder(
    folder: &Path,
    results_folder: Option<&Path>,
    zip_encoding: ZipEncoding,
) -> Result<Vec<ClassItem>> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut items = Vec::new();
    for entry in entries {
        let (name, path) = (entry.file_name(), entry.path());
        if !names::is_ignored(name.as_bytes()) && !holds_only_results(&path, results_folder) {
            items.push(ClassItem::on_disk(name.as_bytes(), path, entry.file_type()?, zip_encoding));
        }
    }
    Ok(items)
}

pub fn in_zip(entries: Vec<FileEntry>, zip_encoding: ZipEncoding) -> Vec<ClassItem> {
    let mut by_name = BTreeMap::new();
    for mut entry in entries.into_iter().filter(|entry| !names::is_ignored(&entry.path[0])) {
        let item = by_name.entry(entry.path[0].clone()).or_insert_with_key(|name| ClassItem {
            name: name.clone(),
            is_folder: false,
            is_in_zip: true,
            content: FileSet { folders: Vec::new(), entries: Vec::new(), zip_encoding },
        });
        if entry.path.len() > 1 || entry.kind == Kind::Folder {
            item.is_folder = true;
            entry.path.remove(0);
        }
        if !entry.path.is_empty() {
            item.content.entries.push(entry);
        }
    }
    by_name.into_values().collect()
}

fn is_results_folder(path: &Path) -> bool {
    [names::RESULTS_INDEX, names::RESULTS_SEED].iter().all(|name| path.join(name).is_file())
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
