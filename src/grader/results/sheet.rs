//! A CSV file as a spreadsheet may have saved it.

use anyhow::{Context, Result, anyhow, bail, ensure};

/// Spreadsheets use a semicolon where the comma is the decimal mark.
const SEPARATORS: [u8; 3] = *b",;\t";
/// Excel reads a file as UTF-8 only if it starts with this mark.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub type Row = Vec<String>;

pub struct Sheet {
    separator: u8,
    pub header: Row,
    /// Every row is as long as the header.
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn new(header: Row) -> Self {
        Self { separator: SEPARATORS[0], header, rows: Vec::new() }
    }

    pub fn without_rows(&self) -> Self {
        Self { separator: self.separator, ..Self::new(self.header.clone()) }
    }

    /// The separator is the one with which line 1 has the column `key`.
    pub fn parse(bytes: &[u8], key: &str) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            anyhow!("line {line} is not UTF-8")
        })?;
        for separator in SEPARATORS {
            let mut reader = csv::ReaderBuilder::new()
                .delimiter(separator)
                .flexible(true)
                .from_reader(text.as_bytes());
            let header: Row = reader.headers()?.iter().map(str::to_owned).collect();
            if header.iter().any(|name| is_named(name, key)) {
                let mut sheet = Self { separator, header, rows: Vec::new() };
                reader.records().try_for_each(|record| sheet.add_record(&record?))?;
                return Ok(sheet);
            }
        }
        bail!("line 1 has no column `{key}`")
    }

    fn add_record(&mut self, record: &csv::StringRecord) -> Result<()> {
        let (width, line) = (self.header.len(), record.position().map_or(0, csv::Position::line));
        ensure!(record.iter().skip(width).all(is_blank), "line {line} has more cells than line 1");
        // A spreadsheet saves a row that was cleared as a line of separators.
        if !record.iter().all(is_blank) {
            let mut row: Row = record.iter().map(str::to_owned).collect();
            row.resize(width, String::new());
            self.rows.push(row);
        }
        Ok(())
    }

    /// The position of the one column of that name.
    pub fn column(&self, name: &str) -> Result<usize> {
        let mut positions = (0..self.header.len()).filter(|&at| is_named(&self.header[at], name));
        let first = positions.next().with_context(|| format!("line 1 has no column `{name}`"))?;
        ensure!(positions.next().is_none(), "line 1 has two columns `{name}`");
        Ok(first)
    }

    /// Adds a row of another sheet, whose columns are `header`. Missing columns are added.
    pub fn append(&mut self, header: &[String], cells: &[String]) {
        let mut placed = vec![None; self.header.len()];
        for (name, cell) in header.iter().zip(cells) {
            let is_free = |&at: &usize| self.header[at] == *name && placed[at].is_none();
            match (0..placed.len()).find(is_free) {
                Some(at) => placed[at] = Some(cell.clone()),
                None => {
                    self.header.push(name.clone());
                    self.rows.iter_mut().for_each(|row| row.push(String::new()));
                    placed.push(Some(cell.clone()));
                }
            }
        }
        self.rows.push(placed.into_iter().map(Option::unwrap_or_default).collect());
    }

    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let start = Vec::from(BYTE_ORDER_MARK);
        let mut writer = csv::WriterBuilder::new().delimiter(self.separator).from_writer(start);
        writer.write_record(&self.header)?;
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

fn is_named(heading: &str, name: &str) -> bool {
    heading.trim().eq_ignore_ascii_case(name)
}
