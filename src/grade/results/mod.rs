//! The results folder. Later releases have to open what this one writes.

mod cells;
mod disk;
pub mod evidence;
pub mod feedback;
mod format_1;
mod gradebook;
mod gradescope;
mod index;
mod messages;
mod origin;
mod row_files;
mod row_names;
mod seed;
mod sheet;
mod table;

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Submission;
use super::fingerprint::Fingerprint;
use super::marks::{Finished, Grade, Outcome};
use crate::retry::retry;
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};
use gradebook::Gradebook;
use index::SuiteId;
pub use origin::Mode;
use row_files::{RowFiles, folder_name};

const SEED: &str = "seed";
const TABLE: &str = "table.csv";
const REPLACED: &str = "replaced.csv";
const INDEX: &str = ".index.json";
const FEEDBACK: &str = "feedback.txt";

pub struct Results {
    folder: PathBuf,
    _lock: File,
    suite: SuiteId,
    mode: Mode,
    gradebook: RefCell<Gradebook>,
    /// What opening the folder has changed in the table.
    pub updates: Vec<String>,
}

impl Results {
    /// Makes the folder and its seed if they are new. Also returns the seed's hidden suite.
    pub fn open(folder: &Path, to_grade: &[Submission], mode: Mode) -> Result<(Self, Vec<Test>)> {
        let lock =
            disk::lock(folder).with_context(|| format!("{}: cannot use it", folder.display()))?;
        let names = to_grade.iter().map(|submission| submission.name.clone()).collect();
        let (gradebook, updates) = Gradebook::open(folder, names)?;
        let gradebook = RefCell::new(gradebook);
        let seed_path = folder.join(SEED);
        let seed = match disk::parse_if_present(&seed_path, seed::parse)? {
            Some(seed) => seed,
            None => seed::draw_into(&seed_path).with_context(|| seed_path.display().to_string())?,
        };
        let hidden: Vec<_> = generate(SuiteKind::Hidden, seed, DEFAULT_COUNT).collect();
        let suite = SuiteId::of(&hidden);
        Ok((
            Self { folder: folder.to_owned(), _lock: lock, suite, mode, gradebook, updates },
            hidden,
        ))
    }

    pub fn table_path(&self) -> PathBuf {
        self.folder.join(TABLE)
    }

    /// Returns warnings about the rows that this run does not grade.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.gradebook.borrow().warnings(&self.suite)
    }

    /// Tells of each row whose verdict is not the judge's latest.
    pub(super) async fn other_verdicts(&self) -> Result<Vec<String>> {
        retry(async || self.gradebook.borrow().other_verdicts()).await
    }

    pub fn has_row(&self, submission: &str) -> Result<bool> {
        self.gradebook.borrow().has_row(submission)
    }

    /// The table can't be read while a spreadsheet is in the middle of saving it.
    async fn has_row_once_saved(&self, submission: &str) -> Result<bool> {
        retry(async || self.has_row(submission)).await
    }

    /// Returns `None` if the submission has to be graded.
    pub(super) async fn keep_if_unchanged(
        &self,
        submission: &str,
        fingerprint: &Fingerprint,
    ) -> Result<Option<Finished>> {
        if self.mode == Mode::Single || !self.has_row_once_saved(submission).await? {
            return Ok(None);
        }
        self.gradebook.borrow_mut().keep_if_unchanged(
            submission,
            fingerprint,
            &self.suite,
            self.mode,
        )
    }

    pub(super) async fn record(
        &self,
        mut grade: Grade,
        fingerprint: Option<&Fingerprint>,
    ) -> Result<Finished> {
        let is_machine_fault = matches!(grade.outcome, Outcome::MachineFault(_));
        let messages = if is_machine_fault && self.has_row_once_saved(&grade.submission).await? {
            vec!["its earlier row and feedback are kept".to_owned()]
        } else {
            self.enter(&mut grade, fingerprint).await?
        };
        let is_settled = async || self.gradebook.borrow().is_settled(&grade.submission);
        let is_settled = grade.marks().is_none() && retry(is_settled).await?;
        Ok(grade.finished(messages, is_settled))
    }

    /// Returns what the teacher should know about the earlier row and files.
    async fn enter(
        &self,
        grade: &mut Grade,
        fingerprint: Option<&Fingerprint>,
    ) -> Result<Vec<String>> {
        let files = RowFiles::of(&self.folder, &grade.submission);
        let written_score = self.gradebook.borrow().written_score(&grade.submission);
        let mut messages = Vec::new();
        match files.replace(grade, written_score) {
            Ok(message) => messages.extend(message),
            Err(error) => grade.remarks.add_feedback_fault(&error),
        }
        let enter =
            async || self.gradebook.borrow_mut().enter(grade, fingerprint, &self.suite, self.mode);
        messages.extend(retry(enter).await?);
        Ok(messages)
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
