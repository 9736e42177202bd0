//! Lists a submission's files, with those in its zips, and without what tools have installed or built.

use std::collections::HashSet;

use super::doubts::{Doubt, Doubts};
use super::file_kinds::{could_be_code, is_jar, language_of, reads_like_a_program};
use super::files::{self, FileEntry, FileSet, Kind, ZipEncoding};
use super::includes::included_by;
use super::installed::{Environments, is_installed_folder};
use crate::grader::fault::{Fault, require};
use crate::grader::names;

const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 50;
const MAX_ZIP_DEPTH: usize = 3;

#[derive(Default)]
pub struct Listing {
    /// The files are in the order of their paths. A zip is among them only if it is nested too deep.
    pub files: Vec<FileEntry>,
    /// The zips that are damaged, or past a limit.
    pub unopened: Vec<FileEntry>,
    pub(super) doubts: Doubts,
    keeps_installed_files: bool,
    /// The two counts include what is in the zips.
    entries: usize,
    zip_bytes: u64,
}

impl Listing {
    pub fn of(content: &FileSet) -> Result<Self, Fault> {
        let listing = Self::default().with(content)?;
        if listing.sources() > 0 {
            return Ok(listing);
        }
        // Among installed files, only a lone source can be the student's.
        let wider = Self { keeps_installed_files: true, ..Self::default() }.with(content);
        Ok(wider.ok().filter(|wider| wider.sources() == 1).unwrap_or(listing))
    }

    /// The paths of the files that could be code, whether or not it can be built here.
    pub fn paths_of_code(&self) -> HashSet<&[Vec<u8>]> {
        let left_out: HashSet<_> = self.doubts.iter().filter_map(Doubt::path).collect();
        let (mut code, others): (Vec<_>, _) = (self.files.iter().chain(&self.unopened))
            .partition(|file| left_out.contains(&*file.shown_path()) || could_be_code(file));
        code.extend(included_by(&code, others));
        code.into_iter().map(|file| &file.path[..]).collect()
    }

    fn with(mut self, content: &FileSet) -> Result<Self, Fault> {
        self.add(content.entries.clone())?;
        for top in &content.folders {
            let is_skipped = |name: &[u8]| is_installed_folder(name) && !self.keeps_installed_files;
            let entries = files::in_folder(top, is_skipped).map_err(Fault::of_files)?;
            require(entries.len() <= files::MAX_LISTED, too_many)?;
            self.add(entries)?;
        }
        for _ in 0..MAX_ZIP_DEPTH {
            let zips: Vec<_> = self.files.extract_if(.., |file| file.is_zip()).collect();
            let is_the_submission = zips.len() == 1 && self.sources() == 0;
            for zip in zips {
                if let Err(fault) = self.add_zip(&zip, content.zip_encoding, is_the_submission) {
                    self.doubts.insert(Doubt::about_unopened(&zip, fault)?);
                    self.unopened.push(zip);
                }
            }
        }
        for zip in self.files.iter().filter(|file| file.is_zip()) {
            let reason =
                format!("`{}` is nested more than {MAX_ZIP_DEPTH} deep in zips", zip.shown_path());
            self.doubts.insert(Doubt::unusable(zip, reason));
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut jar_bytes = 0;
        for jar in self.files.iter().filter(|file| is_jar(file)) {
            self.doubts.extend(Doubt::about_jar(jar, &mut jar_bytes)?);
        }
        Ok(self)
    }

    /// A zip among other sources becomes a folder of its own name.
    fn add_zip(
        &mut self,
        zip: &FileEntry,
        encoding: ZipEncoding,
        is_the_submission: bool,
    ) -> Result<(), Fault> {
        let mut entries = zip.open_zip(encoding, &mut self.zip_bytes)?;
        if is_the_submission {
            // The zip's entries take its place.
            self.entries -= 1;
        } else {
            entries.iter_mut().for_each(|entry| entry.path = [&zip.path[..], &entry.path].concat());
        }
        self.add(entries)
    }

    fn add(&mut self, mut entries: Vec<FileEntry>) -> Result<(), Fault> {
        let is_too_deep = entries.iter().any(|entry| entry.folders().len() > MAX_FOLDER_DEPTH);
        require(!is_too_deep, || {
            format!("its folders are nested more than {MAX_FOLDER_DEPTH} deep")
        })?;
        let room = MAX_ENTRIES - self.entries;
        if !self.keeps_installed_files {
            let environments = Environments::among(&entries);
            entries.retain(|entry| !environments.is_installed(entry));
            if entries.len() > room && entries.iter().any(|entry| environments.is_in_one(entry)) {
                entries.retain(|entry| !environments.is_in_one(entry));
                self.doubts.insert(Doubt::LargeEnvironment);
            }
        }
        require(entries.len() <= room, too_many)?;
        self.entries += entries.len();

        // A hidden file holds settings, unless its text shows otherwise.
        let is_the_students = |entry: &FileEntry| {
            !names::is_hidden(entry.name().as_bytes()) || reads_like_a_program(entry)
        };
        entries.retain(|entry| entry.kind != Kind::Folder && is_the_students(entry));
        self.files.extend(entries);
        Ok(())
    }

    fn sources(&self) -> usize {
        self.files.iter().filter_map(language_of).count()
    }
}

fn too_many() -> String {
    format!("it has more than {MAX_ENTRIES} files and folders")
}
