//! The samples and the public corner cases. They are the same for every seed, and may never change.
//!
//! A case is a name, a board size and a [`route`].

use super::random::Random;
use super::{Test, route};
use crate::input::Source;

const SAMPLES: [&str; 3] = [
    "6 3 3 4 2 5 5 3 3 3 D 15 L 17 D",
    "10 4 1 2 1 3 1 4 1 5 4 8 D 10 D 11 D 13 L",
    "10 5 1 5 1 3 1 2 1 6 1 7 4 8 D 10 D 11 D 13 L",
];

#[rustfmt::skip]
const CASES: &[(&str, i64, &str)] = &[
    // The ends of the bounds, and the four walls.
    ("everything-at-its-minimum", 2, "1 D"),
    ("first-turn-left-hits-top-wall", 5, "2 L"),
    ("only-turn-at-second-10000", 2, "@10000"),
    ("turn-at-the-fatal-second", 100, "@100"),
    ("left-wall-from-the-last-row", 100, "99 D 99 D"),
    ("top-wall-from-the-last-column", 100, "98 D 99 L 1 L"),
    ("bottom-wall-from-the-last-column", 100, "99 D"),
    ("100-apples-and-one-turn", 11, "10* D 10* +80"),
    ("100-turns-and-no-apples", 51, "25×( 1 D 1 L 1 L 1 D )"),
    ("all-eight-turns", 9, "4 D 3 L 3 L 2 L 5 L 6 D 1 D 4 D 3 D"),

    // The smallest games that show each rule about the body.
    ("bites-tail-on-the-start-cell", 2, "1* D 1* D 1* D"),
    ("bites-tail-a-second-after-eating", 6, "2* D 2 L 1 D 1 D 1* D"),
    ("bites-mid-body", 7, "5* D 1 D 1 D"),
    ("eaten-apples-are-gone", 3, "1* D 1* D 1 D 1 D 1 D 1 D"),
    ("returns-to-the-start-as-the-tail-leaves", 4, "1 D 1* D 1* D 1 D"),
    ("long-snake-bites-tail-on-the-start-cell", 12, "11* D 11* D 11* D 10* 1 @44 @45"),

    // Every turn counts, however they are spaced.
    ("100-turns-on-the-smallest-board", 2, "1* D 1* D 98×( 1 D )"),
    ("99-left-turns", 7, "1 D 4* L 98×( 3 L ) +9"),
    ("a-turn-every-second", 53, "44×( 1* D 1 L ) graze bite"),
    ("turns-listed-long-after-the-end", 40, "30 D 35 L @257 @300 @1001 @1020 @4100 @8200 @9999 @10000 +5"),

    // Every apple counts, wherever it lies and wherever it is listed.
    ("apples-in-the-corners", 9, "1* 6 1* D 7 1* D 7 1* D 6 1* D 1* 3 D 2 1* graze bite"),
    ("apples-on-the-rim-of-the-largest-board", 100, "1* 48 2* 46 2* D 1* 62 1* 33 2* D 1* 49 1* 46 2* D 1* 95 2* D 40 D 40 graze bite"),
    ("99-of-100-apples-decide-in-rows", 100, "3×( 14×( 1* 6 ) D 17 D 14×( 6 1* ) L 15 L ) 14* 30 graze bite +1"),
    ("99-of-100-apples-decide-in-columns", 100, "4 D 4×( 11×( 8 1* ) L 12 L 11×( 1* 8 ) D 11 D ) 40 10* 9 graze bite +1"),
    ("99-of-100-apples-decide-in-a-heap", 60, "4×( 12* D 1 D 12* L 1 L ) 1* 10 D 1* 20 L 5 graze bite +1"),
    ("one-apple-too-many-kills-in-rows", 100, "2* 97 16×( D 3 D 99 L 3 L 99 ) D 2 D 5 graze 1 +98"),
    ("one-apple-too-many-kills-in-columns", 100, "1 D 2* 97 15×( L 3 L 99 D 3 D 99 ) L 2 L 5 graze bite +96"),
    ("grazes-tail-among-uneaten-apples", 10, "2* 7 D 3 D 9 L 3 L 9 D 2 D 4 graze +100"),
    ("snake-fills-the-board", 10, "9* D 9* D 1* D 8* 3×( L 1* L 8* D 1* D 8* ) L 1* L 8* D 1* D 8* 1"),

    // The longest snake: its cells must stay apart, and be freed again.
    ("longest-snake-sweeps-the-rows", 100, "99* 24×( D 1* D 99 L 1 L 99 ) D 1 D 1 D"),
    ("longest-snake-sweeps-the-columns", 100, "1* D 99* 24×( L 1 L 99 D 1 D 99 ) L 2 L 50 D"),
    ("longest-snake-chases-its-tail", 27, "24×( 26* D 25* D 26* D 25* D )"),
    ("longest-snake-bites-next-to-its-tail", 64, "20 D 30* L 30* D 20* D 30* D"),

    // Body on the rim is as solid as anywhere.
    ("bites-body-in-the-first-column", 5, "1 D 1 D 1 L 3* L 1* L 1 L"),
    ("bites-body-in-the-last-column", 100, "99 D 90 9* D 2 D 2 D"),
    ("bites-body-in-the-last-row", 100, "1 D 99 L 9* L 2 L 2 L"),

    // The longest games.
    ("longest-game", 100, "1* 2 1* 23×( 3 1* ) 2 1* D 3×( 24×( 3 1* ) 2 1* D ) 96×( 99 D )"),
    ("everything-at-its-maximum", 100, "99×( 99* D ) @10000"),
    ("late-apples-decide-a-long-game", 100, "3* 96 D 88×( 99 D ) 50 D 40 5* 10 graze bite +40"),
    ("long-game-on-a-small-board", 12, "1 D 1 L 16×( 9* D 9 D 4 D 4 L 5 D 5 D ) +30"),
];

pub fn all() -> impl Iterator<Item = Test> {
    let samples = (1..).zip(SAMPLES).filter_map(|(number, text)| {
        let puzzle = Source::new(text.as_bytes()).read().ok()?.puzzle;
        Some(Test { name: format!("sample-{number}"), puzzle })
    });
    samples.chain(CASES.iter().filter_map(|&(name, size, route)| {
        Some(Test {
            name: name.to_owned(),
            puzzle: route::record(size, route, &mut Random::new(size))?,
        })
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_route_can_be_played() {
        assert_eq!(all().count(), SAMPLES.len() + CASES.len());
    }
}
