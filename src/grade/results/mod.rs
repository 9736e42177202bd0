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
mod table_file;
mod upgrade;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::sync::Mutex;

use super::fingerprint::Fingerprint;
use super::marks::{Finished, Grade, Outcome};
use super::{Class, Submission};
use crate::names::{RESULTS_INDEX as INDEX, RESULTS_SEED as SEED};
use crate::retry::retry;
use gradebook::Gradebook;
use index::SuiteId;
pub use origin::Mode;
use origin::{Basis, Upload};
use row_files::folder_name;
pub(super) use seed::Seed;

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
    /// What opening the folder has changed in the table.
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

    /// Tells of each row whose verdict is not the judge's latest.
    pub(super) async fn other_verdicts(&self) -> Result<Vec<String>> {
        let gradebook = self.gradebook.lock().await;
        retry(async || gradebook.other_verdicts()).await
    }

    /// The digest of the submission's upload, if it is in the form of an older version.
    pub(super) async fn older_digest(&self, submission: &str) -> Option<String> {
        self.gradebook.lock().await.older_digest(submission).map(str::to_owned)
    }

    pub(super) async fn plan(&self, submission: &str, fingerprint: Fingerprint) -> Result<Plan> {
        self.gradebook.lock().await.plan(
            submission,
            fingerprint,
            self.secret,
            &self.suite,
            self.mode,
        )
    }

    /// Where an older version kept no digest, only another result on the same tests shows that an upload
    /// has changed. It then gets its own tests, since the shared ones may be known. Returns whether it has.
    pub(super) async fn revise_if_changed(&self, basis: &mut Basis, grade: &Grade) -> bool {
        let may_have_changed =
            matches!(basis, Basis { upload: Upload::Unknown, seed: Seed::Shared(_), .. });
        let has_result = !matches!(grade.outcome, Outcome::MachineFault(_));
        let has_changed =
            may_have_changed && has_result && self.gradebook.lock().await.contradicts(grade);
        if has_changed {
            basis.upload = Upload::Changed;
            basis.seed = Seed::of_upload(self.secret, &basis.fingerprint.upload);
        }
        has_changed
    }

    /// Each use of the table is tried again, since it can't be read while a spreadsheet is saving it.
    pub(super) async fn record(&self, mut grade: Grade, basis: Option<&Basis>) -> Result<Finished> {
        let mut gradebook = self.gradebook.lock().await;
        let is_machine_fault = matches!(grade.outcome, Outcome::MachineFault(_));
        let mut messages = Vec::new();
        if is_machine_fault && retry(async || gradebook.has_row(&grade.submission)).await? {
            messages.push("its earlier row and feedback are kept".to_owned());
            // A score in that row was typed for the earlier upload.
            if basis.is_some_and(|basis| basis.upload == Upload::Changed) {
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

pub(super) fn is_results_folder(path: &Path) -> bool {
    path.join(INDEX).is_file() && path.join(SEED).is_file()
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
