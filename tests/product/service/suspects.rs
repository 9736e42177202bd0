//! Naming the mistake. Wrong outputs come from `support::programs`, or were worked out on paper.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::harness::{PUBLIC, ask, attempt, each, judge_attempts, judge_program, printed, puzzle};
use crate::mutants::{assert_not_accused, mutants};
use crate::program;
use crate::support::games;
use crate::support::plain::{Input, turned};
use crate::support::programs::{Program, State, known_mistakes, suspects_left_by_a_suite};

static GAMES: LazyLock<Vec<Input>> = LazyLock::new(|| (0..400).map(games::official).collect());

#[test]
fn each_mistake_is_named_with_the_second_where_it_goes_astray() {
    const TAIL_BITE: &str = "5 3 1 2 1 3 1 4 3 4 D 5 D 6 D"; // 7
    const ONE_TURN: &str = "6 0 1 3 D"; // 9
    const FOUR_TURNS: &str = "5 0 4 1 D 2 D 3 D 4 D"; // 9
    for (id, input, output, second) in [
        ("start_cell_not_solid", "2 3 1 2 2 1 2 2 3 1 D 2 D 3 D", "5", 4),
        ("apple_not_removed", "3 2 1 2 2 2 6 1 D 2 D 3 D 4 D 5 D 6 D", "6", 5),
        ("tail_moves_first", TAIL_BITE, "8", 7),
        ("turn_table_wrong", ONE_TURN, "6", 3),
        ("stops_after_last_turn", ONE_TURN, "3", 9),
        ("fails_after_last_turn", ONE_TURN, "", 9),
        ("turns_too_early", ONE_TURN, "8", 2),
        ("fatal_second_not_counted", ONE_TURN, "8", 9),
        ("body_collapses", TAIL_BITE, "8", 4),
        ("no_self_collision", TAIL_BITE, "8", 7),
        ("tail_never_moves", FOUR_TURNS, "4", 1),
        ("wall_off_by_one", ONE_TURN, "8", 8),
        ("seconds_read_as_durations", "9 0 2 3 D 5 L", "14", 5),
        ("row_col_swapped", TAIL_BITE, "8", 1),
        ("apples_shifted", TAIL_BITE, "8", 1),
        ("left_right_swapped", ONE_TURN, "4", 3),
        ("turns_too_late", ONE_TURN, "10", 3),
        ("extra_second_counted", ONE_TURN, "10", 9),
        ("gives_up_early", "2 0 4 1 D 2 D 3 D 4 D", "4", 6),
        ("turn_array_too_short", "6 0 1 10000 D", "", 6),
        ("heading_not_wrapped", "6 0 1 3 L", "", 4),
        ("turns_ignored", ONE_TURN, "6", 3),
        ("starts_heading_down", ONE_TURN, "4", 1),
        ("grows_late", "2 3 1 2 2 2 2 1 3 1 D 2 D 3 D", "5", 1),
    ] {
        let reply = ask("/v1/judge", json!({"input": input, "output": output}));
        let named: Vec<_> = reply["suspects"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|suspect| suspect["id"] == id)
            .collect();
        assert_eq!(
            named.iter().map(|suspect| &suspect["second"]).collect::<Vec<_>>(),
            [second],
            "{id}: {reply}"
        );
    }
}

#[test]
fn an_explanation_says_which_variant() {
    let explanation = |output| {
        let reply = ask("/v1/judge", json!({"input": "20 0 2 3 D 5 D", "output": output}));
        reply["suspects"][0]["explanation"].as_str().unwrap().to_owned()
    };
    assert!(
        explanation(23).contains("heading down and the turn is D, your program keeps heading down")
    );
    assert!(
        explanation(4).contains("reads every turn as L")
            && explanation(4).contains("turn D from heading right")
    );
    assert!(
        explanation(22)
            .contains("heading down and the turn is D, your program turns to head right")
    );
}

#[test]
fn a_mistakes_outputs_on_varied_games_name_it_alone() {
    for (id, program) in known_mistakes() {
        let reply = judge_program(&program, &GAMES);
        let wrong = 400 - reply["passed"].as_u64().unwrap();
        // No random game is long enough for the latest limits.
        if wrong == 0 && id == "gives_up_early" {
            continue;
        }
        assert_eq!(each(&reply["suspects"], "id"), json!(suspects_left_by_a_suite(id)));
        assert_eq!(
            (&reply["suspects"][0]["explains"], &reply["suspects"][0]["second"]),
            (&json!(wrong), &Value::Null)
        );
        for result in reply["results"].as_array().unwrap() {
            let expected = if result["verdict"] == "accepted" {
                json!([])
            } else {
                json!(suspects_left_by_a_suite(id))
            };
            assert_eq!(each(&result["suspects"], "id"), expected);
        }
    }
}

#[test]
fn a_right_program_has_no_suspects() {
    let reply = judge_program(&Program::right(), &GAMES);
    assert_eq!((&reply["verdict"], &reply["suspects"]), (&json!("accepted"), &json!([])));
}

#[test]
fn a_time_out_changes_no_diagnosis() {
    let program = program!(removes_apple: |_| false);
    let mut cases: Vec<_> = GAMES.iter().map(|input| attempt(&program, input)).collect();
    let before = ask("/v1/judge/batch", json!({"cases": cases}));
    cases.insert(0, json!({"input": "6 0 1 3 D", "failure": "time_limit_exceeded", "output": 8}));
    assert_eq!(ask("/v1/judge/batch", json!({"cases": cases}))["suspects"], before["suspects"]);
}

#[test]
fn no_suspect_claims_a_bug_outside_the_catalogue() {
    for (name, program) in mutants() {
        assert_not_accused(&name, &judge_program(&program, &GAMES));
    }
}

#[test]
fn a_program_that_never_prints_is_not_diagnosed() {
    let reply = judge_program(&program!(crashes: |_| true), &GAMES[..20]);
    assert_eq!(reply["suspects"], json!([]));
}

#[test]
fn no_suspects_above_the_official_bounds_or_about_a_last_turn_that_is_not_there() {
    for (input, output) in [("101 0 1 3 D", "103"), ("6 0 1 10001 D", "5"), ("6 0 0", "")] {
        let reply = ask("/v1/judge", json!({"input": input, "output": output}));
        assert_eq!(
            (&reply["verdict"], &reply["suspects"]),
            (&json!("wrong_answer"), &json!([])),
            "{input}"
        );
    }
}

fn is_solid_but_for_the_start(s: &State) -> bool {
    s.cell != (1, 1) || s.snake.len() as i64 != s.second
}

#[test]
fn the_public_suite_names_typical_pairs() {
    let swap =
        |input: &mut Input| input.apples.iter_mut().for_each(|apple| *apple = (apple.1, apple.0));
    let one_less = |s: &State| Some(s.second - 1);
    let tail_is_soft = |s: &State| s.snake.back() != Some(&s.cell);
    let stops = |s: &State| s.turns_made == s.input.turns.len();
    for (ids, program) in [
        (
            ["start_cell_not_solid", "apple_not_removed"],
            program!(removes_apple: |_| false, is_bite: is_solid_but_for_the_start),
        ),
        (
            ["apple_not_removed", "tail_moves_first"],
            program!(removes_apple: |_| false, is_bite: tail_is_soft),
        ),
        (
            ["apple_not_removed", "stops_after_last_turn"],
            program!(removes_apple: |_| false, gives_up: stops),
        ),
        (
            ["start_cell_not_solid", "row_col_swapped"],
            program!(read: swap, is_bite: is_solid_but_for_the_start),
        ),
        (
            ["tail_moves_first", "fatal_second_not_counted"],
            program!(is_bite: tail_is_soft, print: one_less),
        ),
    ] {
        let reply = judge_program(&program, &PUBLIC);
        assert_eq!(each(&reply["suspects"], "id"), json!(ids));
        assert_eq!(each(&reply["suspects"], "alone"), json!([false, false]));
    }
}

#[test]
fn a_case_lists_the_part_of_a_pair_that_shows_in_it() {
    let program = program!(removes_apple: |_| false, is_bite: is_solid_but_for_the_start);
    let results = &judge_program(&program, &PUBLIC)["results"];
    assert_eq!(each(&results[13]["suspects"], "id"), json!(["start_cell_not_solid"]));
    assert_eq!(each(&results[16]["suspects"], "id"), json!(["apple_not_removed"]));
}

#[test]
fn pairs_need_ten_outputs_that_differ() {
    let program = program!(removes_apple: |_| false, print: |s| Some(s.second - 1));
    let suspects = |inputs| judge_program(&program, inputs)["suspects"].clone();
    assert_eq!(suspects(&PUBLIC[10..19]), json!([]));
    assert_ne!(suspects(&PUBLIC[10..20]), json!([]));
    assert_eq!(judge_program(&program!(print: |_| Some(0)), &PUBLIC)["suspects"], json!([]));
}

#[test]
fn a_mistake_that_explains_only_some_failures_is_not_named() {
    let program = program!(removes_apple: |_| false, turn: |s, letter| if s.second == 99 { s.heading } else { turned(s.heading, letter) });
    assert_eq!(judge_program(&program, &PUBLIC)["suspects"], json!([]));
}

#[test]
fn suspects_look_through_extra_text_and_leave_out_other_noise() {
    let program = program!(removes_apple: |_| false);
    let reply = judge_attempts(PUBLIC.iter().enumerate().map(|(index, input)| {
        let answer = program.run(input).unwrap();
        let output =
            if index == 0 { "9 seconds".to_owned() } else { format!("[1, 2]\nanswer: {answer}\n") };
        (puzzle(input), printed(output))
    }));
    assert_eq!(
        (&reply["passed"], each(&reply["suspects"], "id")),
        (&json!(0), json!(["apple_not_removed"]))
    );
    assert_eq!(reply["suspects"][0]["explains"], 15);
}

#[test]
fn where_several_variants_fit_the_explanation_holds_for_all() {
    let reply = ask("/v1/judge", json!({"input": "6 0 1 3 D", "output": 6}));
    let ignored = reply["suspects"]
        .as_array()
        .unwrap()
        .iter()
        .find(|suspect| suspect["id"] == "turns_ignored");
    assert!(ignored.unwrap()["explanation"].as_str().unwrap().contains("some or all"));
}

#[test]
fn an_explanation_names_each_cause_that_prints_the_same() {
    let one_short = |s: &State| usize::from(!s.just_ate() || s.meals.len() == 1);
    let upside_down = |s: &State, letter| (s.heading + if letter == 'D' { 3 } else { 1 }) % 4;
    for (id, cause, twin) in [
        ("no_self_collision", "never grows", program!(eats: |_| false)),
        ("tail_moves_first", "one cell too short", program!(tail_steps: one_short)),
        ("tail_never_moves", "never cleared", program!(unmarks: |_| false)),
        ("left_right_swapped", "up and down", program!(turn: upside_down)),
        ("turns_ignored", "does not keep it", program!(turn: |s, _| s.heading)),
    ] {
        let suspects = judge_program(&twin, &PUBLIC)["suspects"].take();
        assert_eq!(each(&suspects, "id"), json!(suspects_left_by_a_suite(id)));
        assert!(suspects[0]["explanation"].as_str().unwrap().contains(cause), "{suspects}");
    }
}
