//! The one record of what the judge has given. The table and the feedback follow from it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::cells::{self, Cells};
use super::origin::Origin;
use super::suite_id::{GradedBy, SuiteId};
use crate::grade::marks::FULL_SCORE;

pub const FORMAT: u32 = 5;
const MAX_EARLIER_ROWS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    format: u32,
    /// Each map has the submission's name as its key.
    suites: BTreeMap<String, SuiteId>,
    /// The judge wrote these cells, so a cell of the table that differs from them is the teacher's.
    #[serde(default)]
    rows: BTreeMap<String, Cells>,
    /// Each row held these cells before. The oldest come first.
    #[serde(default)]
    earlier_rows: BTreeMap<String, Vec<Cells>>,
    /// Formats 1 and 2 have no origins.
    #[serde(default)]
    origins: BTreeMap<String, Origin>,
    /// What each student was told. Versions before 0.6.0 write neither this key nor the next.
    #[serde(default)]
    feedback: BTreeMap<String, String>,
    /// How many of each row's grades were not `accepted`, from format 5 on.
    #[serde(default)]
    failures: BTreeMap<String, u32>,
    /// A grade stays here until the table and the feedback have it, so that a later run can finish that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<PendingGrade>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PendingGrade {
    pub submission: String,
    pub cells: Cells,
    /// It is `None` if it could not be written.
    pub feedback: Option<String>,
    pub has_evidence: bool,
    #[serde(default, alias = "has_upload_changed")]
    pub has_code_changed: bool,
    pub suite: SuiteId,
    pub origin: Origin,
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }
        let damaged = "it is damaged; restore it from a backup, or remove it. Removing it loses the results \
            from --single, since every upload is graded again, and the record of which cells are your edits";
        let AnyFormat { format } = serde_json::from_slice(bytes).context(damaged)?;
        ensure!(
            format <= FORMAT,
            "the folder has format {format}, which needs a newer snake-judge"
        );
        serde_json::from_slice(bytes).context(damaged)
    }

    /// Returns the format that it had, which is 0 for a new index.
    pub fn upgrade(&mut self) -> u32 {
        std::mem::replace(&mut self.format, FORMAT)
    }

    pub fn submissions(&self) -> BTreeSet<&str> {
        self.suites.keys().map(String::as_str).collect()
    }

    /// Each submission, with the cells that the judge wrote for it.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &Cells)> {
        self.rows.iter().map(|(submission, cells)| (submission.as_str(), cells))
    }

    pub fn written_cells(&self, submission: &str) -> Option<&Cells> {
        self.rows.get(submission)
    }

    pub fn set_written_cells(&mut self, submission: &str, cells: Cells) {
        if let Some(earlier) = self.rows.insert(submission.to_owned(), cells) {
            self.add_earlier_row(submission, earlier);
        }
    }

    pub fn earlier_rows(&self, submission: &str) -> &[Cells] {
        self.earlier_rows.get(submission).map_or(&[], Vec::as_slice)
    }

    pub fn add_earlier_row(&mut self, submission: &str, cells: Cells) {
        let rows = self.earlier_rows.entry(submission.to_owned()).or_default();
        rows.retain(|row| *row != cells);
        rows.push(cells);
        rows.drain(..rows.len().saturating_sub(MAX_EARLIER_ROWS));
    }

    /// Makes the pending grade its submission's latest.
    pub fn commit_pending(&mut self) {
        let Some(PendingGrade { submission, cells, feedback, suite, origin, .. }) =
            self.pending.take()
        else {
            return;
        };
        if cells::score_in(&cells) != Some(FULL_SCORE) {
            *self.failures.entry(submission.clone()).or_default() += 1;
        }
        self.set_written_cells(&submission, cells);
        self.set_feedback(&submission, feedback);
        self.suites.insert(submission.clone(), suite);
        self.origins.insert(submission, origin);
    }

    pub fn feedback(&self, submission: &str) -> Option<&str> {
        self.feedback.get(submission).map(String::as_str)
    }

    pub fn set_feedback(&mut self, submission: &str, feedback: Option<String>) {
        match feedback {
            Some(text) => self.feedback.insert(submission.to_owned(), text),
            None => self.feedback.remove(submission),
        };
    }

    pub fn origin(&self, submission: &str) -> Option<&Origin> {
        self.origins.get(submission)
    }

    pub fn origin_mut(&mut self, submission: &str) -> &mut Origin {
        self.origins.entry(submission.to_owned()).or_default()
    }

    pub fn failures(&self, submission: &str) -> u32 {
        self.failures.get(submission).copied().unwrap_or(0)
    }

    /// Returns `None` if the submission has not been graded here.
    pub fn graded_by(&self, submission: &str, current: &SuiteId) -> Option<GradedBy> {
        Some(self.suites.get(submission)?.compared_with(current))
    }
}
