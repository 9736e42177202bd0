//! Every hidden suite catches every slip in every situation, so no verdict depends on the seed.

use std::collections::BTreeSet;

use snake_judge::{SuiteKind, generate};

use crate::support::plain::{self, Input};
use crate::support::situations::{self, Situation};
use crate::support::slips::{Played, SLIPS};

/// The wrong programs that the suite of this seed catches.
fn caught(seed: i64, situations: &[Situation]) -> BTreeSet<String> {
    let inputs = generate(SuiteKind::Hidden, seed, 50).map(|test| test.puzzle.to_string());
    let mut games: Vec<_> = inputs.map(|text| Played::new(Input::parse(&text))).collect();
    games.sort_by_key(|game| game.moments.len());
    for game in &games {
        assert_eq!(game.moments.len() as i64, plain::play(&game.input, |_| {}));
    }
    let mut caught = BTreeSet::new();
    for situation in situations {
        let is_caught = |slip: &_| games.iter().any(|game| game.catches(*slip, situation));
        let name = |slip| format!("{slip:?} when {}", situation.name);
        caught.extend(SLIPS.into_iter().filter(is_caught).map(name));
    }
    caught
}

/// What all of 100 suites catch, and what only some do.
fn always_and_sometimes_caught(situations: &[Situation]) -> (usize, Vec<String>) {
    let suites: Vec<_> = (0..100).map(|seed| caught(seed, situations)).collect();
    let ever: BTreeSet<_> = suites.iter().flatten().cloned().collect();
    let is_always_caught = |program: &String| suites.iter().all(|suite| suite.contains(program));
    let (always, sometimes): (Vec<_>, _) = ever.into_iter().partition(is_always_caught);
    (always.len(), sometimes)
}

#[test]
fn a_hundred_seeds_catch_every_slip_in_the_basic_situations() {
    // The other 71 of the 12 × 38 programs are right on every game that is known.
    assert_eq!(always_and_sometimes_caught(&situations::basic()), (385, vec![]));
}

#[test]
fn a_hundred_seeds_catch_nearly_the_same_slips_in_further_situations() {
    let further: Vec<_> = situations::simple().into_iter().chain(situations::rare()).collect();
    let (always, sometimes) = always_and_sometimes_caught(&further);
    println!("{} situations: {always} always caught, {} sometimes", further.len(), sometimes.len());
    assert!(always >= 2_600 && sometimes.len() <= always / 50, "{always}, {sometimes:#?}");
}
