//! Records the folder's format, which hidden tests each row was graded on, and what the judge wrote in it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::cells::Cells;
use crate::quote::quote;
use crate::suite::Test;

const FORMAT: u32 = 2;
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Index {
    format: u32,
    /// By submission.
    suites: BTreeMap<String, SuiteId>,
    /// By submission. A cell of the table that differs from these is the teacher's.
    #[serde(default)]
    rows: BTreeMap<String, Cells>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SuiteId {
    version: String,
    /// Of the tests' inputs. It changes with the seed, and with a version that has other tests.
    checksum: u32,
}

impl SuiteId {
    pub fn of(tests: &[Test]) -> Self {
        let inputs: String = tests.iter().map(|test| test.puzzle.to_string()).collect();
        Self { version: VERSION.to_owned(), checksum: crc32fast::hash(inputs.as_bytes()) }
    }
}

impl Default for Index {
    fn default() -> Self {
        Self { format: FORMAT, suites: BTreeMap::new(), rows: BTreeMap::new() }
    }
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }
        let damaged = "it is damaged; remove it";
        let AnyFormat { format } = serde_json::from_slice(bytes).context(damaged)?;
        ensure!(
            format <= FORMAT,
            "the folder has format {format}, which needs a newer snake-judge"
        );
        serde_json::from_slice(bytes).context(damaged)
    }

    /// Returns whether the format was an older one.
    pub fn upgrade(&mut self) -> bool {
        std::mem::replace(&mut self.format, FORMAT) < FORMAT
    }

    pub fn submissions(&self) -> BTreeSet<&str> {
        self.suites.keys().map(String::as_str).collect()
    }

    pub fn written_cells(&self, submission: &str) -> Option<&Cells> {
        self.rows.get(submission)
    }

    pub fn set_written_cells(&mut self, submission: &str, cells: Cells) {
        self.rows.insert(submission.to_owned(), cells);
    }

    pub fn insert(&mut self, submission: &str, suite: &SuiteId, cells: Cells) {
        self.suites.insert(submission.to_owned(), suite.clone());
        self.set_written_cells(submission, cells);
    }

    /// One warning for each other suite that any of `submissions` was graded on.
    pub fn warnings<'a>(
        &self,
        submissions: impl Iterator<Item = &'a str>,
        current: &SuiteId,
    ) -> Vec<String> {
        let mut by_trouble: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for submission in submissions {
            let trouble = match self.suites.get(submission) {
                Some(suite) if suite.checksum == current.checksum => continue,
                Some(suite) if suite.version == current.version => {
                    "came from another seed's hidden suite; grade them again".to_owned()
                }
                Some(SuiteId { version, .. }) => {
                    format!("came from the hidden suite of version {version}; grade them again")
                }
                None => "have names that were not graded here; if a name has been changed, change \
                         it back, or its submission gets a second row"
                    .to_owned(),
            };
            by_trouble.entry(trouble).or_default().push(submission);
        }
        let warnings = by_trouble.into_iter().map(|(trouble, names)| {
            format!("{} of the kept rows, such as {}, {trouble}", names.len(), quote(names[0]))
        });
        warnings.collect()
    }
}
