//! The results folder. Later releases have to open what this one writes.

mod cells;
mod disk;
pub mod evidence;
pub mod feedback;
mod format_1;
mod gradebook;
mod gradescope;
mod index;
mod row_names;
mod seed;
mod sheet;
mod table;

use std::cell::RefCell;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::marks::Outcome;
use super::retry::retry;
use super::{Grade, Submission};
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};
use gradebook::Gradebook;
use index::SuiteId;

const SEED: &str = "seed";
const TABLE: &str = "table.csv";
const REPLACED: &str = "replaced.csv";
const INDEX: &str = ".index.json";
const EVIDENCE: &str = ".evidence";
const FEEDBACK: &str = "feedback.txt";
const GRADESCOPE: &str = "results.json";

/// Most file systems allow 255.
const MAX_FOLDER_NAME_BYTES: usize = 200;

pub struct Results {
    folder: PathBuf,
    _lock: File,
    suite: SuiteId,
    gradebook: RefCell<Gradebook>,
}

impl Results {
    /// Makes the folder and its seed if they are new. Also returns the seed's hidden suite.
    pub fn open(folder: &Path, to_grade: &[Submission]) -> Result<(Self, Vec<Test>)> {
        let lock =
            disk::lock(folder).with_context(|| format!("{}: cannot use it", folder.display()))?;
        let names = to_grade.iter().map(|submission| submission.name.clone()).collect();
        let gradebook = RefCell::new(Gradebook::open(folder, names)?);
        let seed_path = folder.join(SEED);
        let seed = match disk::parse_if_present(&seed_path, seed::parse)? {
            Some(seed) => seed,
            None => seed::draw_into(&seed_path).with_context(|| seed_path.display().to_string())?,
        };
        let hidden: Vec<_> = generate(SuiteKind::Hidden, seed, DEFAULT_COUNT).collect();
        let suite = SuiteId::of(&hidden);
        Ok((Self { folder: folder.to_owned(), _lock: lock, suite, gradebook }, hidden))
    }

    pub fn table_path(&self) -> PathBuf {
        self.folder.join(TABLE)
    }

    /// About the rows that will be kept.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.gradebook.borrow().warnings(&self.suite)
    }

    /// Returns what the teacher should know about earlier rows.
    pub(super) async fn record(&self, grade: &mut Grade) -> Result<Vec<String>> {
        // The table can't be read while a spreadsheet is in the middle of saving it.
        let has_row = retry(async || self.gradebook.borrow().has_row(&grade.submission)).await?;
        if has_row && matches!(grade.outcome, Outcome::MachineFault(_)) {
            return Ok(vec!["its earlier row and feedback are kept".to_owned()]);
        }
        for written in [self.write_feedback(grade), self.write_evidence(grade)] {
            written.unwrap_or_else(|error| grade.remarks.add_feedback_fault(&error));
        }
        retry(async || self.gradebook.borrow_mut().enter(grade, &self.suite)).await
    }

    fn write_feedback(&self, grade: &Grade) -> Result<()> {
        let folder = self.folder.join(folder_name(&grade.submission));
        fs::create_dir_all(&folder).with_context(|| disk::cannot_write(&folder))?;
        disk::replace(&folder.join(FEEDBACK), grade.remarks.feedback.as_bytes())?;
        disk::replace(&folder.join(GRADESCOPE), &gradescope::results(grade)?)
    }

    fn write_evidence(&self, grade: &Grade) -> Result<()> {
        let folder = self.folder.join(EVIDENCE);
        let path = folder.join(folder_name(&grade.submission) + ".txt");
        let Some(evidence) = &grade.remarks.evidence else {
            return disk::remove_if_present(&path);
        };
        // It is as secret as the seed.
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        made.with_context(|| disk::cannot_write(&folder))?;
        disk::replace(&path, evidence.as_bytes())
    }
}

pub(super) fn is_results_folder(path: &Path) -> bool {
    path.join(INDEX).is_file() && path.join(SEED).is_file()
}

/// Fails if results would be written over or into `graded`, the path that the user has named.
pub fn check_apart(folder: &Path, graded: &Path, submissions: &[Submission]) -> Result<()> {
    let graded = graded.canonicalize()?;
    let feedback_folders = submissions.iter().map(|one| folder.join(folder_name(&one.name)));
    for written in feedback_folders.chain([folder.to_owned()]) {
        ensure!(
            !written.canonicalize().is_ok_and(|written| written == graded),
            "results would be written to it, so --out has to be another folder"
        );
    }
    Ok(())
}

/// The submission's own name, unless that is too long or belongs to one of the folder's own files.
fn folder_name(submission: &str) -> String {
    let is_taken = submission.starts_with('.')
        || [SEED, TABLE, REPLACED].iter().any(|own| submission.eq_ignore_ascii_case(own));
    if !is_taken && submission.len() <= MAX_FOLDER_NAME_BYTES {
        return submission.to_owned();
    }
    let start = &submission[..submission.floor_char_boundary(MAX_FOLDER_NAME_BYTES)];
    format!("_{start}-{:08x}", crc32fast::hash(submission.as_bytes()))
}
