//! The judge's own columns of the table, and the cells that it writes for a grade.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::grader::explain::feedback::verdict_line;
use crate::grader::marking::marks::{Grade, Marks};

/// A spreadsheet takes a cell that starts with this mark for text.
const TEXT_MARK: char = '\'';

/// A new table has its columns in this order.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    Submission,
    File,
    Verdict,
    Score,
    Passed,
    Total,
    RightLastNumber,
    Cause,
    CpuSeconds,
    MemoryMib,
    Note,
}

pub type Cells = BTreeMap<Column, String>;

pub fn of(grade: &Grade) -> Cells {
    let mark =
        |cell: fn(&Marks) -> Option<String>| grade.marks().and_then(cell).unwrap_or_default();
    Cells::from([
        (Column::Submission, as_text(&grade.submission)),
        (Column::File, as_text(&grade.remarks.file)),
        (Column::Verdict, grade.verdict()),
        (Column::Score, mark(|marks| Some(marks.score().to_string()))),
        (Column::Passed, mark(|marks| Some(marks.passed.to_string()))),
        (Column::Total, mark(|marks| Some(marks.total.to_string()))),
        (Column::RightLastNumber, mark(|marks| Some(marks.right_last_number.to_string()))),
        (Column::Cause, mark(|marks| Some(marks.cause.clone()))),
        (Column::CpuSeconds, mark(|marks| Some(format!("{:.3}", marks.cpu_seconds?)))),
        (Column::MemoryMib, mark(|marks| Some(marks.memory_bytes?.div_ceil(1 << 20).to_string()))),
        (Column::Note, as_text(&grade.notes().join("; "))),
    ])
}

/// As much of a lost feedback as the row shows.
pub fn feedback_in(cells: &Cells) -> String {
    let cell = |column| cells.get(&column).map_or("", String::as_str);
    match [Column::Verdict, Column::Passed, Column::Total].map(cell) {
        [verdict, _, ""] => format!("{verdict}\n"),
        [verdict, passed, total] => verdict_line(verdict, passed, total),
    }
}

pub fn score_in(cells: &Cells) -> Option<u8> {
    cells.get(&Column::Score)?.parse().ok()
}

pub fn have_the_same_verdict(a: &Cells, b: &Cells) -> bool {
    a.get(&Column::Verdict) == b.get(&Column::Verdict)
}

/// The columns that both rows have, and in which they say different things.
pub fn differences(a: &Cells, b: &Cells) -> Vec<Column> {
    let differs =
        |column: &Column| b.get(column).is_some_and(|cell| !say_the_same(&a[column], cell));
    a.keys().copied().filter(differs).collect()
}

/// The columns of `row` that `model` lacks, or in which it says something else.
pub fn mismatches(row: &Cells, model: &Cells) -> Vec<Column> {
    let fits =
        |column: &Column| model.get(column).is_some_and(|cell| say_the_same(&row[column], cell));
    row.keys().copied().filter(|column| !fits(column)).collect()
}

/// A spreadsheet saves `0.150` as `0.15` or `0,15`, and may drop the text mark. That is no edit.
pub fn say_the_same(a: &str, b: &str) -> bool {
    text_of(a) == text_of(b) || number_in(a).is_some_and(|number| number_in(b) == Some(number))
}

pub fn number_in(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Keeps a spreadsheet from taking `text` for a formula.
pub fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@', TEXT_MARK]) {
        format!("{TEXT_MARK}{text}")
    } else {
        text.to_owned()
    }
}

pub fn text_of(cell: &str) -> &str {
    cell.strip_prefix(TEXT_MARK).unwrap_or(cell)
}
