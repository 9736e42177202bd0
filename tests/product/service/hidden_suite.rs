//! The hidden suite: it catches what the public one does, and can't be learnt by heart.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Value, json};
use snake_judge::{Source, SuiteKind, generate, violations};

use crate::harness::{Folder, PUBLIC, each, finish, judge_program, send};
use crate::mutants::mutants;
use crate::program;
use crate::support::http::get;
use crate::support::plain::{self, Input};
use crate::support::process::BINARY;
use crate::support::programs::known_mistakes;

fn texts(seed: i64) -> Vec<String> {
    generate(SuiteKind::Hidden, seed, 50).map(|test| test.puzzle.to_string()).collect()
}

fn inputs(seed: i64) -> Vec<Input> {
    texts(seed).iter().map(|text| Input::parse(text)).collect()
}

#[test]
fn no_cache_may_keep_a_reply_whose_seed_is_drawn() {
    for (query, expected) in
        [("suite=hidden", Some("no-store")), ("suite=hidden&seed=7", None), ("suite=public", None)]
    {
        let reply = send(get(&format!("/v1/tests?count=1&{query}")));
        assert_eq!(reply.header("cache-control"), expected, "{query}");
    }
}

#[test]
fn a_hundred_seeds_give_fifty_valid_distinct_tests() {
    for seed in 0..100 {
        let texts: HashSet<_> = texts(seed).into_iter().collect();
        assert_eq!(texts.len(), 50);
        for text in texts {
            assert_eq!(violations(&Source::new(text.as_bytes())).unwrap().1, [], "{text}");
        }
    }
}

fn assert_catches_every_bug_and_singles_out_every_mistake(seeds: Range<i64>) {
    let mut missed = Vec::new();
    for seed in seeds {
        let inputs = inputs(seed);
        for (name, program) in mutants() {
            if inputs.iter().all(|input| program.run(input) == Some(plain::play(input, |_| {}))) {
                missed.push(format!("seed {seed} passes {name}"));
            }
        }
        for (id, program) in known_mistakes() {
            let named = each(&judge_program(&program, &inputs)["suspects"], "id");
            if named != json!([id]) {
                missed.push(format!("seed {seed} takes {id} for {named}"));
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn three_seeds_catch_every_bug_and_single_out_every_mistake() {
    assert_catches_every_bug_and_singles_out_every_mistake(0..3);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_seeds_catch_every_bug_and_single_out_every_mistake() {
    assert_catches_every_bug_and_singles_out_every_mistake(0..100);
}

#[test]
fn a_frozen_body_and_a_fatal_first_turn_each_show_in_several_tests() {
    let frozen = program!(unmarks: |s| s.turns_made < s.input.turns.len());
    let ends_at_first_turn = program!(gives_up: |s| s.turns_made == 1 && s.heading == 3);
    for seed in 0..100 {
        let inputs = inputs(seed);
        for program in [&frozen, &ends_at_first_turn] {
            let fails = |input: &&Input| program.run(input) != Some(plain::play(input, |_| {}));
            let failures = inputs.iter().filter(fails).count();
            assert!(failures >= 4, "seed {seed}: {failures}");
        }
    }
}

#[test]
fn every_seed_gives_the_same_names() {
    let names = |seed| Vec::from_iter(generate(SuiteKind::Hidden, seed, 50).map(|test| test.name));
    (1..100).for_each(|seed| assert_eq!(names(seed), names(0), "seed {seed}"));
}

#[test]
fn a_table_of_other_suites_knows_few_of_its_inputs() {
    let table: HashSet<_> =
        PUBLIC.iter().map(Input::to_string).chain((1000..1200).flat_map(texts)).collect();
    let known = |seed| texts(seed).iter().filter(|text| table.contains(*text)).count();
    let most_known = (0..100).map(known).max().unwrap();
    assert!(most_known <= 3, "{most_known}");
}

#[test]
fn a_seed_is_drawn_and_reported_so_that_the_suite_can_be_repeated() {
    let draw = || send(get("/v1/tests?suite=hidden")).json();
    let suite = draw();
    assert_ne!(suite["seed"], draw()["seed"]);
    assert_eq!(send(get(&format!("/v1/tests?suite=hidden&seed={}", suite["seed"]))).json(), suite);
    assert_eq!(send(get("/v1/tests?suite=secret")).refusal(), "400 bad_request");

    let folder = Folder::with(&[]);
    let said = folder.run("generate --suite hidden --out .", "").stderr;
    let seed = said.trim().rsplit_once("--seed ").unwrap().1;
    assert_eq!(
        folder.read("0002-first-turn-left-hits-top-wall.in"),
        texts(seed.parse().unwrap())[1]
    );

    let args = ["test", "--suite", "hidden", "--json", "--time-limit", "30", "--", BINARY, "solve"];
    let outcome = finish(&mut folder.command(&args), "");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(
        report["passed"] == 50 && outcome.stderr.contains(&format!("--seed {}", report["seed"]))
    );
}
