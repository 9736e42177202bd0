//! Records the folder's format, and which hidden tests each row was graded on.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::quote::quote;
use crate::suite::Test;

const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Index {
    format: u32,
    /// By submission.
    suites: BTreeMap<String, SuiteId>,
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
        Self { format: FORMAT, suites: BTreeMap::new() }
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

    pub fn insert(&mut self, submission: &str, suite: &SuiteId) {
        self.suites.insert(submission.to_owned(), suite.clone());
    }

    /// One warning for each other suite that any of `submissions` was graded on.
    pub fn warnings<'a>(
        &self,
        submissions: impl Iterator<Item = &'a str>,
        current: &SuiteId,
    ) -> Vec<String> {
        let mut by_origin: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for submission in submissions {
            let origin = match self.suites.get(submission) {
                Some(suite) if suite.checksum == current.checksum => continue,
                Some(suite) if suite.version == current.version => {
                    "another seed's hidden suite".to_owned()
                }
                Some(suite) => format!("the hidden suite of version {}", suite.version),
                None => "an unknown hidden suite".to_owned(),
            };
            by_origin.entry(origin).or_default().push(submission);
        }
        let warnings = by_origin.into_iter().map(|(origin, names)| {
            let (count, first) = (names.len(), quote(names[0]));
            format!(
                "{count} of the kept rows, such as {first}, came from {origin}; grade them again"
            )
        });
        warnings.collect()
    }
}
