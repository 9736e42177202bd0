//! The files of a submission, on disk or in a zip. A zip is never unpacked: one entry is read at a time.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use crate::grader::fault::{Fault, require};
use crate::grader::names;

const MAX_ZIP_MIB: u64 = 100;
/// This limit on a zip or a folder also counts the entries that are skipped later.
pub const MAX_LISTED: usize = 100_000;
const UNICODE_FLAG: u16 = 1 << 11;
/// Every entry of a zip starts with these bytes.
const ENTRY_MARK: [u8; 4] = *b"PK\x03\x04";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Other,
}

/// The files of one submission.
#[derive(Clone)]
pub struct FileSet {
    /// The folders are read only during grading, so a fault in one affects only this submission.
    pub folders: Vec<PathBuf>,
    pub entries: Vec<FileEntry>,
    pub zip_encoding: ZipEncoding,
}

/// The encoding of the names that a zip has not marked as Unicode.
pub type ZipEncoding = Option<&'static Encoding>;

#[derive(Clone)]
pub struct FileEntry {
    /// The path has the names of the folders, and then the entry's own.
    pub path: Vec<Vec<u8>>,
    pub kind: Kind,
    storage: Storage,
}

#[derive(Clone)]
enum Storage {
    Disk(PathBuf),
    Zip { archive: Arc<Mutex<ZipArchive<BufReader<fs::File>>>>, name: Vec<u8> },
}

impl FileSet {
    /// A folder, or a file that gets this name.
    pub fn on_disk(
        name: &[u8],
        path: PathBuf,
        file_type: fs::FileType,
        zip_encoding: ZipEncoding,
    ) -> Self {
        let mut content = Self { folders: Vec::new(), entries: Vec::new(), zip_encoding };
        if file_type.is_dir() {
            content.folders.push(path);
        } else {
            content.entries.push(FileEntry::on_disk(name, path, file_type));
        }
        content
    }
}

impl FileEntry {
    fn on_disk(name: &[u8], storage: PathBuf, file_type: fs::FileType) -> Self {
        let kind = Kind::of(file_type.is_symlink(), file_type.is_file(), file_type.is_dir());
        Self { path: vec![name.to_vec()], kind, storage: Storage::Disk(storage) }
    }

    pub fn shown_path(&self) -> String {
        names::readable(&self.path.join(&b'/'))
    }

    pub fn name(&self) -> String {
        self.path.last().map(|name| names::readable(name)).unwrap_or_default()
    }

    /// Returns the folders of the path. A folder's own name is among them.
    pub fn folders(&self) -> &[Vec<u8>] {
        let own_name = usize::from(self.kind != Kind::Folder);
        &self.path[..self.path.len() - own_name]
    }

    pub fn is_zip(&self) -> bool {
        self.kind == Kind::File && names::extension(&self.name()) == "zip"
    }

    /// Lists the zip, and adds its size to `used_bytes`, which counts all of a submission's zips.
    pub fn open_zip(
        &self,
        encoding: ZipEncoding,
        used_bytes: &mut u64,
    ) -> Result<Vec<FileEntry>, Fault> {
        // Reading a zip needs seeking, which a zip inside another does not allow.
        let copy = tempfile::tempfile().context("cannot make a temporary file");
        let mut copy = copy.map_err(Fault::Machine)?;
        let max_bytes = MAX_ZIP_MIB << 20;
        *used_bytes += self.copy_start((max_bytes + 1).saturating_sub(*used_bytes), &mut copy)?;
        require(*used_bytes <= max_bytes, || {
            format!("its zips are larger than {MAX_ZIP_MIB} MiB")
        })?;

        // The entries are counted first, without keeping them in memory.
        let entries = ZipIterable::try_new(BufReader::new(&copy), Default::default());
        let count = entries.map_err(Fault::of_files)?.len();
        require(count <= MAX_LISTED, || {
            format!("it has more than {MAX_LISTED} files and folders")
        })?;
        in_zip(copy, encoding).map_err(Fault::of_files)
    }

    /// Copies at most `max_bytes` of the file, whatever size a zip claims, and returns the count.
    pub fn copy_start(&self, max_bytes: u64, to: &mut impl Write) -> Result<u64, Fault> {
        let mut copy = || -> Result<u64> {
            match &self.storage {
                Storage::Disk(path) => {
                    Ok(io::copy(&mut fs::File::open(path)?.take(max_bytes), to)?)
                }
                Storage::Zip { archive, name } => {
                    let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                    let index = archive.index_for_name_raw(name).context("the zip is damaged")?;
                    Ok(io::copy(&mut archive.by_index(index)?.take(max_bytes), to)?)
                }
            }
        };
        copy()
            .with_context(|| format!("cannot read `{}`", self.shown_path()))
            .map_err(Fault::of_files)
    }
}

impl Kind {
    fn of(is_link: bool, is_file: bool, is_folder: bool) -> Self {
        if is_link {
            Self::Link
        } else if is_file {
            Self::File
        } else if is_folder {
            Self::Folder
        } else {
            Self::Other
        }
    }
}

/// What a folder and its subfolders hold, up to one entry past the limit. Links are not followed.
/// `is_skipped` gets the name of each subfolder.
pub fn in_folder(folder: &Path, is_skipped: impl Fn(&[u8]) -> bool) -> Result<Vec<FileEntry>> {
    let is_wanted = |entry: &DirEntry| {
        let (name, is_folder) = (entry.file_name().as_bytes(), entry.file_type().is_dir());
        is_listed(name, is_folder) && !(is_folder && is_skipped(name))
    };
    let mut entries = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted).take(MAX_LISTED + 1)
    {
        let entry = entry.map_err(io::Error::from).context("cannot read all of its folder")?;
        let path = entry.path().strip_prefix(folder)?.iter().map(|name| name.as_bytes().to_vec());
        let file_type = entry.file_type();
        let kind = Kind::of(file_type.is_symlink(), file_type.is_file(), file_type.is_dir());
        entries.push(FileEntry {
            path: path.collect(),
            kind,
            storage: Storage::Disk(entry.path().to_owned()),
        });
    }
    // A list that is past the limit has to stay so, since it lacks some files.
    Ok(if entries.len() > MAX_LISTED { entries } else { without_results(entries) })
}

/// A results folder holds the secret seed, and changes with every run.
fn without_results(mut entries: Vec<FileEntry>) -> Vec<FileEntry> {
    let folders_with = |name: &str| -> HashSet<Vec<Vec<u8>>> {
        let has_name = |entry: &&FileEntry| entry.path.ends_with(&[name.into()]);
        entries.iter().filter(has_name).map(|entry| entry.folders().to_vec()).collect()
    };
    let results = &folders_with(names::RESULTS_INDEX) & &folders_with(names::RESULTS_SEED);
    if !results.is_empty() {
        entries.retain(|FileEntry { path, .. }| {
            !(0..=path.len()).any(|depth| results.contains(&path[..depth]))
        });
    }
    entries
}

/// Hidden folders, such as `.git` and `.idea`, belong to tools.
fn is_listed(name: &[u8], is_folder: bool) -> bool {
    !(names::is_from_the_system(name) || is_folder && names::is_hidden(name))
}

pub fn in_zip(mut file: fs::File, encoding: ZipEncoding) -> Result<Vec<FileEntry>> {
    // `ZipArchive` lists a repeated name once, which would hide that there are several sources.
    let mut listing = ZipIterable::try_new(BufReader::new(&file), Default::default())?;
    let listed = listing.files()?.collect::<Result<Vec<_>, _>>()?;
    let mut start = [0; ENTRY_MARK.len()];
    file.read_exact_at(&mut start, 0)?;
    file.rewind()?;
    let archive = ZipArchive::new(BufReader::new(file))?;
    // A zip's directory is at its end. If the end is cut off, an inner zip's directory may be found instead.
    ensure!(archive.offset() == 0 || start != ENTRY_MARK, "the zip is cut short; get it again");
    let archive = Arc::new(Mutex::new(archive));

    let mut entries = Vec::new();
    for entry in listed {
        let is_unicode = entry.flags().as_u16() & UNICODE_FLAG != 0;
        let decoded = encoding.filter(|_| !is_unicode).and_then(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(entry.name_raw())
        });
        // The name is decoded before it is split, since a letter in Big5 can hold the byte of a backslash.
        let name = decoded.as_deref().map_or(entry.name_raw(), str::as_bytes);
        // Some Windows tools write backslashes. Others start a name with `./` or `../`, which leads nowhere here.
        let names = name.split(|byte| matches!(byte, b'/' | b'\\'));
        let path = names.filter(|name| !matches!(*name, b"" | b"." | b"..")).map(<[u8]>::to_vec);
        let is_folder = matches!(name.last(), Some(b'/' | b'\\'));
        let entry = FileEntry {
            path: path.collect(),
            kind: Kind::of(entry.is_symlink(), !is_folder, is_folder),
            storage: Storage::Zip { archive: archive.clone(), name: entry.name_raw().to_vec() },
        };
        let has_listed_name = entry.path.last().is_some_and(|name| is_listed(name, is_folder));
        if has_listed_name && entry.folders().iter().all(|name| is_listed(name, true)) {
            entries.push(entry);
        }
    }
    Ok(without_results(entries))
}
