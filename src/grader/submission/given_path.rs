//! The path of one submission, as the user has given it.

use std::fs::FileType;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::files::{FileSet, ZipEncoding};

pub struct SubmissionPath {
    /// The folders that lead to the submission are resolved, since they are the user's. The submission
    /// itself is not, since a student can make it a link to anything.
    pub real: PathBuf,
    file_type: FileType,
}

impl SubmissionPath {
    pub fn resolve(path: &Path) -> io::Result<Self> {
        // `file_name` ignores a final `/` or `/.`, with which the system would follow a link.
        let real = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Path::new(".").join(folder).canonicalize()?.join(name),
            _ => path.canonicalize()?,
        };
        Ok(Self { file_type: real.symlink_metadata()?.file_type(), real })
    }

    pub fn name(&self) -> &[u8] {
        self.real.file_name().unwrap_or(self.real.as_os_str()).as_bytes()
    }

    pub fn content(&self, zip_encoding: ZipEncoding) -> FileSet {
        FileSet::on_disk(self.name(), self.real.clone(), self.file_type, zip_encoding)
    }
}
