//! What a row held before: the grades of its earlier code, and its earlier cells.

use serde::{Deserialize, Serialize};

use super::cells::{self, Cells, Column};
use super::origin::Origin;
use super::suite_id::SuiteId;

/// A row remembers this many earlier grades, and as many earlier rows.
const MAX_REMEMBERED: usize = 20;

/// The last grade of code that the student has since changed. The row gets it back if that code returns.
#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierGrade {
    /// The judge's own cells.
    pub cells: Cells,
    /// The teacher's cells.
    pub edits: Cells,
    pub feedback: Option<String>,
    pub suite: SuiteId,
    pub origin: Origin,
    /// The numbered folder in `.replaced` that has its evidence and its edited feedback, if it had any.
    pub place: Option<u32>,
}

/// Cells that the table has shown, and that a spreadsheet could save again.
#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierRow {
    #[serde(default)]
    pub code_number: u32,
    #[serde(flatten)]
    pub cells: Cells,
}

impl EarlierRow {
    /// In how many cells `other` differs. A teacher may give one score to two rows, so it tells nothing.
    pub fn distance_to(&self, other: &Cells) -> usize {
        let mismatches = cells::mismatches(other, &self.cells);
        mismatches.into_iter().filter(|&column| column != Column::Score).count()
    }
}

pub fn forget_the_oldest<T>(list: &mut Vec<T>) {
    list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
}
