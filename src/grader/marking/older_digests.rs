//! The digests of an upload that are in an index of format 3 or 4. They must stay as they were released.

use sha2::{Digest, Sha256};

use super::fingerprint::{
    Digests, MAX_FILE_BYTES, MAX_TOTAL_BYTES, digest, in_order, unlisted_entries,
};
use crate::grader::fault::Fault;
use crate::grader::submission::Listing;
use crate::grader::submission::file_kinds::{is_code, is_other_archive};
use crate::grader::submission::files::{FileEntry, FileSet, Kind};

const MAX_FILE_BYTES_IN_0_5: u64 = 2 << 20;

/// The digests of 0.5.0, 0.6.0 and 0.7.0. Those versions took an LMS's `receipts` for the student's files.
pub fn of(content: &FileSet, receipts: &[FileEntry]) -> Result<Vec<String>, Fault> {
    let mut content = content.clone();
    content.entries.extend_from_slice(receipts);
    let listing = match Listing::of(&content) {
        Ok(listing) => listing,
        Err(fault) => {
            fault.tolerate()?;
            let entries = unlisted_entries(&content);
            let of_0_7 = Digests::of_unlisted(&entries)?.upload;
            return Ok(vec![digest(""), of_0_6(&in_order(entries.iter())), of_0_7]);
        }
    };
    let files = in_order(listing.files.iter().chain(&listing.unopened));
    Ok(vec![of_0_5(&listing), of_0_6(&files), Digests::of(&listing)?.upload])
}

fn of_0_6(files: &[&FileEntry]) -> String {
    digest(&lines(files, MAX_FILE_BYTES))
}

/// Of the archives that can't be opened, only the number counts.
fn of_0_5(Listing { files, unopened, .. }: &Listing) -> String {
    let mut code_first: Vec<_> = files.iter().collect();
    code_first.sort_by_cached_key(|file| !is_code(file));
    let has_deep_zip = files.iter().any(FileEntry::is_zip);
    let archives = files.iter().filter(|file| is_other_archive(file)).count();
    let closed = unopened.len() + usize::from(has_deep_zip) + archives;
    digest(&format!("{closed}\n{}", lines(&code_first, MAX_FILE_BYTES_IN_0_5)))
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
