//! The legs played so far, indexed to find those that a new leg runs into.
//!
//! The index holds the bounding box of each aligned run of 1, 2, 4, … legs. For seven legs:
//!
//! ```text
//! runs of 4   [---------------]
//! runs of 2   [------] [------]   [------]
//! legs         1    2   3    4     5    6   7
//! ```
//!
//! A search goes from the newest leg to the oldest. At each leg it skips the longest run that ends
//! there and whose box the new leg misses: from 7 it may pass 7, 5–6 and 1–4 in three steps.

use super::leg::{Area, Leg};

/// The head enters at `second` a cell that it was on at `earlier`.
pub struct Crossing {
    pub second: i64,
    pub earlier: i64,
}

pub struct Track {
    legs: Vec<Leg>,
    /// The bounds of each aligned run of 1, 2, 4, … legs, at its [`slot`].
    bounds: Vec<Area>,
    /// The legs that `bounds` has caught up with. Most games need few searches or none.
    indexed: usize,
    /// The tail has left every leg before this one.
    oldest: usize,
}

impl Track {
    pub fn with_capacity(legs: usize) -> Self {
        Self { legs: Vec::with_capacity(legs), bounds: Vec::new(), indexed: 0, oldest: 0 }
    }

    pub fn push(&mut self, leg: Leg) {
        self.legs.push(leg);
    }

    pub fn forget_before(&mut self, second: i64) {
        while self.legs.get(self.oldest).is_some_and(|leg| leg.end < second) {
            self.oldest += 1;
        }
    }

    /// Whether the body still lies on a leg that the next one could touch.
    pub fn can_be_crossed(&self) -> bool {
        self.crossable_legs() > self.oldest
    }

    /// A new leg can't run into the last two: it starts at the end of one, and is parallel to the other.
    fn crossable_legs(&self) -> usize {
        self.legs.len().saturating_sub(2)
    }

    /// Where `leg` first touches each remembered leg.
    ///
    /// Where two legs overlap, only the first shared cell can be fatal. The overlap's apples are
    /// eaten, so the snake does not grow there, and each further cell was visited at least as
    /// long before the head returns to it.
    pub fn crossings(&mut self, leg: &Leg) -> impl Iterator<Item = Crossing> {
        let mut count = self.crossable_legs();
        self.index_up_to(count);
        let path = leg.entered();
        std::iter::from_fn(move || {
            while count > self.oldest {
                let mut levels = (0..=count.trailing_zeros()).rev();
                match levels.find(|&level| !self.bounds[slot(count, level)].meets(&path)) {
                    Some(missed) => count -= 1 << missed,
                    None => {
                        count -= 1;
                        let old = &self.legs[count];
                        let cell = old.covered().nearest_to(leg.cell_at(leg.start + 1));
                        let (second, earlier) = (leg.second_at(cell), old.second_at(cell));
                        return Some(Crossing { second, earlier });
                    }
                }
            }
            None
        })
    }

    pub fn into_legs(self) -> Vec<Leg> {
        self.legs
    }

    fn index_up_to(&mut self, legs: usize) {
        self.bounds.reserve(2 * self.legs.capacity() - self.bounds.len());
        for count in self.indexed + 1..=legs {
            let mut bounds = self.legs[count - 1].covered();
            // Each leg adds two slots. The second is filled later, by the run whose middle follows this leg.
            self.bounds.extend([bounds; 2]);
            for level in 0..count.trailing_zeros() {
                bounds = bounds.join(&self.bounds[slot(count - (1 << level), level)]);
                self.bounds[slot(count, level + 1)] = bounds;
            }
        }
        self.indexed = legs;
    }
}

/// Where the bounds of the 2^`level` legs that end with the `count`th are kept: at twice the
/// run's midpoint, which no other run shares.
fn slot(count: usize, level: u32) -> usize {
    2 * count - 1 - (1 << level)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Heading::{self, Down, Left, Right, Up};
    use crate::puzzle::Cell;

    /// The crossings of a last leg that goes up through ten rows of a serpentine.
    fn crossings_with_tail_at(tail_second: i64) -> Vec<(i64, i64)> {
        let mut route = [(Right, 4), (Down, 1), (Left, 4), (Down, 1)].repeat(5);
        route.extend([(Right, 2), (Up, 10)]);
        let mut last = Leg { start: 0, end: 0, from: Cell::START, heading: Right };
        let mut follow = |&(heading, steps): &(Heading, i64)| {
            last = Leg {
                start: last.end,
                end: last.end + steps,
                from: last.cell_at(last.end),
                heading,
            };
            last
        };
        let mut legs: Vec<_> = route.iter().map(&mut follow).collect();
        let upwards = legs.pop().unwrap();

        let mut track = Track::with_capacity(route.len());
        legs.into_iter().for_each(|leg| track.push(leg));
        track.forget_before(tail_second);
        track.crossings(&upwards).map(|crossing| (crossing.second, crossing.earlier)).collect()
    }

    #[test]
    fn finds_every_leg_that_is_crossed_newest_first() {
        let expected: Vec<_> = (0..10).map(|row| (53 + row, 47 - 5 * row)).collect();
        assert_eq!(crossings_with_tail_at(0), expected);
    }

    #[test]
    fn leaves_out_the_legs_behind_the_tail() {
        assert_eq!(crossings_with_tail_at(40), [(53, 47), (54, 42)]);
    }
}
