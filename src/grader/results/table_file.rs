//! Reads and writes `table.csv` and `replaced.csv`.
//!
//! The table is read again for every change, since the teacher may save it at any time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use chrono::{DateTime, SecondsFormat, Utc};

use super::cells::Column;
use super::disk::{self, UnfinishedFile};
use super::sheet::Sheet;
use super::table::Table;
use super::{REPLACED, TABLE, row_names};

/// `replaced.csv` has these columns beside the table's.
const TIME: &str = "replaced_at";
const REASON: &str = "replaced_reason";
const ADVICE: &str = "correct it, save it as CSV in UTF-8, or move it away";

pub struct TableFile {
    folder: PathBuf,
    /// The table as this run last wrote it.
    written_bytes: Vec<u8>,
    /// How many rows this run has added since anyone else saved the table.
    new_rows: usize,
}

/// The table as it was read.
pub struct Snapshot {
    /// There are none if the file is missing.
    pub bytes: Option<Vec<u8>>,
    pub table: Table,
    /// For each name that fits several submissions, this has the message for the teacher.
    pub unclear: BTreeMap<String, String>,
}

impl TableFile {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), written_bytes: Vec::new(), new_rows: 0 }
    }

    /// The rows get the names of the submissions that are `recorded` as graded, or are `to_grade`.
    pub fn read(&self, recorded: &BTreeSet<&str>, to_grade: &BTreeSet<&str>) -> Result<Snapshot> {
        let path = self.folder.join(TABLE);
        let bytes = disk::read_if_present(&path)?;
        let parse = || -> Result<_> {
            let table = bytes.as_deref().map(Table::parse).transpose();
            let with_advice =
                |error| anyhow!("{error:#}; {ADVICE} to get a new one without your edits");
            let mut table = table.map_err(with_advice)?.unwrap_or_default();
            if bytes.as_ref() == Some(&self.written_bytes) {
                table.new_rows = self.new_rows;
            }
            let unclear = row_names::identify(&mut table, recorded, to_grade)?;
            Ok((table, unclear))
        };
        let (table, unclear) = parse().with_context(|| path.display().to_string())?;
        Ok(Snapshot { bytes, table, unclear })
    }

    /// Fails if the file no longer holds the bytes that were read.
    pub fn write(&mut self, Snapshot { bytes, table, .. }: &Snapshot) -> Result<()> {
        // The teacher may have replaced the table with a link to it.
        let path = self.folder.join(TABLE);
        let path = path.canonicalize().unwrap_or(path);
        self.keep_replaced_rows(table, &path)?;
        let content = table.sheet.to_csv()?;
        let file = UnfinishedFile::write(&path, &content, &path)?;
        file.sync()?;
        ensure!(disk::read_if_present(&path)? == *bytes, "{}: it keeps changing", path.display());
        self.written_bytes = content;
        self.new_rows = table.new_rows;
        file.finish()
    }

    fn keep_replaced_rows(&self, table: &Table, table_path: &Path) -> Result<()> {
        if table.replaced.is_empty() {
            return Ok(());
        }
        let mut sheet = self.read_replaced()?.unwrap_or_else(|| table.sheet.without_rows());
        let header = [&table.sheet.header[..], &[TIME.to_owned(), REASON.to_owned()]].concat();
        let now =
            DateTime::<Utc>::from(SystemTime::now()).to_rfc3339_opts(SecondsFormat::Secs, true);
        for (row, reason) in &table.replaced {
            sheet.append(&header, &[&row[..], &[now.clone(), reason.to_string()]].concat());
        }
        // A write that is tried again brings the same row again, perhaps at a later time.
        let is_time: Vec<_> = sheet.header.iter().map(|name| name == TIME).collect();
        sheet.rows.dedup_by(|a, b| (0..a.len()).all(|at| is_time[at] || a[at] == b[at]));
        disk::replace_and_sync(&self.folder.join(REPLACED), &sheet.to_csv()?, table_path)
    }

    pub fn read_replaced(&self) -> Result<Option<Sheet>> {
        disk::parse_if_present(&self.folder.join(REPLACED), |bytes| {
            Sheet::parse(bytes, &Column::Submission.to_string())
                .map_err(|error| anyhow!("{error:#}; {ADVICE}"))
        })
    }
}
