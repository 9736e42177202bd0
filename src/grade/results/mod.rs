//! The results folder. Later releases have to open what this one writes.

mod gradescope;
mod index;
mod seed;
mod table;

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::marks::Outcome;
use super::{Grade, Submission};
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};
use index::{Index, SuiteId};
use table::Table;

const SEED: &str = "seed";
const TABLE: &str = "table.csv";
const INDEX: &str = ".index.json";
const FEEDBACK: &str = "feedback.txt";
const GRADESCOPE: &str = "results.json";
/// A new file is written under this name and then renamed, so no file is ever half written.
const UNFINISHED: &str = ".unfinished";

/// Most file systems allow 255.
const MAX_FOLDER_NAME_BYTES: usize = 200;

pub struct Results {
    folder: PathBuf,
    /// Two runs would overwrite each other's rows.
    _lock: File,
    suite: SuiteId,
    table: Table,
    index: Index,
}

impl Results {
    /// Makes the folder and its seed if they are new. Also returns the seed's hidden suite.
    pub fn open(folder: &Path) -> Result<(Self, Vec<Test>)> {
        let in_file = |name| move || folder.join(name).display().to_string();
        let lock = lock(folder).with_context(|| format!("{}: cannot use it", folder.display()))?;
        let index = read_if_present(folder, INDEX, Index::parse)?.unwrap_or_default();
        let table = read_if_present(folder, TABLE, Table::parse)?.unwrap_or_default();
        let seed = match read_if_present(folder, SEED, seed::parse)? {
            Some(seed) => seed,
            None => seed::draw_into(&folder.join(SEED)).with_context(in_file(SEED))?,
        };
        let hidden: Vec<_> = generate(SuiteKind::Hidden, seed, DEFAULT_COUNT).collect();
        let suite = SuiteId::of(&hidden);
        let results = Self { folder: folder.to_owned(), _lock: lock, suite, table, index };
        results.write_table()?;
        Ok((results, hidden))
    }

    pub fn table_path(&self) -> PathBuf {
        self.folder.join(TABLE)
    }

    /// Warnings about the rows that will be kept, and that come from other hidden tests.
    pub fn outdated_rows(&self, to_grade: &[Submission]) -> Vec<String> {
        let replaced: HashSet<_> = to_grade.iter().map(|one| one.name.as_str()).collect();
        let kept = self.table.graded_submissions().filter(|name| !replaced.contains(name));
        self.index.warnings(kept, &self.suite)
    }

    /// Returns what the teacher should know about an earlier row.
    pub(super) fn record(&mut self, grade: &mut Grade) -> Result<Option<String>> {
        if matches!(grade.outcome, Outcome::MachineFault(_))
            && self.table.has_row(&grade.submission)
        {
            return Ok(Some("its earlier row and feedback are kept".to_owned()));
        }
        if let Err(error) = self.write_feedback(grade) {
            grade.remarks.add_feedback_fault(&error);
        }
        self.write_row(grade)?;
        Ok(None)
    }

    fn write_feedback(&self, grade: &Grade) -> Result<()> {
        let folder = self.folder.join(folder_name(&grade.submission));
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        replace(&folder, FEEDBACK, grade.remarks.feedback.as_bytes())?;
        replace(&folder, GRADESCOPE, &gradescope::results(grade)?)
    }

    fn write_row(&mut self, grade: &Grade) -> Result<()> {
        self.table.insert(grade);
        self.index.insert(&grade.submission, &self.suite);
        self.write_table()
    }

    fn write_table(&self) -> Result<()> {
        replace(&self.folder, TABLE, &self.table.to_csv()?)?;
        replace(&self.folder, INDEX, &serde_json::to_vec(&self.index)?)
    }
}

fn lock(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder)?;
    let handle = File::open(folder)?;
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another `grade` is writing there"),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(handle),
    }
}

fn read_if_present<T>(
    folder: &Path,
    name: &str,
    parse: fn(&[u8]) -> Result<T>,
) -> Result<Option<T>> {
    let path = folder.join(name);
    let parsed = match fs::read(&path) {
        Ok(bytes) => parse(&bytes).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context("cannot read it"),
    };
    parsed.with_context(|| path.display().to_string())
}

fn replace(folder: &Path, name: &str, content: &[u8]) -> Result<()> {
    let (unfinished, path) = (folder.join(UNFINISHED), folder.join(name));
    let written = fs::write(&unfinished, content).and_then(|()| fs::rename(&unfinished, &path));
    written.with_context(|| cannot_write(&path))
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}

/// The submission's own name, unless that is too long or belongs to one of the folder's own files.
fn folder_name(submission: &str) -> String {
    let is_taken = submission.starts_with('.')
        || [SEED, TABLE].iter().any(|own| submission.eq_ignore_ascii_case(own));
    if !is_taken && submission.len() <= MAX_FOLDER_NAME_BYTES {
        return submission.to_owned();
    }
    let start = &submission[..submission.floor_char_boundary(MAX_FOLDER_NAME_BYTES)];
    format!("_{start}-{:08x}", crc32fast::hash(submission.as_bytes()))
}
