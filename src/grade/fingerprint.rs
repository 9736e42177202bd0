//! What a grade depends on, in a form that shows whether any of it has changed.

use sha2::{Digest, Sha256};

use super::older_digests;
use crate::program::file_kinds::{is_code, is_document};
use crate::program::files::{self, FileEntry, FileSet, Kind};
use crate::program::{Listing, MAX_READ_BYTES};

/// The limits are above those of grading, so a change to a file that is too large shows as well.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
pub const MAX_TOTAL_BYTES: u64 = 256 << 20;
/// This tells a digest of format 4 from the older ones.
const PREFIX: &str = "4:";

pub struct Fingerprint {
    pub upload: UploadDigest,
    /// This is a digest of the versions and the flags. The index records the hidden suite.
    pub setup: String,
}

/// A digest of the names and bytes of a submission's files. It covers all that a build can be given.
pub struct UploadDigest {
    pub current: String,
    /// The index has a digest from an older version, and that is of these same files.
    pub fits_older_digest: bool,
}

impl UploadDigest {
    /// A zip that can be opened counts by the files in it, since its own bytes change with each download.
    pub fn of(listing: &Listing, older: Option<&str>) -> Self {
        let files = in_order(listing.files.iter().chain(&listing.unopened));
        let fits_older_digest = older.is_some_and(|older| {
            older == older_digests::of_0_6(&files) || older == older_digests::of_0_5(listing)
        });
        Self { current: of_files(&files, MAX_READ_BYTES), fits_older_digest }
    }

    /// For a submission that can't be listed, such as one with too many files. None of it is built.
    pub fn of_unlisted(content: &FileSet, older: Option<&str>) -> Self {
        // A folder that can't be read is a fault of the machine, which changes no row.
        let in_folders =
            content.folders.iter().flat_map(|folder| files::in_folder(folder, |_| false));
        let entries: Vec<_> = in_folders.flatten().collect();
        let files = in_order(content.entries.iter().chain(&entries));
        let fits_older_digest = older.is_some_and(|older| {
            older == older_digests::of_0_6(&files) || older == older_digests::of_unlisted_in_0_5()
        });
        Self { current: of_files(&files, 0), fits_older_digest }
    }

    pub fn is_from_an_older_version(stored: &str) -> bool {
        !stored.starts_with(PREFIX)
    }
}

fn in_order<'a>(files: impl Iterator<Item = &'a FileEntry>) -> Vec<&'a FileEntry> {
    let mut files: Vec<_> = files.collect();
    files.sort_by_cached_key(|file| (!is_code(file), is_document(file), &file.path));
    files
}

/// The first `min_file_bytes` of every file count, however large the files are together.
fn of_files(files: &[&FileEntry], min_file_bytes: u64) -> String {
    let (mut lines, mut read_bytes) = (String::new(), 0);
    for file in files {
        let max_bytes = if read_bytes < MAX_TOTAL_BYTES { MAX_FILE_BYTES } else { min_file_bytes };
        let mut bytes = Sha256::new();
        let copied = (file.kind == Kind::File).then(|| file.copy_start(max_bytes, &mut bytes));
        // A program can tell a link or a damaged file from an empty one, since those are not copied.
        let content = match copied {
            Some(Ok(count)) => {
                read_bytes += count;
                format!("{:x}", bytes.finalize())
            }
            Some(Err(_)) => format!("damaged {:x}", bytes.finalize()),
            None => "no file".to_owned(),
        };
        lines += &format!("{content} {}\n", digest(&file.shown_path()));
    }
    format!("{PREFIX}{}", digest(&lines))
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
