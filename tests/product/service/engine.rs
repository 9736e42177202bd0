//! The engine and its trace, against the plain solver.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};
use snake_judge::Game;

use crate::harness::{SHARED, ask, puzzle};
use crate::support::games::{self, Random};
use crate::support::http::{Connection, post};
use crate::support::plain::{self, Input, Step};
use crate::support::shapes::{self, HUGE};

fn cell((row, col): plain::Cell) -> Value {
    json!({"row": row, "col": col})
}

fn as_json(step: &Step) -> Value {
    let heading = ["right", "down", "left", "up"][step.heading];
    json!({
        "second": step.second, "head": cell(step.head), "tail": cell(step.tail),
        "length": step.length, "heading": heading, "event": step.event, "turn": step.turn,
    })
}

fn assert_same_game(input: &Input, steps: &[Step]) {
    let game = Game::play(&puzzle(input));
    let last = steps.last().unwrap();
    let ending = json!({
        "end_second": last.second, "cause": last.event, "crash_cell": cell(last.head), "length": last.length,
    });
    assert_eq!(json!(game.ending), ending, "on\n{input}");
    for step in steps {
        assert_eq!(json!(game.step(step.second)), as_json(step), "on\n{input}");
    }
}

/// Follows `trace_next` through the whole game, and compares every page.
fn assert_same_pages(client: &mut Connection, input: &Input, steps: &[Step], limit: usize) {
    let last = steps.last().unwrap();
    for (page, expected) in steps.chunks(limit).enumerate() {
        let from = 1 + page * limit;
        let target = format!("/v1/simulate?trace_from={from}&trace_limit={limit}");
        let mut reply = client.ask(&post(&target, input.to_string())).json();
        assert_eq!(reply.as_object_mut().unwrap().remove("puzzle").is_some(), page == 0);
        let expected = json!({
            "end_second": last.second, "cause": last.event, "crash_cell": cell(last.head),
            "length": last.length, "warnings": [],
            "trace": expected.iter().map(as_json).collect::<Value>(),
            "trace_next": (from + limit <= steps.len()).then_some(from + limit),
        });
        assert_eq!(reply, expected, "on\n{input}");
    }
}

#[test]
fn every_page_of_a_trace_equals_the_plain_solver() {
    let mut client = Connection::open(SHARED.address);
    for seed in 0..20 {
        let input = games::official(seed);
        let steps = plain::trace(&input);
        let limit = steps.len() / 4 + 1 + Random::new(seed).below(steps.len());
        assert_same_pages(&mut client, &input, &steps, limit.min(10_000));
    }
}

#[test]
fn every_step_of_thousands_of_games_equals_the_plain_solver() {
    let mut seen = BTreeMap::<&str, usize>::new();
    for seed in 0..4000 {
        let input = games::steered(seed, if seed % 40 == 0 { 600 } else { 60 });
        let steps = plain::trace(&input);
        assert_same_game(&input, &steps);

        let last = steps.last().unwrap();
        let death =
            if last.event == "body" && last.head == last.tail { "tail" } else { last.event };
        *seen.entry(death).or_default() += 1;
        let eaten: HashSet<_> =
            steps.iter().filter(|step| step.event == "apple").map(|step| step.head).collect();
        let revisits = steps.iter().any(|step| step.event == "move" && eaten.contains(&step.head));
        *seen.entry("revisited apple cell").or_default() += usize::from(revisits);
    }
    assert!(seen.len() == 4 && seen.values().all(|&games| games >= 200), "{seen:?}");
}

#[test]
fn long_bodies_of_many_legs_are_bitten_where_the_plain_solver_says() {
    let mut bites = 0;
    for shape in [shapes::staircase, shapes::comb, shapes::spiral_with_comb] {
        for seed in 0..40 {
            // Two turns the same way, somewhere along the path, send the head back across it.
            let mut random = Random::new(seed);
            let mut input = shape(600);
            input.size = 1000;
            input.turns.truncate(1 + random.below(600));
            let (mut second, letter) = (input.turns.last().unwrap().0, random.pick(&['L', 'D']));
            for _ in 0..3 {
                second += 1 + random.below(12) as i64;
                input.turns.push((second, letter));
            }
            let steps = plain::trace(&input);
            assert_same_game(&input, &steps);
            bites += usize::from(steps.last().unwrap().event == "body");
        }
    }
    assert!(bites >= 40, "{bites}");
}

#[test]
fn the_last_page_of_a_game_of_ten_to_the_fourteenth_seconds() {
    let end = 100_000 * (HUGE - 1) + HUGE;
    let reply = ask(&format!("/v1/simulate?trace_from={}", end - 9_999), shapes::laps(100_000));
    assert_eq!(reply["end_second"], end);
    assert_eq!(reply["trace_next"], Value::Null);
    assert_eq!(
        reply["trace"][9_999],
        json!({
            "second": end, "head": cell((1, HUGE + 1)), "tail": cell((1, HUGE - 100_000)),
            "length": 100_001, "heading": "right", "event": "wall", "turn": null,
        })
    );
}

#[test]
fn games_with_known_endings() {
    let games: Vec<Value> = serde_json::from_str(include_str!("cases/games.json")).unwrap();
    for game in games {
        let reply = ask("/v1/simulate", game["input"].as_str().unwrap());
        for field in ["end_second", "cause", "crash_cell", "length"] {
            assert_eq!(reply[field], game[field], "{}", game["name"]);
        }
    }
}
