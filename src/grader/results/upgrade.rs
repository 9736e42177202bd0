//! Fills in what the index of an older version lacks, from the other files of its folder.

use std::fs;
use std::path::Path;

use super::cells::{self, Cells, Column};
use super::index::{FORMAT, Index};
use super::row_files::RowFiles;
use super::sheet::Sheet;
use super::table::Table;
use super::{FEEDBACK, folder_name, format_1};
use crate::grader::marking::marks::MACHINE_FAULT;

pub fn complete(index: &mut Index, folder: &Path, table: &Table, replaced: Option<Sheet>) {
    match index.upgrade() {
        FORMAT => return,
        1 => recover_written_cells(index, folder, table),
        2 => recover_earlier_rows(index, replaced),
        _ => {}
    }
    recover_feedback(index, folder);
    recover_machine_faults(index);
}

/// Up to format 4, only the note tells a fault of the machine from one of the submission.
fn recover_machine_faults(index: &mut Index) {
    let is_fault = |(_, cells): &(&str, &Cells)| {
        let note = cells.get(&Column::Note);
        cells::score_in(cells).is_none() && note.is_some_and(|note| note.contains(MACHINE_FAULT))
    };
    let faults: Vec<_> = index.rows().filter(is_fault).map(|(name, _)| name.to_owned()).collect();
    for submission in faults {
        index.origin_mut(&submission).is_machine_fault = true;
    }
}

fn recover_written_cells(index: &mut Index, folder: &Path, table: &Table) {
    for (row, submission) in table.names().into_iter().enumerate() {
        let path = folder.join(folder_name(submission)).join(FEEDBACK);
        let feedback = fs::read_to_string(path).unwrap_or_default();
        if let Some(cells) = format_1::written_cells(&feedback, &table.cells(row)) {
            index.set_written_cells(submission, cells);
        }
    }
}

/// Format 2 keeps earlier rows only in `replaced.csv`.
fn recover_earlier_rows(index: &mut Index, replaced: Option<Sheet>) {
    let Some(Ok(replaced)) = replaced.map(Table::of_sheet) else { return };
    for (row, submission) in replaced.names().into_iter().enumerate() {
        index.add_earlier_row(submission, 0, replaced.cells(row));
    }
}

fn recover_feedback(index: &mut Index, folder: &Path) {
    let mut recovered = Vec::new();
    for (submission, cells) in index.rows().filter(|(name, _)| index.feedback(name).is_none()) {
        let text = RowFiles::of(folder, submission).unedited_feedback(cells::score_in(cells));
        recovered.push((submission.to_owned(), text.unwrap_or_else(|| cells::feedback_in(cells))));
    }
    for (submission, text) in recovered {
        index.set_feedback(&submission, Some(text));
    }
}
