//! The results folder. Later releases have to open what this one writes.

mod cells;
mod disk;
mod format_1;
mod gradebook;
mod gradescope;
mod history;
mod index;
mod messages;
mod origin;
mod row_files;
mod row_names;
mod seed;
mod sheet;
mod suite_id;
mod table;
mod table_file;
mod upgrade;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::sync::Mutex;

use super::marking::fingerprint::Fingerprint;
use super::marking::marks::{Finished, Grade};
use super::{Class, Submission};
use crate::grader::names::{RESULTS_INDEX as INDEX, RESULTS_SEED as SEED};
use crate::grader::retry::retry;
use gradebook::Gradebook;
use origin::Basis;
pub use origin::Mode;
use row_files::folder_name;
use suite_id::SuiteId;

const TABLE: &str = "table.csv";
const REPLACED: &str = "replaced.csv";
const FEEDBACK: &str = "feedback.txt";

/// What a run does with one submission.
pub(super) enum Plan {
    Keep(Finished),
    Grade(Basis),
}

pub struct Results {
    folder: PathBuf,
    _lock: File,
    secret: i64,
    suite: SuiteId,
    mode: Mode,
    /// The index has room for one pending grade, so the lock is held until that is entered.
    gradebook: Mutex<Gradebook>,
    /// What opening the folder has changed or found in the table.
    pub updates: Vec<String>,
    /// Some feedback that had been deleted could not be written again.
    pub lacks_feedback: bool,
}

impl Results {
    /// Makes the folder and its seed if they are new.
    pub fn open(folder: &Path, to_grade: &[Submission], mode: Mode) -> Result<Self> {
        let lock =
            disk::lock(folder).with_context(|| format!("{}: cannot use it", folder.display()))?;
        let names = to_grade.iter().map(|submission| submission.name.clone()).collect();
        let (gradebook, mut updates) = Gradebook::open(folder, names)?;
        if mode != Mode::Single {
            updates.extend(gradebook.missing_rows()?);
        }
        let faults = gradebook.restore_feedback()?;
        updates.extend(faults.iter().map(|fault| format!("{fault:#}")));
        let (gradebook, lacks_feedback) = (Mutex::new(gradebook), !faults.is_empty());
        let seed_path = folder.join(SEED);
        let secret = match disk::parse_if_present(&seed_path, seed::parse)? {
            Some(seed) => seed,
            None => seed::draw_into(&seed_path).with_context(|| seed_path.display().to_string())?,
        };
        Ok(Self {
            folder: folder.to_owned(),
            _lock: lock,
            secret,
            suite: SuiteId::of(secret),
            mode,
            gradebook,
            updates,
            lacks_feedback,
        })
    }

    pub fn table_path(&self) -> PathBuf {
        self.folder.join(TABLE)
    }

    /// Returns warnings about the rows that this run does not grade.
    pub fn warnings(&mut self) -> Result<Vec<String>> {
        self.gradebook.get_mut().warnings(&self.suite)
    }

    pub fn has_row(&mut self, submission: &str) -> Result<bool> {
        self.gradebook.get_mut().has_row(submission)
    }

    /// Tells of the rows that are not the judge's latest, or are from an older version.
    pub(super) async fn outdated_rows(&self) -> Result<Vec<String>> {
        let gradebook = self.gradebook.lock().await;
        retry(async || gradebook.outdated_rows(&self.suite)).await
    }

    pub(super) async fn has_older_digest(&self, submission: &str) -> bool {
        self.gradebook.lock().await.has_older_digest(submission)
    }

    pub(super) async fn plan(&self, submission: &str, fingerprint: Fingerprint) -> Result<Plan> {
        let mut gradebook = self.gradebook.lock().await;
        gradebook.adopt(submission, &fingerprint, self.mode)?;
        let mut messages = Vec::new();
        if let Some(grade) = gradebook.earlier_grade(submission, &fingerprint, self.mode) {
            messages.extend(gradebook.begin_again(submission, grade)?);
            messages.extend(retry(async || gradebook.enter_pending()).await?);
        }
        if gradebook.stands(submission, &fingerprint, &self.suite, self.mode) {
            let mut finished = retry(async || gradebook.unchanged(submission, &self.suite)).await?;
            finished.notes.extend(messages);
            return Ok(Plan::Keep(finished));
        }
        let basis = gradebook.basis(submission, fingerprint, self.secret, self.mode);
        Ok(Plan::Grade(Basis { messages, ..basis }))
    }

    /// Each use of the table is tried again, since it can't be read while a spreadsheet is saving it.
    pub(super) async fn record(&self, mut grade: Grade, basis: Option<&Basis>) -> Result<Finished> {
        let mut gradebook = self.gradebook.lock().await;
        let mut messages = basis.map(|basis| basis.messages.clone()).unwrap_or_default();
        if grade.is_machine_fault() && retry(async || gradebook.has_row(&grade.submission)).await? {
            messages.push("its earlier row and feedback are kept".to_owned());
            // A score in that row was typed for the earlier code.
            if basis.is_some_and(|basis| basis.has_code_changed) {
                return Ok(grade.finished(messages, false));
            }
        } else {
            messages.extend(gradebook.begin(&mut grade, basis, &self.suite, self.mode)?);
            messages.extend(retry(async || gradebook.enter_pending()).await?);
        }
        let is_settled = grade.marks().is_none()
            && retry(async || gradebook.is_settled(&grade.submission)).await?;
        Ok(grade.finished(messages, is_settled))
    }
}

/// Fails if results would be written over or into the path that the user has named.
pub fn check_apart(folder: &Path, class: &Class) -> Result<()> {
    let feedback_folders = class.submissions.iter().map(|one| folder.join(folder_name(&one.name)));
    for written in feedback_folders.chain([folder.to_owned()]) {
        ensure!(
            !written.canonicalize().is_ok_and(|written| written == class.path),
            "results would be written to it, so --out has to be another folder"
        );
    }
    Ok(())
}
