//! From text to answer: against the plain solver, and as the input grows.

#[path = "../tests/support/mod.rs"]
mod support;
mod timing;

use std::hint::black_box;

use snake_judge::{Game, Source};
use support::plain::{self, Input};
use support::shapes;
use timing::{compare, race};

fn solve(text: &str) -> i64 {
    let reading = Source::new(black_box(text).as_bytes()).read().unwrap();
    black_box(Game::play(&reading.puzzle).ending.end_second)
}

/// The text, once it is shown that the snake lives through every turn.
fn survived(input: Input) -> String {
    let text = input.to_string();
    assert_eq!(input.apples.len(), input.turns.len());
    assert!(solve(&text) > input.turns.last().unwrap().0, "the snake dies early");
    text
}

fn main() {
    let longest = survived(shapes::longest_official());
    assert_eq!((solve(&longest), plain::solve(&longest)), (10_000, 10_000));
    let [theirs, ours] =
        race([&mut || _ = black_box(plain::solve(black_box(&longest))), &mut || {
            _ = solve(&longest)
        }]);
    compare("longest official game: plain solver / engine", theirs, ours);

    for (name, shape) in [
        ("staircase", shapes::staircase as fn(usize) -> Input),
        ("serpentine", shapes::serpentine),
        ("comb", shapes::comb),
        ("laps", shapes::laps),
    ] {
        let (large, small) = (survived(shape(100_000)), survived(shape(10_000)));
        let [large, small] = race([&mut || _ = solve(&large), &mut || _ = solve(&small)]);
        compare(&format!("{name}: K = L = 100,000 / 10,000"), large, small);
    }

    let spiral = survived(shapes::spiral_with_comb(100_000));
    let staircase = survived(shapes::staircase(100_000));
    let [spiral, staircase] = race([&mut || _ = solve(&spiral), &mut || _ = solve(&staircase)]);
    compare("spiral filled with a comb / staircase", spiral, staircase);
}
