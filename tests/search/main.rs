//! Finds the short games of the hidden suite, and writes them to `src/suite/found_games.txt`.
//! Run it with `cargo test --test search`. It is seeded, so it finds the same games each time.
//!
//! A target is a slip in a situation. Each slot of the suite gets a game that catches as much as possible
//! of what the other slots and the designed cases miss. Then each slot gets other games that can take its place.

#[path = "../support/mod.rs"]
mod support;
mod walk;

use std::{fs, thread};

use snake_judge::{SuiteKind, generate};

use support::games::Random;
use support::plain::Input;
use support::situations::{self, Situation};
use support::slips::{Played, SLIPS, Slip};
use walk::Walk;

const SLOTS: usize = 26;
const DESIGNED_CASES: i64 = 50 - SLOTS as i64;
/// The designed cases count as catching a target only if they do so with each of these seeds.
const SEEDS: i64 = 300;
const ROUNDS: u64 = 12;
const STEPS: u32 = 4_000;
const ALTERNATIVES: usize = 5;
const TRIES_FOR_ALTERNATIVES: u64 = 12;
/// The worth of a target in a basic, a simple and a rare situation.
const WEIGHTS: [i64; 3] = [1_000, 40, 10];

struct Target<'a> {
    slip: Slip,
    situation: &'a Situation,
    weight: i64,
}

impl Target<'_> {
    fn is_caught_by(&self, game: &Played) -> bool {
        game.catches(self.slip, self.situation)
    }
}

/// One place in the suite. The seed chooses one of its games.
struct Slot {
    walks: Vec<Walk>,
    /// For each target, whether all of its games catch it.
    catches: Vec<bool>,
}

impl Slot {
    fn new(walks: Vec<Walk>, targets: &[Target]) -> Self {
        let games: Vec<_> = walks.iter().filter_map(played).collect();
        let is_caught = |target: &Target| {
            !games.is_empty() && games.iter().all(|game| target.is_caught_by(game))
        };
        Self { catches: targets.iter().map(is_caught).collect(), walks }
    }
}

fn played(walk: &Walk) -> Option<Played> {
    walk.input().map(Played::new)
}

fn main() {
    let situations = [situations::basic(), situations::simple(), situations::rare()];
    let mut targets = Vec::new();
    for (situations, weight) in situations.iter().zip(WEIGHTS) {
        for situation in situations {
            targets.extend(SLIPS.map(|slip| Target { slip, situation, weight }));
        }
    }
    let targets = missed_by_the_designed_cases(targets);

    let mut slots: Vec<_> = (0..SLOTS).map(|_| Slot::new(Vec::new(), &targets)).collect();
    for round in 0..ROUNDS {
        for slot in 0..SLOTS {
            improve(&mut slots, slot, &targets, round * SLOTS as u64 + slot as u64);
        }
        report(&slots, &targets);
    }
    for slot in 0..SLOTS {
        add_alternatives(&mut slots, slot, &targets);
    }
    report(&slots, &targets);
    write(&slots);
}

fn missed_by_the_designed_cases(targets: Vec<Target>) -> Vec<Target> {
    let (mut missed, mut caught) = (Vec::new(), targets);
    for seed in 0..SEEDS {
        let tests = generate(SuiteKind::Hidden, seed, DESIGNED_CASES);
        let mut games: Vec<_> =
            tests.map(|test| Played::new(Input::parse(&test.puzzle.to_string()))).collect();
        games.sort_by_key(|game| game.moments.len());
        missed.extend(
            caught.extract_if(.., |target| !games.iter().any(|game| target.is_caught_by(game))),
        );
    }
    missed
}

/// The targets that no other slot is sure to catch.
fn left_to<'a>(slot: usize, slots: &[Slot], targets: &'a [Target]) -> Vec<&'a Target<'a>> {
    let is_left =
        |&target: &usize| (0..SLOTS).all(|other| other == slot || !slots[other].catches[target]);
    (0..targets.len()).filter(is_left).map(|target| &targets[target]).collect()
}

fn worth(game: &Played, targets: &[&Target]) -> i64 {
    targets.iter().filter(|target| target.is_caught_by(game)).map(|target| target.weight).sum()
}

/// Of two games that catch the same, the shorter one is better.
fn score(game: &Played, targets: &[&Target]) -> i64 {
    worth(game, targets) - game.moments.len() as i64 / 16
}

/// Changes a walk step by step. A worse one is taken now and then, and ever less often.
fn anneal(start: Option<&Walk>, score: impl Fn(&Played) -> i64, seed: u64) -> (i64, Walk) {
    let mut random = Random::new(seed);
    let scored = |walk: Walk| (played(&walk).map_or(-10_000, |game| score(&game)), walk);
    let starts = if start.is_some() { 1 } else { STEPS / 10 };
    let starts =
        (0..starts).map(|_| scored(start.cloned().unwrap_or_else(|| Walk::new(&mut random))));
    let mut best = starts.max_by_key(|(score, _)| *score).unwrap();
    let mut current = best.clone();
    for steps_left in (1..=STEPS).rev() {
        let next = scored(current.1.changed(&mut random));
        let tolerance = random.below(1 + 80 * steps_left as usize / STEPS as usize) as i64;
        if next.0 + tolerance >= current.0 {
            current = next;
        }
        if current.0 > best.0 {
            best = current.clone();
        }
    }
    best
}

/// Searches from the slot's own game and from random ones, side by side.
fn improve(slots: &mut [Slot], slot: usize, targets: &[Target], seed: u64) {
    let left = left_to(slot, slots, targets);
    let search = |start, seed| anneal(start, |game| score(game, &left), seed);
    let found = thread::scope(|scope| {
        let afresh = scope.spawn(|| search(None, 2 * seed));
        [search(slots[slot].walks.first(), 2 * seed + 1), afresh.join().unwrap()]
    });
    let (_, walk) = found.into_iter().max_by_key(|(score, _)| *score).unwrap();
    slots[slot] = Slot::new(vec![walk], targets);
}

/// Each further game has another answer, and catches all that only this slot does.
fn add_alternatives(slots: &mut [Slot], slot: usize, targets: &[Target]) {
    let mut walks = slots[slot].walks.clone();
    let (mut own, first) = (left_to(slot, slots, targets), played(&walks[0]).unwrap());
    own.retain(|target| target.is_caught_by(&first));
    let needed = worth(&first, &own) - WEIGHTS[2];
    for seed in 0..TRIES_FOR_ALTERNATIVES {
        let answers: Vec<_> =
            walks.iter().filter_map(played).map(|game| game.moments.len()).collect();
        let is_new = |game: &Played| !answers.contains(&game.moments.len());
        let score = |game: &Played| score(game, &own) + 100 * i64::from(is_new(game));
        let (_, walk) = anneal(walks.last(), score, seed);
        let is_as_good =
            played(&walk).is_some_and(|game| is_new(&game) && worth(&game, &own) >= needed);
        if is_as_good && walks.len() < ALTERNATIVES {
            walks.push(walk);
        }
    }
    slots[slot] = Slot::new(walks, targets);
}

/// Many of the targets that are missed can't go wrong on any official game.
fn report(slots: &[Slot], targets: &[Target]) {
    let is_missed = |&target: &usize| slots.iter().all(|slot| !slot.catches[target]);
    let missed: Vec<_> =
        (0..targets.len()).filter(is_missed).map(|target| targets[target].weight).collect();
    let counts = WEIGHTS.map(|weight| missed.iter().filter(|&&other| other == weight).count());
    println!("missed in the basic, simple and rare situations: {counts:?}");
}

/// Writes a line for each game, and a blank line between slots. The shortest games come first.
fn write(slots: &[Slot]) {
    let mut slots: Vec<Vec<_>> =
        slots.iter().map(|slot| slot.walks.iter().filter_map(played).collect()).collect();
    slots.sort_by_key(|games| games[0].moments.len());
    let line = |game: &Played| game.input.to_string().trim_end().replace('\n', " ") + "\n";
    let blocks: Vec<String> = slots.iter().map(|games| games.iter().map(line).collect()).collect();
    fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/suite/found_games.txt"), blocks.join("\n"))
        .unwrap();
}
