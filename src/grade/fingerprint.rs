//! What a grade depends on, in a form that shows whether any of it has changed.

use sha2::{Digest, Sha256};

use crate::program::Listing;
use crate::program::file_kinds::{is_code, is_document, is_other_archive};
use crate::program::files::{self, FileEntry, FileSet, Kind};

/// The limits are above those of grading, so a change to a file that is too large shows as well.
const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_TOTAL_BYTES: u64 = 256 << 20;
const MAX_FILE_BYTES_IN_0_5: u64 = 2 << 20;

pub struct Fingerprint {
    pub upload: UploadDigest,
    /// This is a digest of the versions and the flags. The index records the hidden suite.
    pub setup: String,
}

/// A digest of the names and bytes of a submission's files.
pub struct UploadDigest {
    pub current: String,
    /// What version 0.5.0 has stored for the same files. It leaves out all that can't be opened.
    pub of_0_5: String,
}

impl UploadDigest {
    /// A zip that can be opened counts by the files in it, since its own bytes change with each download.
    pub fn of(Listing { files, unopened, .. }: &Listing) -> Self {
        let mut code_first: Vec<_> = files.iter().collect();
        code_first.sort_by_cached_key(|file| !is_code(file));
        let has_deep_zip = files.iter().any(FileEntry::is_zip);
        let archives = files.iter().filter(|file| is_other_archive(file)).count();
        let closed = unopened.len() + usize::from(has_deep_zip) + archives;
        let of_0_5 = digest(&format!("{closed}\n{}", lines(&code_first, MAX_FILE_BYTES_IN_0_5)));
        Self { current: of_files(files.iter().chain(unopened)), of_0_5 }
    }

    /// For a submission that can't be listed, such as one with too many files.
    pub fn of_unlisted(content: &FileSet) -> Self {
        // A folder that can't be read is a fault of the machine, which changes no row.
        let in_folders =
            content.folders.iter().flat_map(|folder| files::in_folder(folder, |_| false));
        let entries: Vec<_> = in_folders.flatten().collect();
        Self { current: of_files(content.entries.iter().chain(&entries)), of_0_5: digest("") }
    }
}

fn of_files<'a>(files: impl Iterator<Item = &'a FileEntry>) -> String {
    let mut files: Vec<_> = files.collect();
    files.sort_by_cached_key(|file| (!is_code(file), is_document(file), &file.path));
    digest(&lines(&files, MAX_FILE_BYTES))
}

/// A line for each file, with the digests of its bytes and of its path.
fn lines(files: &[&FileEntry], max_file_bytes: u64) -> String {
    let (mut lines, mut read_bytes) = (String::new(), 0);
    for file in files {
        let mut bytes = Sha256::new();
        if file.kind == Kind::File && read_bytes < MAX_TOTAL_BYTES {
            // A file that can't be read is reported later, if grading needs it.
            read_bytes += file.copy_start(max_file_bytes, &mut bytes).unwrap_or(0);
        }
        lines += &format!("{:x} {}\n", bytes.finalize(), digest(&file.shown_path()));
    }
    lines
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
