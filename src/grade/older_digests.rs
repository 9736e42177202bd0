//! The digests of an upload that are in an index of format 3. They must stay as they were released.

use sha2::{Digest, Sha256};

use super::fingerprint::{MAX_FILE_BYTES, MAX_TOTAL_BYTES, digest};
use crate::program::Listing;
use crate::program::file_kinds::{is_code, is_other_archive};
use crate::program::files::{FileEntry, Kind};

const MAX_FILE_BYTES_IN_0_5: u64 = 2 << 20;

pub fn of_0_6(files: &[&FileEntry]) -> String {
    digest(&lines(files, MAX_FILE_BYTES))
}

/// It only counts the archives that can't be opened.
pub fn of_0_5(Listing { files, unopened, .. }: &Listing) -> String {
    let mut code_first: Vec<_> = files.iter().collect();
    code_first.sort_by_cached_key(|file| !is_code(file));
    let has_deep_zip = files.iter().any(FileEntry::is_zip);
    let archives = files.iter().filter(|file| is_other_archive(file)).count();
    let closed = unopened.len() + usize::from(has_deep_zip) + archives;
    digest(&format!("{closed}\n{}", lines(&code_first, MAX_FILE_BYTES_IN_0_5)))
}

pub fn of_unlisted_in_0_5() -> String {
    digest("")
}

/// A line for each file, with the digests of its bytes and of its path.
fn lines(files: &[&FileEntry], max_file_bytes: u64) -> String {
    let (mut lines, mut read_bytes) = (String::new(), 0);
    for file in files {
        let mut bytes = Sha256::new();
        if file.kind == Kind::File && read_bytes < MAX_TOTAL_BYTES {
            read_bytes += file.copy_start(max_file_bytes, &mut bytes).unwrap_or(0);
        }
        lines += &format!("{:x} {}\n", bytes.finalize(), digest(&file.shown_path()));
    }
    lines
}
