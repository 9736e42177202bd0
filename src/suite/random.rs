//! Random choices that are the same on every platform. rand's own may change between versions.

use std::ops::RangeInclusive;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Dice(Pcg64);

impl Dice {
    pub fn new(seed: i64) -> Self {
        Self(Pcg64::seed_from_u64(seed as u64))
    }

    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (least, most) = range.into_inner();
        least + (self.0.next_u64() % (most - least + 1) as u64) as i64
    }

    pub fn one_in(&mut self, odds: i64) -> bool {
        self.roll(1..=odds) == 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() as i64 - 1) as usize].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.roll(0..=index as i64) as usize);
        }
    }
}
