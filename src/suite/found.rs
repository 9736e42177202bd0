//! The short games of the hidden suite. `tests/search/` has found them, so that together with the designed
//! cases they catch every slip that a program makes in only one situation.
//!
//! In `found_games.txt`, each line is a puzzle and each paragraph is one test. The seed chooses the line,
//! and draws again whatever plays no part in the right game.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Test;
use super::random::Random;
use super::seeded::describe_ending;
use crate::game::Game;
use crate::input::Source;
use crate::puzzle::{Cell, Direction, OFFICIAL, Puzzle, Turn};

/// Each test's name, with the puzzles among which the seed chooses.
static GAMES: LazyLock<Vec<(String, Vec<Puzzle>)>> = LazyLock::new(|| {
    let read = |line: &str| Some(Source::new(line.as_bytes()).read().ok()?.puzzle);
    let paragraphs = include_str!("found_games.txt").split_terminator("\n\n");
    let tests = paragraphs.map(|lines| lines.lines().filter_map(read).collect::<Vec<_>>());
    tests.map(|choices| (name(&choices), choices)).collect()
});

pub fn all(mut random: Random) -> impl Iterator<Item = Test> {
    GAMES.iter().filter_map(move |(name, choices)| {
        Some(Test { name: name.clone(), puzzle: vary(&random.pick(choices), &mut random)? })
    })
}

/// Says what all the choices have in common. A name that changed with the seed would leave an old file
/// behind when a suite is written over another.
fn name(choices: &[Puzzle]) -> String {
    let shared = |describe: fn(&Puzzle) -> String| {
        let mut texts: BTreeSet<_> = choices.iter().map(describe).collect();
        texts.pop_first().filter(|_| texts.is_empty())
    };
    let parts = [
        shared(|game| describe_ending(game).to_owned()).or(Some("short-game".to_owned())),
        shared(|game| format!("at-length-{}", Game::play(game).ending.length)),
        shared(|game| format!("on-a-{0}-by-{0}-board", game.size())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("-")
}

fn vary(found: &Puzzle, random: &mut Random) -> Option<Puzzle> {
    let (size, game) = (found.size(), Game::play(found));
    let end = game.ending.end_second;
    let path = (1..=end).map(|second| game.step(second).head).chain([Cell::START]).collect();
    Puzzle::new(size, &draw_apples(found, path, random), &draw_turns(found, end, random))
}

/// The apples on the `path` stay, and the others get new cells.
fn draw_apples(found: &Puzzle, path: BTreeSet<Cell>, random: &mut Random) -> Vec<Cell> {
    let mut apples: Vec<_> =
        found.apples().iter().copied().filter(|apple| path.contains(apple)).collect();
    let mut taken = path;
    while apples.len() < found.apples().len() {
        let mut any = || random.in_range(1..=found.size());
        let cell = Cell { row: any(), col: any() };
        if taken.insert(cell) {
            apples.push(cell);
        }
    }
    random.shuffle(&mut apples);
    apples
}

/// The turns up to the `end` stay, and the later ones get new seconds and directions.
fn draw_turns(found: &Puzzle, end: i64, random: &mut Random) -> Vec<Turn> {
    let mut turns = found.turns_before(end + 1).to_vec();
    let mut seconds = BTreeSet::new();
    while turns.len() + seconds.len() < found.turns().len() {
        seconds.insert(random.in_range(end + 1..=*OFFICIAL.second.end()));
    }
    for second in seconds {
        turns.push(Turn { second, direction: random.pick(&[Direction::Left, Direction::Right]) });
    }
    turns
}
