//! What a grade depends on, in a form that shows whether any of it has changed.

use sha2::{Digest, Sha256};

use crate::program::Listing;
use crate::program::file_kinds::{is_code, is_other_archive};
use crate::program::files::Kind;

/// Both limits are above what grading reads.
const MAX_FILE_BYTES: u64 = 2 << 20;
const MAX_TOTAL_BYTES: u64 = 256 << 20;

pub struct Fingerprint {
    /// This is a digest of the files' names and bytes.
    pub upload: String,
    /// This is a digest of the versions and the flags. The index records the hidden suite.
    pub setup: String,
}

/// The digest of a submission's files. A zip counts by the files in it, since its own bytes change with
/// each download.
pub fn of_upload(Listing { files, unopened, .. }: &Listing) -> String {
    let has_deep_zip = files.iter().any(|file| file.is_zip());
    let archives = files.iter().filter(|file| is_other_archive(file)).count();
    let closed = unopened.len() + usize::from(has_deep_zip) + archives;
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_cached_key(|file| !is_code(file));
    let (mut lines, mut read_bytes) = (format!("{}\n", closed), 0);
    for file in files {
        let mut bytes = Sha256::new();
        if file.kind == Kind::File && read_bytes < MAX_TOTAL_BYTES {
            // A file that can't be read is reported later, if grading needs it.
            read_bytes += file.copy_start(MAX_FILE_BYTES, &mut bytes).unwrap_or(0);
        }
        lines += &format!("{:x} {}\n", bytes.finalize(), digest(&file.shown_path()));
    }
    digest(&lines)
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
