//! `table.csv`, which belongs to the teacher. The judge changes only its own cells of its own rows.

use std::collections::BTreeMap;

use anyhow::Result;
use strum::VariantArray;

use super::cells::{self, Cells, Column};
use super::history::EarlierRow;
use super::sheet::{Row, Sheet};

pub struct Table {
    pub sheet: Sheet,
    positions: BTreeMap<Column, usize>,
    /// These rows have been replaced since the table was read.
    pub replaced: Vec<(Row, Reason)>,
    /// How many rows at the end are too new for any formula to refer to. A new row is sorted in among them.
    pub new_rows: usize,
}

/// Why a row is replaced, as `replaced.csv` says it.
#[derive(Clone, Copy, strum::Display)]
pub enum Reason {
    #[strum(to_string = "its code has changed")]
    NewCode,
    #[strum(to_string = "its upload has changed, and an older version kept no record of its code")]
    NewUpload,
    #[strum(to_string = "its earlier code is back")]
    EarlierCode,
    #[strum(to_string = "the same code has got another verdict")]
    NewVerdict,
    #[strum(to_string = "it was an old copy, which a spreadsheet had saved")]
    OldCopy,
}

/// What a grade has done to the table.
pub enum RowChange {
    Added,
    /// The code and the verdict are the same as before.
    Refreshed,
    /// The code and the verdict are the same, and the teacher's own score stays.
    RefreshedButForScore {
        old: Cells,
    },
    Replaced {
        old: Cells,
        /// The columns of the old row that the teacher had changed.
        edits: Vec<Column>,
    },
}

impl Default for Table {
    fn default() -> Self {
        let sheet = Sheet::new(Column::VARIANTS.iter().map(Column::to_string).collect());
        let positions = Column::VARIANTS.iter().copied().zip(0..).collect();
        Self { sheet, positions, replaced: Vec::new(), new_rows: 0 }
    }
}

impl Table {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::of_sheet(Sheet::parse(bytes, &Column::Submission.to_string())?)
    }

    pub fn of_sheet(sheet: Sheet) -> Result<Self> {
        let position = |&column: &Column| Ok((column, sheet.column(&column.to_string())?));
        let positions = Column::VARIANTS.iter().map(position).collect::<Result<_>>()?;
        Ok(Self { sheet, positions, replaced: Vec::new(), new_rows: 0 })
    }

    /// The submission of each row.
    pub fn names(&self) -> Vec<&str> {
        let position = self.positions[&Column::Submission];
        self.sheet.rows.iter().map(|row| cells::text_of(&row[position])).collect()
    }

    pub fn find(&self, submission: &str) -> Option<usize> {
        self.names().iter().position(|name| *name == submission)
    }

    pub fn cells(&self, row: usize) -> Cells {
        let row = &self.sheet.rows[row];
        self.positions.iter().map(|(&column, &position)| (column, row[position].clone())).collect()
    }

    pub fn set(&mut self, row: usize, cells: &Cells) {
        for (column, cell) in cells {
            self.sheet.rows[row][self.positions[column]] = cell.clone();
        }
    }

    /// Enters a submission's `fresh` cells. `written` is what the judge wrote for it before, as far
    /// as that is known. Without a `change` to its code, only another verdict replaces the row.
    pub fn merge(
        &mut self,
        fresh: &Cells,
        written: Option<&Cells>,
        change: Option<Reason>,
    ) -> RowChange {
        let submission = cells::text_of(&fresh[&Column::Submission]);
        let Some(row) = self.find(submission) else {
            let row = self.add_row_for(submission);
            self.set(row, fresh);
            return RowChange::Added;
        };
        let old = self.cells(row);
        let has_new_verdict = !cells::have_the_same_verdict(written.unwrap_or(&old), fresh);
        if let Some(reason) = change.or(has_new_verdict.then_some(Reason::NewVerdict)) {
            self.replaced.push((self.sheet.rows[row].clone(), reason));
            self.set(row, fresh);
            let edits = cells::differences(&old, written.unwrap_or(&old));
            return RowChange::Replaced { old, edits };
        }

        let mut unedited = fresh.clone();
        unedited.retain(|column, fresh| {
            let written = written.and_then(|written| written.get(column));
            cells::say_the_same(&old[column], fresh) || !is_edited(*column, &old[column], written)
        });
        self.set(row, &unedited);
        if unedited.contains_key(&Column::Score) {
            RowChange::Refreshed
        } else {
            RowChange::RefreshedButForScore { old }
        }
    }

    /// Brings a row up to date if all its cells are those of an `earlier` row, as when a spreadsheet that
    /// was opened before a run is saved after it. Returns the cells that it had.
    pub fn update_old_copy(
        &mut self,
        row: usize,
        current: &Cells,
        earlier: &[EarlierRow],
    ) -> Option<Cells> {
        // A score that the teacher gave to this same row before may have been typed again.
        let may_be_retyped = |model: &Cells| cells::differences(model, current) == [Column::Score];
        let is_copy_of = |model: &Cells| self.shows(row, model, &[]);
        let mut models = earlier.iter().map(|row| &row.cells);
        if is_copy_of(current) || !models.any(|model| is_copy_of(model) && !may_be_retyped(model)) {
            return None;
        }
        let old = self.cells(row);
        self.replaced.push((self.sheet.rows[row].clone(), Reason::OldCopy));
        self.set(row, current);
        Some(old)
    }

    /// Whether the row has these cells in all the judge's columns but the `ignored` ones.
    pub fn shows(&self, row: usize, model: &Cells, ignored: &[Column]) -> bool {
        cells::mismatches(&self.cells(row), model).iter().all(|column| ignored.contains(column))
    }

    fn add_row_for(&mut self, submission: &str) -> usize {
        let names = self.names();
        let first_new = names.len() - self.new_rows;
        let row = first_new
            + names[first_new..].partition_point(|name| natord::compare(name, submission).is_le());
        self.sheet.rows.insert(row, vec![String::new(); self.sheet.header.len()]);
        self.new_rows += 1;
        row
    }
}

fn is_edited(column: Column, cell: &str, written: Option<&String>) -> bool {
    if let Some(written) = written {
        return !cells::say_the_same(cell, written);
    }
    // With no record, any text may be the teacher's. A measurement differs from run to run.
    let is_measured = matches!(column, Column::CpuSeconds | Column::MemoryMib);
    let is_measurement = is_measured && cells::number_in(cell).is_some();
    !cell.is_empty() && !is_measurement
}
