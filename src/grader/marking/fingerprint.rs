//! What a grade depends on, in a form that shows whether any of it has changed.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::grader::fault::Fault;
use crate::grader::names;
use crate::grader::submission::file_kinds::{is_code, is_document, is_named_as_code};
use crate::grader::submission::files::{self, FileEntry, FileSet, Kind};
use crate::grader::submission::{Listing, MAX_READ_BYTES};

/// The limits are above those of grading, so a change to a file that is too large shows as well.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
pub const MAX_TOTAL_BYTES: u64 = 256 << 20;
/// The prefixes tell a digest of an upload in format 4, and one of code, from the older digests.
const UPLOAD_PREFIX: &str = "4:";
const CODE_PREFIX: &str = "code:";

pub struct Fingerprint {
    pub digests: Digests,
    /// What older versions would have recorded for the same upload. The list is empty unless the
    /// submission's row needs it.
    pub older_digests: Vec<String>,
    /// A digest of the tools and the flags. The index records the judge's version and the hidden suite.
    pub setup: String,
}

pub struct Digests {
    /// Covers the names and bytes of all the files, since a program can read any of them.
    pub upload: String,
    /// Covers only the bytes of the files that could be code, or of all files if none could be.
    pub code: String,
}

impl Digests {
    /// A zip that can be opened counts by the files in it, since its own bytes change with each download.
    pub fn of(listing: &Listing) -> Result<Self, Fault> {
        let files = in_order(listing.files.iter().chain(&listing.unopened));
        let code = listing.paths_of_code();
        Self::of_files(&files, MAX_READ_BYTES, |file| code.contains(&file.path[..]))
    }

    /// For a submission that can't be listed, such as one with too many files. None of it is built.
    pub fn of_unlisted(entries: &[FileEntry]) -> Result<Self, Fault> {
        Self::of_files(&in_order(entries.iter()), 0, is_named_as_code)
    }

    fn of_files(
        files: &[&FileEntry],
        min_file_bytes: u64,
        could_be_code: impl Fn(&FileEntry) -> bool,
    ) -> Result<Self, Fault> {
        let mut lines = String::new();
        let (mut code, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (file, content) in files.iter().zip(contents(files, min_file_bytes)?) {
            lines += &format!("{content} {}\n", digest(&file.shown_path()));
            if could_be_code(file) {
                code.insert(content);
            } else if file.kind != Kind::Folder && !names::is_lock_file(file.name().as_bytes()) {
                others.insert(content);
            }
        }
        let counted = Vec::from_iter(if code.is_empty() { others } else { code });
        Ok(Self {
            upload: format!("{UPLOAD_PREFIX}{}", digest(&lines)),
            code: format!("{CODE_PREFIX}{}", digest(&counted.join("\n"))),
        })
    }
}

pub fn is_digest_of_code(stored: &str) -> bool {
    stored.starts_with(CODE_PREFIX)
}

/// What is known of the files of a submission that can't be listed.
pub fn unlisted_entries(content: &FileSet) -> Vec<FileEntry> {
    // A folder that can't be read is a fault of the machine, which the listing reports.
    let in_folders = content.folders.iter().flat_map(|folder| files::in_folder(folder, |_| false));
    content.entries.iter().cloned().chain(in_folders.flatten()).collect()
}

pub fn in_order<'a>(files: impl Iterator<Item = &'a FileEntry>) -> Vec<&'a FileEntry> {
    let mut files: Vec<_> = files.collect();
    files.sort_by_cached_key(|file| (!is_code(file), is_document(file), &file.path));
    files
}

/// A digest of each file. The first `min_file_bytes` of each count, however large the files are together.
fn contents(files: &[&FileEntry], min_file_bytes: u64) -> Result<Vec<String>, Fault> {
    let (mut contents, mut read_bytes) = (Vec::new(), 0);
    for file in files {
        // A program can tell a link or a damaged file from an empty one, since those are not copied.
        if file.kind != Kind::File {
            contents.push("no file".to_owned());
            continue;
        }
        let max_bytes = if read_bytes < MAX_TOTAL_BYTES { MAX_FILE_BYTES } else { min_file_bytes };
        let mut bytes = Sha256::new();
        match file.copy_start(max_bytes, &mut bytes) {
            Ok(count) => {
                read_bytes += count;
                contents.push(format!("{:x}", bytes.finalize()));
            }
            Err(fault) => {
                fault.tolerate()?;
                contents.push(format!("damaged {:x}", bytes.finalize()));
            }
        }
    }
    Ok(contents)
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
