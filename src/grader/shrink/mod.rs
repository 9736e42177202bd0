//! Searches for a smaller puzzle on which a program fails. The caller runs the program.

mod edit;
mod small_games;

use std::collections::HashSet;

use crate::puzzle::Puzzle;
use crate::suite::designed;
use edit::{Edit, edits};

/// Yields ever smaller candidates, until none is left untried.
pub struct Shrinker {
    best: Puzzle,
    /// Designed cases and the smallest games, largest first. One of them is often the small form of a large failure.
    shortcuts: Vec<Puzzle>,
    edits: Vec<Edit>,
    next_edit: usize,
    edits_since_progress: usize,
    tried: HashSet<String>,
}

impl Shrinker {
    /// The puzzles in `tried` are not offered again.
    pub fn new<'a>(failing: Puzzle, tried: impl Iterator<Item = &'a Puzzle>) -> Self {
        let mut shortcuts: Vec<_> =
            designed::all().map(|test| test.puzzle).chain(small_games::laps()).collect();
        shortcuts.sort_by_key(|puzzle| std::cmp::Reverse(Self::weight(puzzle)));
        Self {
            edits: edits(&failing),
            best: failing,
            shortcuts,
            next_edit: 0,
            edits_since_progress: 0,
            tried: tried.map(Puzzle::to_string).collect(),
        }
    }

    /// Fewer lines come first, then a smaller board, then smaller numbers.
    pub fn weight(puzzle: &Puzzle) -> impl Ord + use<> {
        let apples: i64 = puzzle.apples().iter().map(|apple| apple.row + apple.col).sum();
        (listed(puzzle), puzzle.size(), puzzle.last_turn_second(), apples)
    }

    /// The program fails on `candidate` too.
    pub fn accept(&mut self, candidate: Puzzle) {
        // An edit that dropped lines may drop more, so it is tried again at once. One that only
        // lowered a number is not, because it could take a run for each step down.
        if listed(&candidate) < listed(&self.best) {
            self.next_edit = self.next_edit.saturating_sub(1);
        }
        self.edits = edits(&candidate);
        self.best = candidate;
        self.edits_since_progress = 0;
    }

    fn propose(&mut self) -> Option<Puzzle> {
        if let Some(shortcut) = self.shortcuts.pop() {
            return Some(shortcut);
        }
        while self.edits_since_progress < self.edits.len() {
            let index = if self.next_edit < self.edits.len() { self.next_edit } else { 0 };
            self.next_edit = index + 1;
            self.edits_since_progress += 1;
            if let Some(edited) = self.edits[index].apply(&self.best) {
                return Some(edited);
            }
        }
        None
    }
}

fn listed(puzzle: &Puzzle) -> usize {
    puzzle.apples().len() + puzzle.turns().len()
}

impl Iterator for Shrinker {
    type Item = Puzzle;

    fn next(&mut self) -> Option<Puzzle> {
        loop {
            let candidate = self.propose()?;
            if Self::weight(&candidate) < Self::weight(&self.best)
                && (candidate.is_official() || !self.best.is_official())
                && self.tried.insert(candidate.to_string())
            {
                return Some(candidate);
            }
        }
    }
}
