//! What the generated tests cover and catch.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use serde_json::{Value, json};
use snake_judge::{Source, violations};

use crate::harness::{ask, each, judge_program, public_inputs, send};
use crate::mutants::{assert_not_accused, mutants};
use crate::support::SAMPLES;
use crate::support::http::get;
use crate::support::plain::{self, Input};
use crate::support::programs::{known_mistakes, suspects_left_by_a_suite};

fn cases(seed: u64, count: usize) -> Vec<Value> {
    send(get(&format!("/v1/tests?seed={seed}&count={count}"))).json()["cases"]
        .as_array()
        .unwrap()
        .clone()
}

fn input(case: &Value) -> Input {
    Input::parse(case["input"].as_str().unwrap())
}

fn is_seeded(case: &Value) -> bool {
    case["name"].as_str().unwrap().contains("seeded")
}

/// The tests that every seed shares. More tests can only catch more and leave fewer suspects, so
/// what holds for these holds for every default suite.
static DESIGNED: LazyLock<Vec<Input>> =
    LazyLock::new(|| cases(0, 50).iter().take_while(|case| !is_seeded(case)).map(input).collect());

fn answer(input: &Input) -> i64 {
    plain::play(input, |_| {})
}

#[test]
fn every_seed_gives_the_designed_tests_then_its_own_all_valid() {
    let mut seeded = HashSet::new();
    for seed in 0..100 {
        let inputs = public_inputs(seed);
        assert_eq!((inputs.len(), &inputs[..DESIGNED.len()]), (50, &DESIGNED[..]));
        for text in inputs.iter().map(Input::to_string) {
            assert_eq!(violations(&Source::new(text.as_bytes())).unwrap().1, [], "{text}");
            seeded.insert(text);
        }
    }
    assert_eq!(seeded.len(), DESIGNED.len() + 100 * (50 - DESIGNED.len()));
    assert_eq!(DESIGNED[..3], SAMPLES.map(|sample| Input::parse(sample.0)));
}

#[test]
fn a_thousand_tests_are_distinct_extend_a_smaller_count_and_die_in_every_way() {
    let (all, few) = (cases((1 << 53) - 1, 1000), cases((1 << 53) - 1, 60));
    assert_eq!(all[..60], few);
    assert_eq!(all.iter().map(|case| &case["input"]).collect::<HashSet<_>>().len(), 1000);
    for ending in ["bites-tail", "bites-body", "top-wall", "right-wall", "bottom-wall", "left-wall"]
    {
        let named = all.iter().filter(|case| case["name"].as_str().unwrap().ends_with(ending));
        assert!(named.count() >= 50, "{ending}");
    }
    for query in ["count=0", "count=1001", "seed=-1", "seed=9007199254740992"] {
        assert_eq!(send(get(&format!("/v1/tests?{query}"))).refusal(), "400 bad_request");
    }
}

fn assert_singles_out_every_variant(inputs: &[Input]) {
    for (id, program) in known_mistakes() {
        let reply = judge_program(&program, inputs);
        assert_eq!(each(&reply["suspects"], "id"), json!(suspects_left_by_a_suite(id)));
        assert_eq!(reply["suspects"][0]["alone"], true);
    }
}

#[test]
fn the_designed_tests_catch_and_single_out_every_variant() {
    assert_singles_out_every_variant(&DESIGNED);
}

#[test]
#[ignore = "slow, and implied by the designed tests"]
fn seeds_0_to_99_each_single_out_every_variant() {
    for seed in 0..100 {
        assert_singles_out_every_variant(&public_inputs(seed));
    }
}

#[test]
fn catches_lists_the_mistakes_that_go_wrong() {
    let mistakes = known_mistakes();
    for case in cases(1, 100) {
        assert_eq!(case["expected"], answer(&input(&case)));
        let wrong = mistakes
            .iter()
            .filter(|(_, program)| json!(program.run(&input(&case))) != case["expected"]);
        let listed = case["catches"].as_array().unwrap().iter().map(|id| id.as_str().unwrap());
        assert_eq!(
            listed.collect::<BTreeSet<_>>(),
            wrong.map(|mistake| mistake.0).collect(),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn the_designed_tests_catch_bugs_outside_the_catalogue_and_blame_no_known_mistake() {
    let mut survivors = Vec::new();
    for (name, program) in mutants() {
        let reply = judge_program(&program, &DESIGNED);
        assert_not_accused(&name, &reply);
        if reply["verdict"] == "accepted" {
            survivors.push(name);
        }
    }
    assert_eq!(survivors, [""; 0], "of {}", mutants().len());
}

#[test]
fn every_place_in_the_lists_decides_some_game() {
    let decides = |remove: &dyn Fn(&mut Input) -> bool| {
        DESIGNED.iter().any(|input| {
            let mut changed = input.clone();
            remove(&mut changed) && answer(&changed) != answer(input)
        })
    };
    for index in 0..100 {
        assert!(
            decides(&|input| input
                .apples
                .drain(index.min(input.apples.len())..(index + 1).min(input.apples.len()))
                .count()
                == 1),
            "apple {index}"
        );
        assert!(
            decides(&|input| index < input.turns.len() && input.turns.remove(index).0 > 0),
            "turn {index}"
        );
    }
}

#[test]
fn both_ends_of_every_bound_are_reached_together() {
    let extent = |input: &Input| {
        (input.size, input.apples.len(), input.turns.len(), input.turns.last().unwrap().0)
    };
    let extents: Vec<_> = DESIGNED.iter().map(extent).collect();
    assert!(extents.contains(&(2, 0, 1, 1)) && extents.contains(&(100, 100, 100, 10_000)));
    let endings: Vec<_> =
        DESIGNED.iter().map(|input| *plain::trace(input).last().unwrap()).collect();
    assert!(endings.iter().any(|last| (last.second, last.length) == (10_000, 101)));
}

#[test]
fn the_suite_with_outputs_added_is_a_judge_batch() {
    let mut suite = send(get("/v1/tests")).json();
    for case in suite["cases"].as_array_mut().unwrap() {
        case["output"] = case["expected"].clone();
    }
    let reply = ask("/v1/judge/batch", &suite);
    assert_eq!(
        (&reply["verdict"], each(&reply["results"], "name")),
        (&json!("accepted"), each(&suite["cases"], "name"))
    );
}
