//! Reads and writes the files of the results folder, so that none is ever half written.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

const UNFINISHED: &str = ".unfinished";

/// Makes the folder if it is new, and locks it, since two runs would overwrite each other's rows.
pub fn lock(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder)?;
    let handle = File::open(folder)?;
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another `grade` is writing there"),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(handle),
    }
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("{}: cannot read it", path.display())),
    }
}

pub fn parse_if_present<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T>) -> Result<Option<T>> {
    let parsed = read_if_present(path)?.map(|bytes| parse(&bytes)).transpose();
    parsed.with_context(|| path.display().to_string())
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    if path.is_file() {
        fs::remove_file(path).with_context(|| format!("{}: cannot remove it", path.display()))?;
    }
    Ok(())
}

pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    UnfinishedFile::write(path, content, path)?.finish()
}

/// For a file that could not be made again. It gets the owner and the permissions of `model`.
pub fn replace_and_sync(path: &Path, content: &[u8], model: &Path) -> Result<()> {
    let file = UnfinishedFile::write(path, content, model)?;
    file.sync()?;
    file.finish()
}

/// A file's new content, written beside it.
pub struct UnfinishedFile {
    file: File,
    path: PathBuf,
}

impl UnfinishedFile {
    /// The new file gets the owner and the permissions of `model`, if that exists.
    pub fn write(path: &Path, content: &[u8], model: &Path) -> Result<Self> {
        let write = || -> io::Result<File> {
            let unfinished = path.with_file_name(UNFINISHED);
            // A draft that a crash has left behind may be read-only.
            let _ = fs::remove_file(&unfinished);
            let mut file = File::create_new(unfinished)?;
            if let Ok(model) = model.metadata() {
                // Only root can set the owner, and some file systems have no owners or permissions.
                let _ = fchown(&file, None, Some(model.gid()));
                let _ = fchown(&file, Some(model.uid()), None);
                let _ = file.set_permissions(model.permissions());
            }
            file.write_all(content)?;
            Ok(file)
        };
        Ok(Self { file: write().with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    /// Waits until the content is on the disk, for a file that could not be made again.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let renamed = fs::rename(self.path.with_file_name(UNFINISHED), &self.path);
        renamed.with_context(|| cannot_write(&self.path))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}
