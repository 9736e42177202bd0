//! Keeps the table and the feedback in step with the index.
//!
//! A grade is first written to the index as pending, then to its files and to the table, and then
//! committed. Each step can be repeated, so the next run finishes what a killed one has left.

mod planning;
mod warnings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cells::{self, Column};
use super::history::{EarlierGrade, EarlierRow};
use super::index::{Index, PendingGrade};
use super::origin::{Basis, Mode, Origin};
use super::row_files::{RowFiles, StudentReport};
use super::suite_id::SuiteId;
use super::table::{Reason, RowChange};
use super::table_file::{Snapshot, TableFile};
use super::{INDEX, TABLE, disk, messages, upgrade};
use crate::grader::marking::marks::Grade;

pub struct Gradebook {
    folder: PathBuf,
    index: Index,
    table_file: TableFile,
    to_grade: BTreeSet<String>,
}

impl Gradebook {
    /// Also returns what the teacher should know about the rows that it has brought up to date.
    pub fn open(folder: &Path, to_grade: BTreeSet<String>) -> Result<(Self, Vec<String>)> {
        let index = disk::parse_if_present(&folder.join(INDEX), Index::parse)?.unwrap_or_default();
        let mut book =
            Self { folder: folder.to_owned(), index, table_file: TableFile::new(folder), to_grade };
        let (table, replaced) = (book.read()?.table, book.table_file.read_replaced()?);
        upgrade::complete(&mut book.index, folder, &table, replaced);
        let mut messages = book.finish_killed_run()?;

        let mut snapshot = book.read()?;
        let of_rows = book.follow_the_index(&mut snapshot);
        if snapshot.bytes.is_none() || !of_rows.is_empty() {
            book.table_file.write(&snapshot)?;
        }
        messages.extend(of_rows);
        book.write_index()?;
        Ok((book, messages))
    }

    fn finish_killed_run(&mut self) -> Result<Vec<String>> {
        let Some(PendingGrade { submission, cells, .. }) = self.index.pending.clone() else {
            return Ok(Vec::new());
        };
        let mut messages = Vec::from_iter(self.write_pending_files()?);
        let table = self.read()?.table;
        let written = self.index.written_cells(&submission);
        // A grade must not replace its own row, whose score or note may have been edited since. Only a
        // new verdict tells such a row from the old one.
        let is_new_verdict =
            written.is_none_or(|written| !cells::have_the_same_verdict(written, &cells));
        let ignored: &[_] = if is_new_verdict { &[Column::Score, Column::Note] } else { &[] };
        if table
            .find(&submission)
            .is_some_and(|row| table.shows(row, &self.index.pending_row(), ignored))
        {
            self.index.commit_pending();
        } else {
            messages.extend(self.enter_pending()?);
        }
        Ok(messages.into_iter().map(|message| format!("{submission}: {message}")).collect())
    }

    /// Writes the feedback of the table's rows where it has been deleted. Returns the faults.
    pub fn restore_feedback(&self) -> Result<Vec<anyhow::Error>> {
        let table = self.read()?.table;
        let restore = |name| {
            let of_row = cells::feedback_in(self.index.written_cells(name)?);
            let feedback = self.index.feedback(name).unwrap_or(&of_row);
            let report = StudentReport { feedback, score: self.written_score(name) };
            let write = |files| RowFiles::of(&self.folder, name).write_missing(&files);
            report.files().and_then(write).err()
        };
        Ok(table.names().into_iter().filter_map(restore).collect())
    }

    pub fn has_row(&self, submission: &str) -> Result<bool> {
        Ok(self.read()?.table.find(submission).is_some())
    }

    /// Whether the judge has given no score, and the teacher has.
    pub fn is_settled(&self, submission: &str) -> Result<bool> {
        let table = self.read()?.table;
        let has_score = |row| !table.cells(row)[&Column::Score].trim().is_empty();
        Ok(self.written_score(submission).is_none()
            && table.find(submission).is_some_and(has_score))
    }

    fn written_score(&self, submission: &str) -> Option<u8> {
        cells::score_in(self.index.written_cells(submission)?)
    }

    fn written_report(&self, submission: &str) -> Option<StudentReport<'_>> {
        Some(StudentReport {
            feedback: self.index.feedback(submission)?,
            score: self.written_score(submission),
        })
    }

    fn is_single(&self, submission: &str) -> bool {
        self.index.origin(submission).is_some_and(|origin| origin.is_single)
    }

    /// Makes the grade pending, and writes its files. Returns a message if edited feedback was moved.
    /// A fault in those files becomes a note of the grade.
    pub fn begin(
        &mut self,
        grade: &mut Grade,
        basis: Option<&Basis>,
        suite: &SuiteId,
        mode: Mode,
    ) -> Result<Option<String>> {
        let submission = grade.submission.clone();
        let has_code_changed = basis.is_some_and(|basis| basis.has_code_changed);
        let mut earlier_origin = self.index.origin_mut(&submission).clone();
        if has_code_changed {
            earlier_origin.code_number = self.index.unused_code_number(&submission);
        }
        self.tell_apart_from_other_code(grade, earlier_origin.code_number);

        let is_new = self.index.written_cells(&submission).is_none();
        let place = Some(self.unused_place(&submission));
        let pending = |grade: &Grade| {
            let mut origin = earlier_origin.clone();
            origin.update(grade, basis.map(|basis| &basis.fingerprint), is_new, mode);
            PendingGrade {
                submission: submission.clone(),
                cells: cells::of(grade),
                feedback: Some(grade.remarks.feedback.clone()),
                has_evidence: grade.remarks.evidence.is_some(),
                has_code_changed,
                suite: suite.clone(),
                origin,
                place,
            }
        };

        let evidence = grade.remarks.evidence.as_ref().map(String::as_bytes);
        if let Err(error) = RowFiles::of(&self.folder, &submission).prepare_evidence(evidence) {
            grade.remarks.add_feedback_fault(&error);
        }
        self.index.pending = Some(pending(grade));
        self.write_index()?;
        Ok(self.write_pending_files().unwrap_or_else(|error| {
            grade.remarks.add_feedback_fault(&error);
            self.index.pending = Some(PendingGrade { feedback: None, ..pending(grade) });
            None
        }))
    }

    /// Adds a note if the row would look like one of other code. An old copy could not be recognised then.
    fn tell_apart_from_other_code(&self, grade: &mut Grade, code_number: u32) {
        let cells = cells::of(grade);
        let is_alike =
            |row: EarlierRow| row.code_number != code_number && row.distance_to(&cells) == 0;
        if self.index.all_rows(&grade.submission).any(is_alike) {
            grade.remarks.notes.push(format!("version {} of its code", code_number + 1));
        }
    }

    /// Makes an earlier grade pending again, and writes its files. Returns what the teacher should know.
    pub fn begin_again(&mut self, submission: &str, grade: EarlierGrade) -> Result<Vec<String>> {
        let files = RowFiles::of(&self.folder, submission);
        let evidence = grade.place.map(|place| files.evidence_in(place)).transpose()?.flatten();
        files.prepare_evidence(evidence.as_deref())?;
        let pending = PendingGrade {
            submission: submission.to_owned(),
            cells: grade.cells,
            feedback: grade.feedback,
            has_evidence: evidence.is_some(),
            has_code_changed: true,
            suite: grade.suite,
            origin: grade.origin,
            place: Some(self.unused_place(submission)),
        };
        self.index.pending = Some(pending.clone());
        self.write_index()?;
        let message = self.write_pending_files().unwrap_or_else(|error| {
            let mut origin = pending.origin.clone();
            origin.setup = None;
            self.index.pending = Some(PendingGrade { feedback: None, origin, ..pending });
            Some(format!("{error:#}"))
        });
        Ok(Vec::from_iter(message))
    }

    /// The teacher may have deleted a folder that an earlier grade still refers to.
    fn unused_place(&self, submission: &str) -> u32 {
        let (files, grades) =
            (RowFiles::of(&self.folder, submission), self.index.earlier_grades(submission));
        let is_used = |&place: &u32| {
            files.has_place(place) || grades.iter().any(|grade| grade.place == Some(place))
        };
        (1..).find(|place| !is_used(place)).unwrap_or_default()
    }

    fn write_pending_files(&self) -> Result<Option<String>> {
        let Some(pending) = &self.index.pending else { return Ok(None) };
        let PendingGrade { submission, cells, has_evidence, has_code_changed, .. } = pending;
        let Some(feedback) = &pending.feedback else { return Ok(None) };
        let (files, old) =
            (RowFiles::of(&self.folder, submission), self.written_report(submission));
        let mut new = StudentReport { feedback, score: cells::score_in(cells) }.files()?;
        if let Some(place) = self.index.returning_grade().and_then(|grade| grade.place) {
            files.take_edits(place, &mut new)?;
        }

        // Edited feedback stays for as long as an edited row does.
        let written = self.index.written_cells(submission);
        let has_verdict =
            written.is_some_and(|written| cells::have_the_same_verdict(written, cells));
        let keeps_edits = old.is_some() && has_verdict && !has_code_changed;
        let place = pending.place.unwrap_or_else(|| self.unused_place(submission));
        files.replace(old, &new, *has_evidence, keeps_edits, place)
    }

    /// Returns what the teacher should know about earlier rows. After an error it can be called again.
    pub fn enter_pending(&mut self) -> Result<Vec<String>> {
        let Some(PendingGrade { submission, cells, has_code_changed, place, .. }) =
            self.index.pending.clone()
        else {
            return self.write_index().map(|()| Vec::new());
        };
        let mut snapshot = self.read()?;
        let mut messages = self.follow_the_index(&mut snapshot);
        if has_code_changed {
            let shown = snapshot.table.find(&submission).map(|row| snapshot.table.cells(row));
            let files = RowFiles::of(&self.folder, &submission);
            self.index.add_earlier_grade(
                &submission,
                shown,
                place.filter(|&place| files.has_place(place)),
            );
            // The edits have to be in the index before they leave the table.
            self.write_index()?;
        }
        let (fresh, written) = (self.index.pending_row(), self.index.written_cells(&submission));
        let reason = has_code_changed.then(|| self.reason_for_other_code(&submission));
        let change = snapshot.table.merge(&fresh, written, reason);
        if let Some(grade) = self.index.returning_grade() {
            messages.push(messages::of_returning_grade(!grade.edits.is_empty()));
        }
        messages.extend(messages::of_change(&change, &fresh));
        self.table_file.write(&snapshot)?;

        let old_code_number = self.index.code_number(&submission);
        self.index.commit_pending();
        // If the two rows differ only in the edits, the teacher may type those again. That is no old copy.
        if let RowChange::Replaced { old, edits } = change
            && cells::differences(&old, &cells).iter().any(|column| !edits.contains(column))
        {
            self.index.add_earlier_row(&submission, old_code_number, old);
        }
        self.write_index()?;
        Ok(messages)
    }

    fn reason_for_other_code(&self, submission: &str) -> Reason {
        if self.index.returning_grade().is_some() {
            Reason::EarlierCode
        } else if self.index.origin(submission).is_some_and(Origin::has_older_digest) {
            Reason::NewUpload
        } else {
            Reason::NewCode
        }
    }

    /// Updates the old copies of rows, which a spreadsheet saves if it was opened before a run. Puts back
    /// the missing rows of this run's submissions, or all rows if the table is gone.
    fn follow_the_index(&self, Snapshot { bytes, table, .. }: &mut Snapshot) -> Vec<String> {
        let mut messages = Vec::new();
        let names: Vec<_> = table.names().into_iter().map(str::to_owned).collect();
        for (row, name) in names.iter().enumerate() {
            let Some(current) = self.index.written_cells(name) else { continue };
            if let Some(old) = table.update_old_copy(row, current, self.index.earlier_rows(name)) {
                messages.push(messages::of_old_copy(name, &old, current));
            }
        }

        let mut restored = Vec::new();
        for (name, cells) in self.index.rows() {
            let is_wanted = bytes.is_none() || self.to_grade.contains(name);
            // Of a row in format 1, only a few cells are known.
            let is_whole = cells.contains_key(&Column::Submission);
            if is_wanted && is_whole && !names.iter().any(|shown| shown == name) {
                table.merge(cells, None, None);
                restored.push(name.to_owned());
            }
        }
        messages.extend(messages::of_restored_rows(restored));
        messages
    }

    fn read(&self) -> Result<Snapshot> {
        let to_grade = self.to_grade.iter().map(String::as_str).collect();
        self.table_file.read(&self.index.submissions(), &to_grade)
    }

    fn write_index(&self) -> Result<()> {
        // The index holds grades too, so it gets the table's permissions.
        let content = serde_json::to_vec(&self.index)?;
        disk::replace_and_sync(&self.folder.join(INDEX), &content, &self.folder.join(TABLE))
    }
}
