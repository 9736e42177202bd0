//! Judge batches that cost the server as much as possible.

use serde_json::json;

use super::http::{Request, post};
use super::plain::{self, Input};
use super::shapes;

pub const CASES: usize = 1_000;

pub struct CostlyBatch {
    pub name: &'static str,
    /// Each input with its output.
    pub cases: Vec<(Input, i64)>,
}

impl CostlyBatch {
    pub fn request(&self) -> Request {
        let case =
            |(input, output): &(Input, i64)| json!({"input": input.to_string(), "output": output});
        let cases: Vec<_> = self.cases.iter().map(case).collect();
        post("/v1/judge/batch", json!({"cases": cases}).to_string())
    }
}

pub fn costly_batches() -> Vec<CostlyBatch> {
    let one_too_many = |name, input: Input| {
        let output = plain::play(&input, |_| {}) + 1;
        CostlyBatch { name, cases: vec![(input, output); CASES] }
    };
    vec![
        one_too_many("longest games, one too many", shapes::longest_official()),
        one_too_many("the same off the rim", shapes::long_official_off_the_rim()),
    ]
}
