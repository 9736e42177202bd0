//! The test suite: the samples, then designed corner cases, then seeded games.

pub mod designed;
mod random;
mod recorder;
mod seeded;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::puzzle::Puzzle;

/// Below 2⁵³, so that a seed survives JSON.
pub const SEEDS: RangeInclusive<i64> = 0..=(1 << 53) - 1;
pub const COUNTS: RangeInclusive<i64> = 1..=1_000;
pub const DEFAULT_COUNT: i64 = 50;

pub struct Test {
    pub name: String,
    pub puzzle: Puzzle,
}

/// Distinct, officially valid tests. A smaller count gives a prefix of a larger one.
pub fn generate(seed: i64, count: i64) -> impl Iterator<Item = Test> {
    let mut seen = HashSet::new();
    (designed::all().chain(seeded::endless(seed)))
        .filter(move |test| seen.insert(test.puzzle.to_string()))
        .zip(1..=count)
        .map(|(test, number)| Test { name: format!("{number:04}-{}", test.name), ..test })
}
