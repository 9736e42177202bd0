//! Finds the uneaten apples on a leg without walking it.

use super::leg::{Heading, Leg};
use crate::puzzle::Cell;

pub struct AppleIndex<'a> {
    apples: &'a [Cell],
    is_eaten: Vec<bool>,
    by_row: SortedApples,
    by_col: SortedApples,
}

impl<'a> AppleIndex<'a> {
    pub fn new(apples: &'a [Cell]) -> Self {
        Self {
            apples,
            is_eaten: vec![false; apples.len()],
            by_row: SortedApples::new(apples.iter().copied().map(Cell::row_major)),
            by_col: SortedApples::new(apples.iter().copied().map(column_major)),
        }
    }

    /// Eats the apples on `leg`, and appends the seconds of those meals in order.
    pub fn eat_along(&mut self, leg: &Leg, meals: &mut Vec<i64>) {
        if meals.len() == self.apples.len() {
            return;
        }
        let (index, key): (_, fn(Cell) -> i64) = match leg.heading {
            Heading::Right | Heading::Left => (&mut self.by_row, Cell::row_major),
            Heading::Down | Heading::Up => (&mut self.by_col, column_major),
        };
        let (first, last) = (key(leg.cell_at(leg.start + 1)), key(leg.cell_at(leg.end)));
        let earlier_meals = meals.len();
        index.remove_range(first.min(last), first.max(last), |apple| {
            // It may have been eaten through the other index.
            if !std::mem::replace(&mut self.is_eaten[apple], true) {
                meals.push(leg.second_at(self.apples[apple]));
            }
        });
        if last < first {
            meals[earlier_meals..].reverse();
        }
    }
}

fn column_major(Cell { row, col }: Cell) -> i64 {
    Cell { row: col, col: row }.row_major()
}

/// Apples sorted by a key, from which ranges are removed.
struct SortedApples {
    /// Each key with its apple's number.
    entries: Vec<(i64, usize)>,
    /// A slot points to itself until its entry is removed, and then to a later one.
    next_kept: Vec<usize>,
}

impl SortedApples {
    fn new(keys: impl Iterator<Item = i64>) -> Self {
        let mut entries: Vec<_> = keys.zip(0..).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        Self { next_kept: (0..=entries.len()).collect(), entries }
    }

    fn remove_range(&mut self, first: i64, last: i64, mut removed: impl FnMut(usize)) {
        let mut slot = self.first_kept(self.entries.partition_point(|&(key, _)| key < first));
        while let Some(&(_, apple)) = self.entries.get(slot).filter(|&&(key, _)| key <= last) {
            removed(apple);
            self.next_kept[slot] = slot + 1;
            slot = self.first_kept(slot + 1);
        }
    }

    /// Shortens the chain as it follows it, so that a later leg skips the eaten apples faster.
    fn first_kept(&mut self, mut slot: usize) -> usize {
        while self.next_kept[slot] != slot {
            self.next_kept[slot] = self.next_kept[self.next_kept[slot]];
            slot = self.next_kept[slot];
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meals_come_in_order_whichever_way_the_leg_runs_and_each_apple_once() {
        let apples = [(3, 5), (3, 2), (3, 9), (7, 5), (1, 5)].map(|(row, col)| Cell { row, col });
        let (mut index, mut meals) = (AppleIndex::new(&apples), Vec::new());
        let mut eat = |start, (row, col), heading| {
            index.eat_along(&Leg::to_wall(start, Cell { row, col }, heading, 9), &mut meals);
            meals.clone()
        };
        assert_eq!(eat(0, (3, 9), Heading::Left), [4, 7], "not the cell that it starts on");
        assert_eq!(eat(10, (1, 5), Heading::Down), [4, 7, 16], "not (3, 5) again");
        assert_eq!(eat(20, (3, 1), Heading::Right), [4, 7, 16, 28]);
    }
}
