//! Lists a submission's files, with those in its zips, and without what tools have installed or built.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};

use super::files::{self, FileEntry, FileSet, Kind, ZipEncoding};
use crate::names::{self, extension};
use crate::toolchain::{LANGUAGES, Language};

const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 50;
const MAX_ZIP_DEPTH: usize = 3;

const HEADERS: [&str; 4] = ["h", "hh", "hpp", "hxx"];
const OTHER_ARCHIVES: [&str; 10] =
    ["7z", "alz", "bz2", "egg", "gz", "rar", "tar", "tgz", "xz", "zst"];
/// Eclipse adds these to a project, and they hold no code.
const JAVA_DECLARATIONS: [&str; 2] = ["module-info.java", "package-info.java"];
const INSTALLED_FOLDERS: [&str; 4] = ["CMakeFiles", "__pycache__", "node_modules", "site-packages"];
/// A folder that has one of these is a Python environment. Students save programs at its top too.
const ENVIRONMENT_MARKS: [&str; 4] =
    ["pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate.bat"];
const ENVIRONMENT_FOLDERS: [&str; 6] = ["bin", "include", "lib", "lib64", "scripts", "share"];

/// The reasons why a right program may not have been tried.
#[derive(Clone, Default)]
pub struct Doubts(pub BTreeSet<String>);

impl Doubts {
    pub fn add(&mut self, reason: String) {
        self.0.insert(reason);
    }

    /// Keeps a fault of the submission as a doubt, and passes on one of the machine.
    pub fn check<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        let result = files::separate_faults(result)?;
        Ok(result.map_err(|error| self.add(format!("{error:#}"))).ok())
    }
}

#[derive(Default)]
pub struct Listing {
    /// The files are in the order of their paths.
    pub files: Vec<FileEntry>,
    pub doubts: Doubts,
    keeps_installed_files: bool,
    /// The two counts include what is in the zips.
    entries: usize,
    zip_bytes: u64,
}

impl Listing {
    pub fn of(content: &FileSet) -> Result<Self> {
        let listing = Self::default().with(content)?;
        if listing.sources() > 0 {
            return Ok(listing);
        }
        // Among installed files, only a lone source can be the student's.
        let wider = Self { keeps_installed_files: true, ..Self::default() }.with(content);
        Ok(wider.ok().filter(|wider| wider.sources() == 1).unwrap_or(listing))
    }

    fn with(mut self, content: &FileSet) -> Result<Self> {
        self.add(content.entries.clone())?;
        for top in &content.folders {
            let entries = files::in_folder(top, MAX_ENTRIES + 1, |folder| {
                let name = names::readable(folder.file_name().unwrap_or_default().as_bytes());
                let has_mark =
                    |parent: &Path| ENVIRONMENT_MARKS.iter().any(|mark| parent.join(mark).exists());
                self.skips(&name, || folder.parent().is_some_and(has_mark))
            })?;
            self.add(entries)?;
        }
        for _ in 0..MAX_ZIP_DEPTH {
            let zips: Vec<_> = self.files.extract_if(.., |file| file.is_zip()).collect();
            let is_the_submission = zips.len() == 1 && self.sources() == 0;
            for zip in zips {
                let added = self.add_zip(&zip, content.zip_encoding, is_the_submission);
                self.doubts.check(added)?;
            }
        }
        for file in self.files.iter().filter(|file| file.kind == Kind::File) {
            if file.is_zip() {
                self.doubts.add(format!("its zips are nested more than {MAX_ZIP_DEPTH} deep"));
            } else if OTHER_ARCHIVES.contains(&extension(&file.name()).as_str()) {
                self.doubts
                    .add(format!("`{}` can't be opened, as it is no zip", file.shown_path()));
            }
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(self)
    }

    /// A zip among other sources becomes a folder of its own name.
    fn add_zip(
        &mut self,
        zip: &FileEntry,
        encoding: ZipEncoding,
        is_the_submission: bool,
    ) -> Result<()> {
        let mut entries = zip.open_zip(encoding, &mut self.zip_bytes)?;
        if !is_the_submission {
            entries.iter_mut().for_each(|entry| entry.path = [&zip.path[..], &entry.path].concat());
        }
        self.add(entries)
    }

    fn add(&mut self, mut entries: Vec<FileEntry>) -> Result<()> {
        let is_too_deep = entries.iter().any(|entry| entry.folders().len() > MAX_FOLDER_DEPTH);
        ensure!(!is_too_deep, "its folders are nested more than {MAX_FOLDER_DEPTH} deep");
        let environments: HashSet<_> = entries.iter().filter_map(environment_marked_by).collect();
        entries.retain(|entry| {
            let mut folders = entry.folders().iter().enumerate();
            !folders.any(|(depth, name)| {
                self.skips(&String::from_utf8_lossy(name), || {
                    environments.contains(&entry.path[..depth])
                })
            })
        });
        ensure!(
            self.entries + entries.len() <= MAX_ENTRIES,
            "it has more than {MAX_ENTRIES} files and folders"
        );
        self.entries += entries.len();
        self.files.extend(entries.into_iter().filter(|entry| entry.kind != Kind::Folder));
        Ok(())
    }

    fn skips(&self, folder: &str, is_in_environment: impl Fn() -> bool) -> bool {
        let is_installed = INSTALLED_FOLDERS.contains(&folder)
            || folder.starts_with("cmake-build-")
            || ENVIRONMENT_FOLDERS.contains(&&*folder.to_lowercase()) && is_in_environment();
        is_installed && !self.keeps_installed_files
    }

    fn sources(&self) -> usize {
        self.files.iter().filter_map(language_of).count()
    }
}

pub fn language_of(entry: &FileEntry) -> Option<&'static Language> {
    let name = entry.name();
    let may_hold_code = entry.kind == Kind::File && !JAVA_DECLARATIONS.contains(&name.as_str());
    Language::of_file(&name).filter(|_| may_hold_code)
}

/// Whether it is a source or a header.
pub fn is_code(entry: &FileEntry) -> bool {
    language_of(entry).is_some() || HEADERS.contains(&extension(&entry.name()).as_str())
}

/// The folder that holds a mark, if `entry` is one or lies in one.
fn environment_marked_by(entry: &FileEntry) -> Option<Vec<Vec<u8>>> {
    let starts_with_mark = |path: &[Vec<u8>]| {
        let is_at_start = |mark: &&str| {
            mark.split('/')
                .enumerate()
                .all(|(at, name)| path.get(at).is_some_and(|found| found == name.as_bytes()))
        };
        ENVIRONMENT_MARKS.iter().any(is_at_start)
    };
    let depth = (0..entry.path.len()).rfind(|&depth| starts_with_mark(&entry.path[depth..]))?;
    Some(entry.path[..depth].to_vec())
}

pub fn explain_no_source(files: &[FileEntry], doubts: &Doubts) -> String {
    if let Some(doubt) = doubts.0.first() {
        return doubt.clone();
    }
    if let Some(link) = files.iter().find(|file| file.kind == Kind::Link) {
        let link = link.shown_path();
        return format!("it has no source file: `{link}` is a link, and links are not followed");
    }
    let found = match files {
        [] => String::new(),
        _ => format!(", only {}", names::list(files.iter().map(FileEntry::shown_path))),
    };
    let extensions: Vec<_> =
        LANGUAGES.iter().flat_map(|language| language.extensions).copied().collect();
    format!("it has no source file{found}; submit one that ends in .{}", extensions.join(", ."))
}
