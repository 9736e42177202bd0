//! The search for a smaller failing puzzle.

use snake_judge::{Puzzle, Shrinker, Source};

use crate::mutants::mutants;
use crate::support::games;
use crate::support::plain::{self, Input};
use crate::support::programs::{Program, known_mistakes};

/// Shrinks as `test` does, with the program in this process. Returns the lines left.
fn shrunk_lines(program: &Program, start: &Input) -> usize {
    let fails = |puzzle: &Puzzle| {
        let input = Input::parse(&puzzle.to_string());
        program.run(&input) != Some(plain::play(&input, |_| {}))
    };
    let mut best = Source::new(start.to_string().as_bytes()).read().unwrap().puzzle;
    let mut shrinker = Shrinker::new(best.clone(), std::iter::empty());
    while let Some(candidate) = shrinker.next() {
        assert!(candidate.is_official());
        if fails(&candidate) {
            shrinker.accept(candidate.clone());
            best = candidate;
        }
    }
    best.to_string().lines().count()
}

fn largest_failures(program: &Program, count: usize) -> Vec<Input> {
    let is_failure = |input: &Input| program.run(input) != Some(plain::play(input, |_| {}));
    let mut failures: Vec<_> = (0..300).map(games::official).filter(is_failure).collect();
    failures.sort_by_key(|input| input.apples.len() + input.turns.len());
    failures.into_iter().rev().take(count).collect()
}

#[test]
fn known_mistakes_shrink_to_a_few_lines() {
    let first_turns = ["9 0 1 3 L", "9 0 1 3 D"].map(Input::parse);
    // A program that gives up late fails only on games of many turns.
    for (id, program) in known_mistakes().into_iter().filter(|(id, _)| *id != "gives_up_early") {
        let turns_wrong_at_once =
            first_turns.iter().any(|input| program.run(input) != Some(plain::play(input, |_| {})));
        let most = match id {
            "turn_table_wrong" | "left_right_swapped" if turns_wrong_at_once => 4,
            "start_cell_not_solid" => 10,
            "apple_not_removed" => 12,
            _ => 14,
        };
        let starts = largest_failures(&program, 3);
        assert!(!starts.is_empty(), "{id}");
        for start in starts {
            let lines = shrunk_lines(&program, &start);
            assert!(lines <= most, "{id}: {lines} lines");
        }
    }
}

#[test]
fn bugs_that_no_small_designed_test_shows_shrink_to_a_fifth() {
    for name in ["gives up at 1,000", "two digits of X", "the heading's index falls below -4"] {
        let program = mutants().into_iter().find(|mutant| mutant.0 == name).unwrap().1;
        let start = &largest_failures(&program, 1)[0];
        let (before, after) = (start.to_string().lines().count(), shrunk_lines(&program, start));
        assert!(5 * after <= before, "{name}: from {before} lines to {after}");
    }
}

#[test]
fn a_large_number_is_not_counted_down_one_by_one() {
    let read = |text: &str| Source::new(text.as_bytes()).read().unwrap().puzzle;
    let fails = |puzzle: &Puzzle| puzzle.turns().first().is_some_and(|turn| turn.second > 3);
    let (mut best, mut runs) = (read("2 0 1 9867 D"), 0);
    let mut shrinker = Shrinker::new(best.clone(), std::iter::empty());
    while let Some(candidate) = shrinker.next() {
        runs += 1;
        if fails(&candidate) {
            shrinker.accept(candidate.clone());
            best = candidate;
        }
    }
    assert_eq!(best, read("2 0 1 4 D"));
    assert!(runs < 100, "{runs}");

    let mut shrinker = Shrinker::new(read("2 0 1 9867 D"), std::iter::empty());
    assert!(shrinker.any(|candidate| candidate == read("2 0 1 2 D")));
}
