//! The designed cases of the hidden suite: the ends of the bounds, and the games that are too long for a
//! search to find. Each tests what its public namesake, if any, does, with numbers that the seed chooses.
//!
//! A case is a name, a range of board sizes and a [`route`]. Of rows with one name, one is drawn.

use std::ops::RangeInclusive;

use super::random::Random;
use super::{Test, route};

/// Some numbers leave no room for a loop, and are drawn again.
const MAX_DRAWS: usize = 100;

#[rustfmt::skip]
const CASES: &[(&str, RangeInclusive<i64>, &str)] = &[
    // The ends of the bounds.
    ("everything-at-its-minimum", 2..=2, "1 ?"),
    ("first-turn-left-hits-top-wall", 41..=99, "2..40 L +3..9"),
    ("only-turn-at-second-10000", 5..=99, "@10000 +3..9"),
    ("bottom-wall-from-the-last-column", 100..=100, "1..60 D 1..40 L 1..30 L > D > D +3..9"),

    // Every turn counts, however they are spaced.
    ("100-turns-on-the-smallest-board", 2..=2, "1* D 1* D 97×( 1 D ) 1 ?"),
    ("99-left-turns", 7..=30, "1 D 4* > L 98×( > L ) +9"),
    ("a-turn-every-second", 53..=70, "38..44×( 1* D 1 L ) graze bite"),
    ("turns-listed-long-after-the-end", 40..=60, "25..35 D 25..35 L @257..270 @300..320 @1001..1010 @1020..1200 @4100..4115 @8195..8210 @9999 @10000 +5"),

    // Every apple counts, wherever it lies and wherever it is listed.
    ("apples-on-the-rim-of-the-largest-board", 100..=100, "1* 20..70 2* >2 2* D 1* 62..90 1* >2 2* D 1* 20..70 1* >2 2* D 1* >3 2* D 30..60 D 30..60 graze bite"),
    ("99-of-100-apples-decide-in-rows", 100..=100, "3×( 14×( 1* 6 ) D 15..17 D 14×( 6 1* ) L 13..15 L ) 14* 20..60 graze bite +1"),
    ("99-of-100-apples-decide-in-columns", 100..=100, "2..4 D 4×( 11×( 8 1* ) L 10..12 L 11×( 1* 8 ) D 9..11 D ) 30..50 10* 5..15 graze bite +1"),
    ("99-of-100-apples-decide-in-a-heap", 60..=80, "4×( 12* D 1 D 12* L 1 L ) 1* 10..20 D 1* 15..25 L 3..8 graze bite +1"),
    ("one-apple-too-many-kills-in-rows", 100..=100, "4* 95 16×( D 2..3 D 99 L 3 L 99 ) D 2 D 5..60 graze 1 +96"),
    ("one-apple-too-many-kills-in-columns", 100..=100, "1 D 2* 97 15×( L 2..3 L 99 D 3 D 99 ) L 2 L 5..60 graze bite +96"),
    ("snake-fills-the-board", 6..=6, ">* D >* D 1* D >1* 2×( L 1* L >* D 1* D >1* ) 1"),
    ("snake-fills-the-board", 8..=8, ">* D >* D 1* D >1* 3×( L 1* L >* D 1* D >1* ) 1"),
    ("snake-fills-the-board", 10..=10, ">* D >* D 1* D >1* 4×( L 1* L >* D 1* D >1* ) 1"),

    // The longest snake: its cells must stay apart, and be freed again.
    ("longest-snake-sweeps-the-rows", 100..=100, "99* 20..24×( D 1* D 99 L 1 L 99 ) D 1 D 1..30 D"),
    ("longest-snake-sweeps-the-columns", 100..=100, "1* D 99* 20..24×( L 1 L 99 D 1 D 99 ) L 2 L 30..70 D"),
    ("longest-snake-chases-its-tail", 27..=40, "18..24×( 26* D 25* D 26* D 25* D )"),
    ("longest-snake-bites-next-to-its-tail", 64..=100, "1..30 D 30* L 30* D 20* D 30* D"),

    // The longest games.
    ("longest-game", 100..=100, "1* 4×( 24×( 2..3 1* ) >1 1* D ) 96×( 99 D )"),
    ("everything-at-its-maximum", 100..=100, "97×( 99* D ) 1..98 D 1..99 L @10000"),
    ("late-apples-decide-a-long-game", 100..=100, "3* 96 D 80..84×( 99 D ) 30..70 D 30..50 5* graze 5..15 graze bite +40"),
    ("long-game-on-a-small-board", 12..=14, "1 D 1 L 12..16×( 9* D 9 D 4 D 4 L 5 D 5 D ) +20..40"),

    // A program that swaps L and D lives on, and bites itself in a wide loop. One that starts heading down
    // eats fewer apples, and bites itself in a narrow one. A second mistake makes neither look like the other.
    ("first-turn-left-after-eating", 40..=99, "0..15 7..15* L @+0L @+2L @+3L @+4L v4"),
];

pub fn all(mut random: Random) -> impl Iterator<Item = Test> {
    CASES.chunk_by(|a, b| a.0 == b.0).filter_map(move |rows| {
        let (name, sizes, route) = random.pick(rows);
        let draw = |_| route::record(random.in_range(sizes.clone()), route, &mut random);
        Some(Test { name: name.to_owned(), puzzle: (0..MAX_DRAWS).find_map(draw)? })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Cause, Game};
    use crate::suite::designed;

    #[test]
    fn each_case_ends_as_its_namesake_does_and_varies_in_its_answer() {
        let suites: Vec<Vec<_>> = (0..100).map(|seed| all(Random::new(seed)).collect()).collect();
        let position = |public: &Test| suites[0].iter().position(|test| test.name == public.name);
        let namesakes: Vec<_> =
            designed::all().filter_map(|public| Some((position(&public)?, public))).collect();
        assert_eq!(namesakes.len(), suites[0].len() - 1);
        for (index, public) in namesakes {
            let ending = |test: &Test| {
                let game = Game::play(&test.puzzle);
                let last = game.step(game.ending.end_second);
                (game.ending.cause, game.ending.cause == Cause::Body && last.head == last.tail)
            };
            let mut answers = HashSet::new();
            for test in suites.iter().map(|suite| &suite[index]) {
                assert_eq!((&test.name, ending(test)), (&public.name, ending(&public)));
                answers.insert(Game::play(&test.puzzle).ending.end_second);
            }
            assert_eq!(answers.len() > 1, public.name != "longest-game", "{}", public.name);
        }
    }
}
