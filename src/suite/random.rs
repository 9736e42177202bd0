//! Random choices that are the same on every platform. rand's own may change between versions.

use std::ops::RangeInclusive;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: i64) -> Self {
        Self(Pcg64::seed_from_u64(seed as u64))
    }

    pub fn in_range(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (min, max) = range.into_inner();
        min + (self.0.next_u64() % (max - min + 1) as u64) as i64
    }

    pub fn one_in(&mut self, odds: i64) -> bool {
        self.in_range(1..=odds) == 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.in_range(0..=choices.len() as i64 - 1) as usize].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.in_range(0..=index as i64) as usize);
        }
    }
}
