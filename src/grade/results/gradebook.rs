//! Keeps `table.csv`, `replaced.csv` and the index in step.
//!
//! The table is read again for every change, since the teacher may save it at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::cells::{self, Cells, Column};
use super::disk::{self, Draft};
use super::index::{Index, SuiteId};
use super::sheet::Sheet;
use super::table::{RowChange, Table};
use super::{FEEDBACK, INDEX, REPLACED, TABLE, folder_name, format_1, row_names};
use crate::grade::marks::{Grade, NOT_GRADED};
use crate::quote::{excerpt, quote};

const ADVICE: &str = "correct it, save it as CSV in UTF-8, or move it away";

pub struct Gradebook {
    folder: PathBuf,
    index: Index,
    to_grade: BTreeSet<String>,
    /// The submissions that this run has entered, each with the row that it replaced.
    entered: BTreeMap<String, Option<Cells>>,
}

/// The table as it was read.
struct Snapshot {
    bytes: Option<Vec<u8>>,
    table: Table,
    /// Why the submission of a row is unclear, by the name in that row.
    unclear: BTreeMap<String, String>,
}

impl Gradebook {
    pub fn open(folder: &Path, to_grade: BTreeSet<String>) -> Result<Self> {
        let index = disk::parse_if_present(&folder.join(INDEX), Index::parse)?.unwrap_or_default();
        let mut book =
            Self { folder: folder.to_owned(), index, to_grade, entered: BTreeMap::new() };
        let Snapshot { bytes, table, .. } = book.read()?;
        book.read_replaced()?;
        if book.index.upgrade() {
            book.recover_written_cells(&table);
        }
        if bytes.is_none() {
            book.write(&table, None)?;
        }
        book.write_index()?;
        Ok(book)
    }

    pub fn has_row(&self, submission: &str) -> Result<bool> {
        Ok(self.read()?.table.find(submission).is_some())
    }

    /// About the rows that will be kept.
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

    /// Returns what the teacher should know about earlier rows. After an error it can be called again.
    pub fn enter(&mut self, grade: &Grade, suite: &SuiteId) -> Result<Vec<String>> {
        let Snapshot { bytes, mut table, .. } = self.read()?;
        let mut messages = self.enter_lost_rows(&mut table);
        let fresh = cells::of(grade);
        let change = table.merge(&fresh, self.index.written_cells(&grade.submission));
        messages.extend(describe(&change, &fresh));
        self.write(&table, bytes)?;

        let replaced = if let RowChange::Replaced { old } = change { Some(old) } else { None };
        self.entered.insert(grade.submission.clone(), replaced);
        self.index.insert(&grade.submission, suite, fresh);
        self.write_index()?;
        Ok(messages)
    }

    /// A spreadsheet that was opened earlier saves the table without this run's rows.
    fn enter_lost_rows(&self, table: &mut Table) -> Vec<String> {
        let mut messages = Vec::new();
        let names: BTreeSet<_> = table.names().into_iter().map(str::to_owned).collect();
        for (submission, replaced) in &self.entered {
            let Some(fresh) = self.index.written_cells(submission) else { continue };
            let is_old_row = |old: &Cells| {
                table
                    .find(submission)
                    .is_some_and(|row| cells::have_one_result(old, &table.cells(row)))
            };
            if !names.contains(submission) || replaced.as_ref().is_some_and(is_old_row) {
                let message = describe(&table.merge(fresh, None), fresh);
                messages.extend(message.map(|text| format!("for {}, {text}", quote(submission))));
            }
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

    /// Fails if the file no longer holds the bytes that were `read`.
    fn write(&self, table: &Table, read: Option<Vec<u8>>) -> Result<()> {
        // The teacher may have put a link in its place.
        let path = self.folder.join(TABLE);
        let path = path.canonicalize().unwrap_or(path);
        self.keep_replaced_rows(table, &path)?;
        let draft = Draft::write(&path, &table.sheet.to_csv()?, &path)?;
        draft.sync()?;
        ensure!(disk::read_if_present(&path)? == read, "{}: it keeps changing", path.display());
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
        let draft = Draft::write(&self.folder.join(REPLACED), &sheet.to_csv()?, table_path)?;
        draft.sync()?;
        draft.finish()
    }

    fn read_replaced(&self) -> Result<Option<Sheet>> {
        disk::parse_if_present(&self.folder.join(REPLACED), |bytes| {
            Sheet::parse(bytes, &Column::Submission.to_string()).map_err(with_advice)
        })
    }

    fn write_index(&self) -> Result<()> {
        // It holds grades too, so it is as private as the table.
        let content = serde_json::to_vec(&self.index)?;
        Draft::write(&self.folder.join(INDEX), &content, &self.folder.join(TABLE))?.finish()
    }
}

fn with_advice(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}; {ADVICE}")
}

fn describe(change: &RowChange, fresh: &Cells) -> Option<String> {
    let shown =
        |score: &str| if score.is_empty() { "none".into() } else { excerpt(score).into_owned() };
    let new = shown(&fresh[&Column::Score]);
    match change {
        RowChange::Added | RowChange::Refreshed { edited_score: None } => None,
        RowChange::Refreshed { edited_score: Some(score) } => {
            Some(format!("your score {} is kept in place of {new}", shown(score)))
        }
        RowChange::Replaced { old } => Some(format!(
            "the score was {} and is now {new}, and the old row is in {REPLACED}",
            shown(&old[&Column::Score])
        )),
    }
}
