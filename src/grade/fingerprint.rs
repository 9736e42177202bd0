//! What a grade depends on, in a form that shows whether any of it has changed.

use sha2::{Digest, Sha256};

use crate::program::files::Kind;
use crate::program::{Listing, is_code};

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
pub fn of_upload(Listing { files, doubts, .. }: &Listing) -> String {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_cached_key(|file| !is_code(file));
    // The doubts are only counted, since their wording may change and the digest has to outlast a version.
    let (mut lines, mut read_bytes) = (format!("{}\n", doubts.0.len()), 0);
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
