//! `table.csv`, which belongs to the teacher. The judge changes only its own cells of its own rows.

use std::collections::BTreeMap;

use anyhow::Result;
use strum::VariantArray;

use super::cells::{self, Cells, Column};
use super::sheet::{Row, Sheet};

pub struct Table {
    pub sheet: Sheet,
    positions: BTreeMap<Column, usize>,
    /// The rows as they were before they were replaced, since the table was read.
    pub replaced: Vec<Row>,
}

/// What a grade has done to the table.
pub enum RowChange {
    Added,
    /// The result is the same as before.
    Refreshed {
        edited_score: Option<String>,
    },
    Replaced {
        old: Cells,
    },
}

impl Default for Table {
    fn default() -> Self {
        let sheet = Sheet::new(Column::VARIANTS.iter().map(Column::to_string).collect());
        let positions = Column::VARIANTS.iter().copied().zip(0..).collect();
        Self { sheet, positions, replaced: Vec::new() }
    }
}

impl Table {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let sheet = Sheet::parse(bytes, &Column::Submission.to_string())?;
        let position = |&column: &Column| Ok((column, sheet.column(&column.to_string())?));
        let positions = Column::VARIANTS.iter().map(position).collect::<Result<_>>()?;
        Ok(Self { sheet, positions, replaced: Vec::new() })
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
    /// as that is known.
    pub fn merge(&mut self, fresh: &Cells, written: Option<&Cells>) -> RowChange {
        let submission = cells::text_of(&fresh[&Column::Submission]);
        let Some(row) = self.find(submission) else {
            let row = self.add_row_for(submission);
            self.set(row, fresh);
            return RowChange::Added;
        };
        let old = self.cells(row);
        if !cells::have_one_result(written.unwrap_or(&old), fresh) {
            self.replaced.push(self.sheet.rows[row].clone());
            self.set(row, fresh);
            return RowChange::Replaced { old };
        }

        let mut unedited = fresh.clone();
        unedited.retain(|column, fresh| {
            let written = written.and_then(|written| written.get(column));
            cells::say_the_same(&old[column], fresh) || !is_edited(*column, &old[column], written)
        });
        self.set(row, &unedited);
        let is_score_edited = !unedited.contains_key(&Column::Score);
        RowChange::Refreshed { edited_score: is_score_edited.then(|| old[&Column::Score].clone()) }
    }

    /// In its place by name, or at the end if the teacher has chosen another order.
    fn add_row_for(&mut self, submission: &str) -> usize {
        let names = self.names();
        let is_in_order = |a: &str, b: &str| natord::compare(a, b).is_le();
        let row = if names.is_sorted_by(|a, b| is_in_order(a, b)) {
            names.partition_point(|name| is_in_order(name, submission))
        } else {
            names.len()
        };
        self.sheet.rows.insert(row, vec![String::new(); self.sheet.header.len()]);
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
