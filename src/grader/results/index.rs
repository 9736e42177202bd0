//! The one record of what the judge has given. The table and the feedback follow from it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::cells::{self, Cells};
use super::history::{EarlierGrade, EarlierRow, forget_the_oldest};
use super::origin::Origin;
use super::suite_id::{GradedBy, SuiteId};
use crate::grader::marking::marks::FULL_SCORE;

pub const FORMAT: u32 = 5;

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
    earlier_rows: BTreeMap<String, Vec<EarlierRow>>,
    /// The grades of each row's earlier code, from format 5 on. The oldest come first.
    #[serde(default)]
    earlier_grades: BTreeMap<String, Vec<EarlierGrade>>,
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
    /// The feedback is `None` if it could not be written.
    pub feedback: Option<String>,
    pub has_evidence: bool,
    #[serde(default, alias = "has_upload_changed")]
    pub has_code_changed: bool,
    pub suite: SuiteId,
    pub origin: Origin,
    /// The numbered folder in `.replaced` for the files that this grade replaces. Format 4 has no record of it.
    #[serde(default)]
    pub place: Option<u32>,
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
            self.add_earlier_row(submission, self.code_number(submission), earlier);
        }
    }

    pub fn code_number(&self, submission: &str) -> u32 {
        self.origin(submission).map_or(0, |origin| origin.code_number)
    }

    pub fn unused_code_number(&self, submission: &str) -> u32 {
        let earlier = self.earlier_grades(submission).iter().map(|grade| grade.origin.code_number);
        earlier.fold(self.code_number(submission), u32::max) + 1
    }

    pub fn earlier_rows(&self, submission: &str) -> &[EarlierRow] {
        self.earlier_rows.get(submission).map_or(&[], Vec::as_slice)
    }

    pub fn add_earlier_row(&mut self, submission: &str, code_number: u32, cells: Cells) {
        let rows = self.earlier_rows.entry(submission.to_owned()).or_default();
        rows.retain(|row| row.cells != cells);
        rows.push(EarlierRow { code_number, cells });
        forget_the_oldest(rows);
    }

    /// The judge's latest cells for the submission, and then the earlier rows, from the newest on.
    pub fn all_rows(&self, submission: &str) -> impl Iterator<Item = EarlierRow> {
        let code_number = self.code_number(submission);
        let latest = self.written_cells(submission).cloned();
        let earlier = self.earlier_rows(submission).iter().rev().cloned();
        latest.map(|cells| EarlierRow { code_number, cells }).into_iter().chain(earlier)
    }

    /// The row from which the teacher has made the `shown` one: the newest of those that are closest to it.
    pub fn model_of(&self, submission: &str, shown: &Cells) -> Option<EarlierRow> {
        self.all_rows(submission).min_by_key(|row| row.distance_to(shown))
    }

    pub fn earlier_grades(&self, submission: &str) -> &[EarlierGrade] {
        self.earlier_grades.get(submission).map_or(&[], Vec::as_slice)
    }

    pub fn earlier_grades_mut(&mut self, submission: &str) -> &mut [EarlierGrade] {
        self.earlier_grades.get_mut(submission).map_or(&mut [], Vec::as_mut_slice)
    }

    /// Keeps the latest grade for the case that its code returns. The edits in the `shown` row go with
    /// the code that they were typed for, which is earlier still if a spreadsheet has saved an old row.
    pub fn add_earlier_grade(
        &mut self,
        submission: &str,
        shown: Option<Cells>,
        place: Option<u32>,
    ) {
        let Some(latest) = self.latest_grade(submission, place) else { return };
        let model = shown.as_ref().and_then(|shown| self.model_of(submission, shown));
        let grades = self.earlier_grades.entry(submission.to_owned()).or_default();
        // A killed run may have added it already.
        if grades.iter().any(|grade| grade.origin.code_number == latest.origin.code_number) {
            return;
        }
        grades.push(latest);

        let Some((mut edits, model)) = shown.zip(model) else { return };
        let edited = cells::differences(&edits, &model.cells);
        edits.retain(|column, _| edited.contains(column));
        let owner = grades.iter_mut().find(|grade| grade.origin.code_number == model.code_number);
        if let Some(grade) = owner {
            grade.edits.extend(edits);
        }
    }

    fn latest_grade(&self, submission: &str, place: Option<u32>) -> Option<EarlierGrade> {
        Some(EarlierGrade {
            cells: self.written_cells(submission)?.clone(),
            edits: Cells::new(),
            feedback: self.feedback.get(submission).cloned(),
            suite: self.suites.get(submission)?.clone(),
            origin: self.origin(submission)?.clone(),
            place,
        })
    }

    /// The earlier grade that the pending one brings back, if it is no new grade.
    pub fn returning_grade(&self) -> Option<&EarlierGrade> {
        let PendingGrade { submission, origin, .. } = self.pending.as_ref()?;
        let mut grades = self.earlier_grades(submission).iter();
        grades.find(|grade| grade.origin.code_number == origin.code_number)
    }

    /// The pending grade's cells, with any edits that return with them.
    pub fn pending_row(&self) -> Cells {
        let cells = self.pending.iter().flat_map(|pending| pending.cells.clone());
        cells
            .chain(self.returning_grade().into_iter().flat_map(|grade| grade.edits.clone()))
            .collect()
    }

    /// Makes the pending grade its submission's latest.
    pub fn commit_pending(&mut self) {
        let is_returning = self.returning_grade().is_some();
        let Some(PendingGrade { submission, cells, feedback, suite, origin, .. }) =
            self.pending.take()
        else {
            return;
        };
        if is_returning {
            // Otherwise the row, with its edits, would be taken for an old copy of itself.
            let rows = self.earlier_rows.entry(submission.clone()).or_default();
            rows.retain(|row| row.code_number != origin.code_number);
        } else if cells::score_in(&cells) != Some(FULL_SCORE) {
            *self.failures.entry(submission.clone()).or_default() += 1;
        }
        if let Some(grades) = self.earlier_grades.get_mut(&submission) {
            grades.retain(|grade| grade.origin.code_number != origin.code_number);
            forget_the_oldest(grades);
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
