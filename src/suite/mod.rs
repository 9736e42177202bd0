//! The test suites: designed corner cases, the hidden suite's found games and then seeded games, or the lessons.

pub mod designed;
mod found;
mod hidden;
pub mod lessons;
mod random;
mod recorder;
mod route;
mod seeded;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::Serialize;

use crate::puzzle::Puzzle;
use random::Random;

/// Below 2⁵³, so that a seed survives JSON.
pub const SEEDS: RangeInclusive<i64> = 0..=(1 << 53) - 1;
pub const COUNTS: RangeInclusive<i64> = 1..=1_000;
pub const DEFAULT_COUNT: i64 = 50;

/// The puzzle's three samples, which are the first tests of the public suite.
pub static SAMPLES: LazyLock<Vec<Test>> = LazyLock::new(|| designed::all().take(3).collect());

/// Added to a seed, these give the hidden suite numbers that no public suite has.
const HIDDEN_CASES_OFFSET: i64 = 1 << 53;
const HIDDEN_GAMES_OFFSET: i64 = 1 << 54;
const FOUND_GAMES_OFFSET: i64 = 1 << 55;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SuiteKind {
    /// The samples and fixed corner cases come first.
    #[default]
    Public,
    /// Every test depends on the seed.
    Hidden,
    /// Fixed, tiny games that bring in one rule at a time.
    Lessons,
}

impl SuiteKind {
    pub fn default_seed(self) -> Result<i64, getrandom::Error> {
        match self {
            Self::Public | Self::Lessons => Ok(0),
            Self::Hidden => Ok(getrandom::u64()? as i64 & SEEDS.end()),
        }
    }
}

/// A named puzzle that a program is to be run on.
pub struct Test {
    pub name: String,
    pub puzzle: Puzzle,
}

/// The tests on which a program is graded.
pub fn hidden_tests(seed: i64) -> Vec<Test> {
    generate(SuiteKind::Hidden, seed, DEFAULT_COUNT).collect()
}

/// Distinct, officially valid tests. A smaller count gives a prefix of a larger one.
pub fn generate(kind: SuiteKind, seed: i64, count: i64) -> impl Iterator<Item = Test> {
    let tests: Box<dyn Iterator<Item = Test>> = match kind {
        SuiteKind::Public => Box::new(designed::all().chain(seeded::endless(seed))),
        SuiteKind::Hidden => {
            let cases = hidden::all(Random::new(seed + HIDDEN_CASES_OFFSET));
            let found = found::all(Random::new(seed + FOUND_GAMES_OFFSET));
            Box::new(cases.chain(found).chain(seeded::endless(seed + HIDDEN_GAMES_OFFSET)))
        }
        SuiteKind::Lessons => Box::new(lessons::all()),
    };
    let mut seen = HashSet::new();
    tests
        .filter(move |test| seen.insert(test.puzzle.to_string()))
        .zip(1..=count)
        .map(|(test, number)| Test { name: format!("{number:04}-{}", test.name), ..test })
}
