//! The files of a submission, on disk or in a zip. A zip is never unpacked: one entry is read at a time.

use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::names;

/// Every entry of a zip starts with this.
const ENTRY_MARK: [u8; 4] = *b"PK\x03\x04";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Link,
    /// A folder, a pipe or a device.
    Other,
}

pub struct Entry {
    /// The folders that lead to it, and then its name.
    pub path: Vec<Vec<u8>>,
    pub kind: Kind,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    Zip { archive: Arc<Mutex<ZipArchive<BufReader<fs::File>>>>, name: Vec<u8> },
}

impl Entry {
    pub fn on_disk(name: &[u8], place: PathBuf, file_type: fs::FileType) -> Self {
        let kind = Kind::of(file_type.is_symlink(), file_type.is_file());
        Self { path: vec![name.to_vec()], kind, place: Place::Disk(place) }
    }

    pub fn shown_path(&self) -> String {
        names::readable(&self.path.join(&b'/'))
    }

    pub fn name(&self) -> String {
        self.path.last().map(|name| names::readable(name)).unwrap_or_default()
    }

    /// Copies at most `max_bytes` of it, whatever size a zip claims, and returns how many there were.
    pub fn copy_start(&self, max_bytes: u64, to: &mut impl Write) -> Result<u64> {
        let mut copy = || -> Result<u64> {
            match &self.place {
                Place::Disk(path) => Ok(io::copy(&mut fs::File::open(path)?.take(max_bytes), to)?),
                Place::Zip { archive, name } => {
                    let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                    let index = archive.index_for_name_raw(name).context("the zip is damaged")?;
                    Ok(io::copy(&mut archive.by_index(index)?.take(max_bytes), to)?)
                }
            }
        };
        copy().with_context(|| format!("cannot read `{}`", self.shown_path()))
    }
}

impl Kind {
    fn of(is_link: bool, is_file: bool) -> Self {
        if is_link {
            Self::Link
        } else if is_file {
            Self::File
        } else {
            Self::Other
        }
    }
}

/// The first `max_entries` in a folder and its subfolders. Links are not followed.
pub fn in_folder(folder: &Path, max_entries: usize) -> Result<Vec<Entry>> {
    let is_wanted = |entry: &DirEntry| !names::is_ignored(entry.file_name().as_bytes());
    let mut entries = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted).take(max_entries)
    {
        let entry = entry.map_err(io::Error::from).context("cannot read all of its folder")?;
        let path = entry.path().strip_prefix(folder)?.iter().map(|name| name.as_bytes().to_vec());
        let kind = Kind::of(entry.file_type().is_symlink(), entry.file_type().is_file());
        entries.push(Entry {
            path: path.collect(),
            kind,
            place: Place::Disk(entry.path().to_owned()),
        });
    }
    Ok(entries)
}

/// Counts a zip's entries without keeping them in memory.
pub fn count_in_zip(file: &fs::File) -> Result<usize> {
    Ok(ZipIterable::try_new(BufReader::new(file), Default::default())?.len())
}

pub fn in_zip(mut file: fs::File) -> Result<Vec<Entry>> {
    // `ZipArchive` lists a repeated name once, which would hide that there are several sources.
    let mut listing = ZipIterable::try_new(BufReader::new(&file), Default::default())?;
    let listed = listing.files()?.collect::<Result<Vec<_>, _>>()?;
    let mut start = [0; ENTRY_MARK.len()];
    file.read_exact_at(&mut start, 0)?;
    file.rewind()?;
    let archive = ZipArchive::new(BufReader::new(file))?;
    // A zip's directory is sought from its end. In a cut file, that of an inner zip may be found.
    ensure!(archive.offset() == 0 || start != ENTRY_MARK, "the zip is cut short; get it again");
    let archive = Arc::new(Mutex::new(archive));

    let mut entries = Vec::new();
    for entry in listed {
        // Some Windows tools write backslashes, and some others start every name with `./`.
        let names = entry.name_raw().split(|byte| matches!(byte, b'/' | b'\\'));
        let path: Vec<_> =
            names.filter(|name| !matches!(*name, b"" | b".")).map(<[u8]>::to_vec).collect();
        if !path.is_empty() && !path.iter().any(|name| names::is_ignored(name)) {
            let kind = Kind::of(entry.is_symlink(), entry.is_file());
            let place = Place::Zip { archive: archive.clone(), name: entry.name_raw().to_vec() };
            entries.push(Entry { path, kind, place });
        }
    }
    Ok(entries)
}
