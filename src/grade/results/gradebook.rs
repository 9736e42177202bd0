//! Keeps `table.csv`, `replaced.csv` and the index in step.
//!
//! The table is read again for every change, since the teacher may save it at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::cells::{self, Column};
use super::disk::{self, UnfinishedFile};
use super::index::{Index, SuiteId};
use super::origin::Mode;
use super::sheet::Sheet;
use super::table::{RowChange, Table};
use super::{FEEDBACK, INDEX, REPLACED, TABLE, folder_name, format_1, messages, row_names};
use crate::grade::fingerprint::Fingerprint;
use crate::grade::marks::{Finished, Grade, NOT_GRADED};

const ADVICE: &str = "correct it, save it as CSV in UTF-8, or move it away";

pub struct Gradebook {
    folder: PathBuf,
    index: Index,
    to_grade: BTreeSet<String>,
    /// The submissions that this run has entered.
    entered: BTreeSet<String>,
    /// The table as this run last wrote it.
    written_bytes: Vec<u8>,
    /// How many rows this run has added since anyone else saved the table.
    new_rows: usize,
}

/// The table as it was read.
struct Snapshot {
    bytes: Option<Vec<u8>>,
    table: Table,
    /// For each name that fits several submissions, this has the message for the teacher.
    unclear: BTreeMap<String, String>,
}

impl Gradebook {
    /// Also returns what the teacher should know about the rows that it has brought up to date.
    pub fn open(folder: &Path, to_grade: BTreeSet<String>) -> Result<(Self, Vec<String>)> {
        let index = disk::parse_if_present(&folder.join(INDEX), Index::parse)?.unwrap_or_default();
        let mut book = Self {
            folder: folder.to_owned(),
            index,
            to_grade,
            entered: BTreeSet::new(),
            written_bytes: Vec::new(),
            new_rows: 0,
        };
        let Snapshot { bytes, mut table, .. } = book.read()?;
        let replaced = book.read_replaced()?;
        match book.index.upgrade() {
            1 => book.recover_written_cells(&table),
            2 => book.recover_earlier_rows(replaced),
            _ => {}
        }
        let messages = book.undo_old_save(&mut table);
        if bytes.is_none() || !messages.is_empty() {
            book.write(&table, bytes)?;
        }
        book.write_index()?;
        Ok((book, messages))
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

    pub fn written_score(&self, submission: &str) -> Option<u8> {
        self.index.written_cells(submission)?.get(&Column::Score)?.parse().ok()
    }

    /// Returns warnings about the rows that this run does not grade.
    pub fn warnings(&self, suite: &SuiteId) -> Result<Vec<String>> {
        let Snapshot { table, unclear, .. } = self.read()?;
        let is_kept_grade = |&(row, name): &(usize, &str)| {
            let is_graded =
                !["", NOT_GRADED].contains(&table.cells(row)[&Column::Verdict].as_str());
            is_graded && !unclear.contains_key(name) && !self.to_grade.contains(name)
        };
        let kept = table.names().into_iter().enumerate().filter(is_kept_grade);
        let outdated = self.index.warnings(kept.map(|(_, name)| name), suite);
        Ok(unclear.into_values().chain(outdated).collect())
    }

    /// Tells of each row whose verdict is not the judge's latest.
    pub fn other_verdicts(&self) -> Result<Vec<String>> {
        let table = self.read()?.table;
        let message = |(row, name)| {
            messages::of_other_verdict(name, &table.cells(row), self.index.written_cells(name)?)
        };
        Ok(table.names().into_iter().enumerate().filter_map(message).collect())
    }

    /// The submission must have a row. Returns `None` if it has to be graded.
    pub fn keep_if_unchanged(
        &mut self,
        submission: &str,
        fingerprint: &Fingerprint,
        suite: &SuiteId,
        mode: Mode,
    ) -> Result<Option<Finished>> {
        if self.index.origin_mut(submission).adopt(fingerprint) {
            self.write_index()?;
        }
        let has_suite = self.index.was_graded_on(submission, suite);
        let has_grade = self.written_score(submission).is_some();
        let origin = self.index.origin_mut(submission);
        if !(has_grade && origin.stands(fingerprint, has_suite, mode)) {
            return Ok(None);
        }

        let mut notes = Vec::new();
        if origin.is_single {
            let other_suite =
                if has_suite { "" } else { ", though it came from another hidden suite" };
            notes.push(format!("its result from --single stands{other_suite}"));
        }
        let written = self.index.written_cells(submission);
        let verdict =
            written.and_then(|cells| cells.get(&Column::Verdict)).cloned().unwrap_or_default();
        Ok(Some(Finished {
            submission: submission.to_owned(),
            verdict,
            notes,
            is_complete: true,
            is_unchanged: true,
        }))
    }

    /// Returns what the teacher should know about earlier rows. After an error it can be called again.
    pub fn enter(
        &mut self,
        grade: &Grade,
        fingerprint: Option<&Fingerprint>,
        suite: &SuiteId,
        mode: Mode,
    ) -> Result<Vec<String>> {
        let Snapshot { bytes, mut table, .. } = self.read()?;
        let mut messages = self.undo_old_save(&mut table);
        let fresh = cells::of(grade);
        let change = table.merge(&fresh, self.index.written_cells(&grade.submission));
        messages.extend(messages::of_change(&change, &fresh));
        self.write(&table, bytes)?;

        self.entered.insert(grade.submission.clone());
        let is_new = self.index.written_cells(&grade.submission).is_none();
        self.index.origin_mut(&grade.submission).update(grade, fingerprint, is_new, mode);
        self.index.insert(&grade.submission, suite, fresh);
        if let RowChange::Replaced { old } = change {
            self.index.add_earlier_row(&grade.submission, old);
        }
        self.write_index()?;
        Ok(messages)
    }

    /// A spreadsheet that was opened before a grade was entered saves the table without that grade.
    fn undo_old_save(&self, table: &mut Table) -> Vec<String> {
        let mut messages = Vec::new();
        let names: Vec<_> = table.names().into_iter().map(str::to_owned).collect();
        for (row, name) in names.iter().enumerate() {
            let Some(current) = self.index.written_cells(name) else { continue };
            if let Some(old) = table.update_old_copy(row, current, self.index.earlier_rows(name)) {
                messages.push(messages::of_old_copy(name, &old, current));
            }
        }
        let lost = self.entered.iter().filter(|name| !names.contains(name));
        for cells in lost.filter_map(|name| self.index.written_cells(name)) {
            table.merge(cells, None);
        }
        messages
    }

    fn read(&self) -> Result<Snapshot> {
        let path = self.folder.join(TABLE);
        let bytes = disk::read_if_present(&path)?;
        let to_grade = self.to_grade.iter().map(String::as_str).collect();
        let parse = || -> Result<_> {
            let table = bytes.as_deref().map(Table::parse).transpose();
            let mut table = table.map_err(with_advice)?.unwrap_or_default();
            if bytes.as_ref() == Some(&self.written_bytes) {
                table.new_rows = self.new_rows;
            }
            let unclear = row_names::identify(&mut table, &self.index.submissions(), &to_grade)?;
            Ok((table, unclear))
        };
        let (table, unclear) = parse().with_context(|| path.display().to_string())?;
        Ok(Snapshot { bytes, table, unclear })
    }

    fn recover_written_cells(&mut self, table: &Table) {
        for (row, submission) in table.names().into_iter().enumerate() {
            let path = self.folder.join(folder_name(submission)).join(FEEDBACK);
            let feedback = fs::read_to_string(path).unwrap_or_default();
            if let Some(cells) = format_1::written_cells(&feedback, &table.cells(row)) {
                self.index.set_written_cells(submission, cells);
            }
        }
    }

    /// Format 2 keeps earlier rows only in `replaced.csv`.
    fn recover_earlier_rows(&mut self, replaced: Option<Sheet>) {
        let Some(Ok(replaced)) = replaced.map(Table::of_sheet) else { return };
        for (row, submission) in replaced.names().into_iter().enumerate() {
            self.index.add_earlier_row(submission, replaced.cells(row));
        }
    }

    /// Fails if the file no longer holds the bytes that were `read`.
    fn write(&mut self, table: &Table, read: Option<Vec<u8>>) -> Result<()> {
        // The teacher may have replaced the table with a link to it.
        let path = self.folder.join(TABLE);
        let path = path.canonicalize().unwrap_or(path);
        self.keep_replaced_rows(table, &path)?;
        let content = table.sheet.to_csv()?;
        let draft = UnfinishedFile::write(&path, &content, &path)?;
        draft.sync()?;
        ensure!(disk::read_if_present(&path)? == read, "{}: it keeps changing", path.display());
        self.written_bytes = content;
        self.new_rows = table.new_rows;
        draft.finish()
    }

    fn keep_replaced_rows(&self, table: &Table, table_path: &Path) -> Result<()> {
        if table.replaced.is_empty() {
            return Ok(());
        }
        let mut sheet = self.read_replaced()?.unwrap_or_else(|| table.sheet.without_rows());
        for row in &table.replaced {
            sheet.append(&table.sheet.header, row);
        }
        // A write that is tried again brings the same row again.
        sheet.rows.dedup();
        let draft =
            UnfinishedFile::write(&self.folder.join(REPLACED), &sheet.to_csv()?, table_path)?;
        draft.sync()?;
        draft.finish()
    }

    fn read_replaced(&self) -> Result<Option<Sheet>> {
        disk::parse_if_present(&self.folder.join(REPLACED), |bytes| {
            Sheet::parse(bytes, &Column::Submission.to_string()).map_err(with_advice)
        })
    }

    fn write_index(&self) -> Result<()> {
        // The index holds grades too, so it gets the table's permissions.
        let content = serde_json::to_vec(&self.index)?;
        UnfinishedFile::write(&self.folder.join(INDEX), &content, &self.folder.join(TABLE))?
            .finish()
    }
}

fn with_advice(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}; {ADVICE}")
}
