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
        many_singles_fit(),
        pairs_fit_until_the_last_case(),
    ]
}

/// A short wrong game that many mistakes explain, and long right ones that rule none of them out.
fn many_singles_fit() -> CostlyBatch {
    let long = Input { apples: Vec::new(), ..shapes::long_official_off_the_rim() };
    let mut cases = vec![(Input::parse("5 3 1 2 1 3 1 4 3 4 D 5 D 6 D"), 8)];
    cases.extend(vec![(long.clone(), plain::play(&long, |_| {})); CASES - 1]);
    CostlyBatch { name: "many single mistakes fit", cases }
}

/// No mistake explains the last output, so the search for pairs uses all the work that it is allowed.
fn pairs_fit_until_the_last_case() -> CostlyBatch {
    let long = shapes::long_official_off_the_rim();
    let mut cases = vec![(long.clone(), plain::play(&long, |_| {}) + 1); CASES - 1];
    cases.push((shapes::longest_official(), 77));
    CostlyBatch { name: "pairs fit until the last case", cases }
}
