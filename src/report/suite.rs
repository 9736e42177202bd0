//! The suite, with each test's answer and the mistakes that it catches.

use serde::Serialize;

use crate::suite::SuiteKind;

#[derive(Serialize)]
pub struct Suite {
    pub version: &'static str,
    pub suite: SuiteKind,
    pub seed: i64,
    /// With it, the judge can tell that a batch has lost cases.
    pub count: usize,
    pub cases: Vec<SuiteCase>,
}

#[derive(Serialize)]
pub struct SuiteCase {
    pub name: String,
    pub input: String,
    pub expected: i64,
    pub catches: Vec<&'static str>,
}
