//! The suite, with each test's answer and the mistakes that it catches.

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::judge::caught_by;
use crate::suite::{self, Test};

#[derive(Serialize)]
pub struct Suite {
    version: &'static str,
    seed: i64,
    cases: Vec<SuiteCase>,
}

#[derive(Serialize)]
struct SuiteCase {
    name: String,
    input: String,
    expected: i64,
    catches: Vec<&'static str>,
}

impl Suite {
    /// An upper bound on the bytes of one case as JSON.
    pub const CASE_BYTES: usize = 2_400;

    /// `proceed` is asked between cases, and its error ends the work.
    pub fn new(
        seed: i64,
        count: i64,
        proceed: impl Fn() -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let case = |Test { name, puzzle }| {
            proceed()?;
            let expected = Game::play(&puzzle).ending.end_second;
            let catches = caught_by(&puzzle, expected);
            Ok(SuiteCase { name, input: puzzle.to_string(), expected, catches })
        };
        let cases = suite::generate(seed, count).map(case).collect::<Result<_, _>>()?;
        Ok(Self { version: env!("CARGO_PKG_VERSION"), seed, cases })
    }
}
