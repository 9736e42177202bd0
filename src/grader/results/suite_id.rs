//! Tells whether a row's tests came from this version and the folder's present seed.

use serde::{Deserialize, Serialize};

use crate::suite::hidden_tests;

#[derive(Clone, Serialize, Deserialize)]
pub struct SuiteId {
    version: String,
    /// The checksum of the suite that the folder's own seed gives.
    checksum: u32,
}

/// What has given a row its tests, compared with this run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GradedBy {
    ThisSuite,
    AnotherSeed,
    OlderVersion,
}

impl SuiteId {
    pub fn of(secret: i64) -> Self {
        let inputs: String =
            hidden_tests(secret).iter().map(|test| test.puzzle.to_string()).collect();
        let checksum = crc32fast::hash(inputs.as_bytes());
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), checksum }
    }

    pub fn compared_with(&self, current: &Self) -> GradedBy {
        if self.version != current.version {
            GradedBy::OlderVersion
        } else if self.checksum != current.checksum {
            GradedBy::AnotherSeed
        } else {
            GradedBy::ThisSuite
        }
    }
}
