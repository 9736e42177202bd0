//! `table.csv`. The rows that are kept stay as they are, with any change that the teacher has made.

use anyhow::{Context, Result, ensure};

use crate::grade::marks::{Grade, Marks, NOT_GRADED};

const COLUMNS: [&str; 11] = [
    "submission",
    "file",
    "verdict",
    "score",
    "passed",
    "total",
    "right_last_number",
    "cause",
    "cpu_seconds",
    "memory_mib",
    "note",
];
/// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A cell that starts with it is text to a spreadsheet.
const TEXT_MARK: char = '\'';

type Row = [String; COLUMNS.len()];

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
}

impl Table {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const ADVICE: &str = "restore it, save it as CSV in UTF-8, or move it away";
        let mut reader = csv::Reader::from_reader(bytes);
        let has_our_columns = reader.headers().is_ok_and(|header| header == COLUMNS.as_slice());
        ensure!(has_our_columns, "line 1 is not `{}`; {ADVICE}", COLUMNS.join(","));
        let rows = reader.deserialize().collect::<Result<Vec<Row>, _>>();
        let mut rows = rows.with_context(|| format!("cannot keep its rows; {ADVICE}"))?;
        // A spreadsheet saves a row that was cleared as a line of commas.
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        Ok(Self { rows })
    }

    pub fn graded_submissions(&self) -> impl Iterator<Item = &str> {
        let graded = self.rows.iter().filter(|[_, _, verdict, ..]| verdict != NOT_GRADED);
        graded.map(submission_of)
    }

    pub fn has_row(&self, submission: &str) -> bool {
        self.rows.iter().any(|row| submission_of(row) == submission)
    }

    /// Replaces the submission's row, if it has one.
    pub fn insert(&mut self, grade: &Grade) {
        self.rows.retain(|row| submission_of(row) != grade.submission);
        self.rows.push(row_of(grade));
        self.rows.sort_by(|a, b| natord::compare(submission_of(a), submission_of(b)));
    }

    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
        writer.write_record(COLUMNS)?;
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }
}

fn submission_of([cell, ..]: &Row) -> &str {
    cell.strip_prefix(TEXT_MARK).unwrap_or(cell)
}

fn row_of(grade: &Grade) -> Row {
    let mark =
        |cell: fn(&Marks) -> Option<String>| grade.marks().and_then(cell).unwrap_or_default();
    [
        as_text(&grade.submission),
        as_text(&grade.remarks.file),
        grade.verdict(),
        mark(|marks| Some(marks.score().to_string())),
        mark(|marks| Some(marks.passed.to_string())),
        mark(|marks| Some(marks.total.to_string())),
        mark(|marks| Some(marks.right_last_number.to_string())),
        mark(|marks| Some(marks.cause.clone())),
        mark(|marks| Some(format!("{:.3}", marks.cpu_seconds?))),
        mark(|marks| Some(marks.memory_bytes?.div_ceil(1 << 20).to_string())),
        as_text(&grade.notes().join("; ")),
    ]
}

/// Keeps a spreadsheet from taking `text` for a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@', TEXT_MARK]) {
        format!("{TEXT_MARK}{text}")
    } else {
        text.to_owned()
    }
}
