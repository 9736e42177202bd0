//! The ladder of lessons, and where it sends each wrong program.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::LazyLock;

use serde_json::{Value, json};
use snake_judge::{Source, violations};

use crate::grader::testing::{report, test};
use crate::harness::{Folder, PUBLIC, ask, each, judge_program, send};
use crate::mutants::mutants;
use crate::program;
use crate::support::http::get;
use crate::support::plain::{self, Input, Step, turned};
use crate::support::programs::{Program, State, known_mistakes};

fn suite() -> Value {
    send(get("/v1/tests?suite=lessons")).json()
}

/// Each game with its lesson's id.
static GAMES: LazyLock<Vec<(String, Input)>> = LazyLock::new(|| {
    let game = |case: &Value| {
        let id = case["name"].as_str().unwrap().split_once('-').unwrap().1;
        (id.to_owned(), Input::parse(case["input"].as_str().unwrap()))
    };
    suite()["cases"].as_array().unwrap().iter().map(game).collect()
});

fn first_failed(program: &Program) -> String {
    let inputs: Vec<_> = GAMES.iter().map(|game| game.1.clone()).collect();
    judge_program(program, &inputs)["lesson"]["id"].as_str().unwrap_or("-").to_owned()
}

/// The lessons in order, each with whether the game needs its rule, going by the plain solver.
fn needs(input: &Input) -> [(&'static str, bool); 13] {
    let steps = plain::trace(input);
    let last = *steps.last().unwrap();
    let any = |holds: &dyn Fn(&Step) -> bool| steps.iter().any(holds);
    let turns: Vec<_> = steps.iter().filter(|step| step.turn.is_some()).collect();
    let earlier = |step: &Step| &steps[..step.second as usize - 1];
    let returns = |step: &Step| earlier(step).iter().any(|old| old.head == step.head);
    let lies_beside_itself = |step: &Step| {
        let body = earlier(step).iter().rev().take(step.length - 1).skip(1);
        body.map(|old| old.head)
            .any(|(row, col)| (row - step.head.0).abs() + (col - step.head.1).abs() == 1)
    };
    let outlives_the_turns = turns.len() == input.turns.len();
    let is_bite = last.event == "body";
    [
        ("straight", true),
        ("turn", !turns.is_empty()),
        ("after_last_turn", outlives_the_turns),
        (
            "several_turns",
            turns.len() > 1 || turns.iter().any(|step| step.turn == Some('L') || step.second == 1),
        ),
        ("uneaten_apples", !input.apples.is_empty()),
        ("eating", last.length > 1),
        ("eat_and_turn", turns.iter().any(|step| step.event == "apple")),
        ("tail_follows", any(&returns) || any(&lies_beside_itself)),
        ("body_bite", is_bite),
        ("tail_bite", is_bite && last.head == last.tail),
        ("start_cell", any(&|step| step.head == (1, 1))),
        ("eaten_apples", any(&|step| returns(step) && input.apples.contains(&step.head))),
        ("body_after_last_turn", outlives_the_turns && last.length > 1),
    ]
}

#[test]
fn each_game_is_official_and_needs_its_own_rule_and_nothing_from_a_later_lesson() {
    for (id, input) in GAMES.iter() {
        let latest = needs(input).into_iter().rfind(|&(_, is_needed)| is_needed).unwrap().0;
        assert_eq!(latest, id, "{input}");
        assert_eq!(violations(&Source::new(input.to_string().as_bytes())).unwrap().1, []);
    }
    let ids: Vec<_> = GAMES.chunk_by(|a, b| a.0 == b.0).map(|games| games[0].0.as_str()).collect();
    assert_eq!(ids, needs(&GAMES[0].1).map(|(id, _)| id));
}

#[test]
fn several_turns_has_every_turn_and_every_wall() {
    let games = GAMES.iter().filter(|game| game.0 == "several_turns");
    let steps: Vec<_> = games.flat_map(|game| plain::trace(&game.1)).collect();
    let turns: HashSet<_> =
        steps.iter().filter_map(|step| Some((step.heading, step.turn?))).collect();
    let walls: HashSet<_> =
        steps.iter().filter(|step| step.event == "wall").map(|step| step.heading).collect();
    assert_eq!((turns.len(), walls.len()), (8, 4));
    assert!(steps.iter().any(|step| step.second == 1 && step.turn.is_some()));
    assert!(steps.windows(2).any(|pair| pair[0].turn.and(pair[1].turn).is_some()));
}

#[test]
fn the_first_failing_lesson_of_every_variant_and_every_mutant() {
    let variants = known_mistakes().into_iter().map(|(id, program)| (id.to_owned(), program));
    let mut listing = String::new();
    for (name, program) in variants.chain(mutants()) {
        writeln!(listing, "{:<21}{name}", first_failed(&program)).unwrap();
    }
    insta::assert_snapshot!(listing);
}

#[test]
#[rustfmt::skip]
fn a_program_with_three_or_more_bugs_is_sent_to_the_most_basic() {
    let swap = |input: &mut Input| input.apples.iter_mut().for_each(|apple| *apple = (apple.1, apple.0));
    let shift_turns = |by: i64| move |input: &mut Input| input.turns.iter_mut().for_each(|turn| turn.0 += by);
    let stops = |s: &State| s.turns_made == s.input.turns.len();
    let grows_late = |s: &State| usize::from(!s.ate_at(s.second - 1));
    let soft_tail = |s: &State| s.snake.back() != Some(&s.cell);
    let soft_start = |s: &State| s.cell != (1, 1) || s.snake.len() as i64 != s.second;
    let soft_apple_cells = move |s: &State| soft_start(s) && !s.input.apples.contains(&s.cell);
    let loses_turn_at_meal = |s: &State, letter| if s.just_ate() { s.heading } else { turned(s.heading, letter) };
    let near_walls = |s: &State| s.cell.0.min(s.cell.1) < 1 || s.cell.0.max(s.cell.1) >= s.input.size;
    let frozen = |s: &State| s.turns_made < s.input.turns.len();
    for (lesson, program) in [
        ("straight", program!(print: |s| Some(s.second - 1), read: shift_turns(1), tail_steps: |s| usize::from(s.snake.len() > 1 << s.meals.len().min(9)))),
        ("straight", program!(print: |s| Some(s.second + 1), read: shift_turns(-1), is_bite: frozen)),
        ("straight", program!(is_wall: near_walls, turn: loses_turn_at_meal, removes_apple: |_| false)),
        ("straight", program!(print: |s| Some(s.second + 2), read: move |input| { swap(input); shift_turns(-1)(input) }, is_bite: soft_tail)),
        ("turn", program!(read: |input| input.turns.sort_by_key(|turn| std::cmp::Reverse(turn.0.to_string())), gives_up: stops, is_bite: |_| false)),
        ("turn", program!(turn: |_, letter| if letter == 'D' { 0 } else { 2 }, is_bite: soft_start, removes_apple: |_| false)),
        ("after_last_turn", program!(gives_up: stops, tail_steps: grows_late, is_bite: soft_start)),
        ("after_last_turn", program!(tail_steps: |_| 0, read: move |input| { swap(input); input.turns.pop(); })),
        ("several_turns", program!(read: move |input| { swap(input); input.turns.truncate(1) }, tail_steps: |_| 0)),
        ("eat_and_turn", program!(turn: loses_turn_at_meal, removes_apple: |_| false, is_bite: soft_tail)),
        ("tail_follows", program!(unmarks: |_| false, read: swap, removes_apple: |_| false)),
        ("body_bite", program!(read: swap, is_bite: soft_tail, removes_apple: |_| false)),
        ("tail_bite", program!(tail_steps: grows_late, is_bite: soft_start, unmarks: frozen)),
        ("start_cell", program!(is_bite: soft_apple_cells, removes_apple: |_| false, unmarks: frozen)),
        ("eaten_apples", program!(is_bite: |s| s.turns_made < s.input.turns.len() && !s.input.apples.contains(&s.cell), unmarks: frozen)),
        ("body_after_last_turn", program!(is_bite: frozen, eats: frozen, crashes: |s| s.cell.0 == 100)),
    ] {
        assert_eq!(first_failed(&program), lesson);
    }
}

#[test]
fn what_the_mutants_are_told() {
    let (mut told, mut left) = ([0; 3], Vec::new());
    for (name, program) in mutants() {
        let reply = judge_program(&program, &PUBLIC);
        let is_a_trait = |clue: &Value| !clue["code"].as_str().unwrap().starts_with("answers_");
        let has_a_trait = reply["clues"].as_array().unwrap().iter().any(is_a_trait);
        let best = [reply["suspects"] != json!([]), first_failed(&program) != "-", has_a_trait];
        match best.iter().position(|&is_given| is_given) {
            Some(kind) => told[kind] += 1,
            None => left.push(name),
        }
    }
    let [name, lesson, shared] = told;
    insta::assert_snapshot!(format!(
        "{name} get a name, {lesson} more a lesson, {shared} more a trait, and {} none:\n{}",
        left.len(),
        left.join("\n")
    ));
}

#[test]
fn a_batch_has_a_lesson_only_if_it_holds_the_games_up_to_it() {
    let mut cases = suite()["cases"].as_array().unwrap().clone();
    for case in &mut cases {
        case["output"] = format!("debug\n{}", case["expected"]).into();
    }
    let lesson = |cases: &[Value]| ask("/v1/judge/batch", json!({"cases": cases}))["lesson"].take();
    assert_eq!(lesson(&cases), Value::Null, "a right last number passes");

    cases[4]["output"] = "99".into();
    let failed = lesson(&cases);
    assert_eq!(
        ["id", "input", "expected", "found"].map(|key| &failed[key]),
        [&json!("turn"), &cases[4]["input"], &cases[4]["expected"], &json!("99")]
    );
    assert_eq!(lesson(&cases[1..]), Value::Null);
    cases[..5].reverse();
    assert_eq!(lesson(&cases[..5]), failed);

    cases.iter_mut().for_each(|case| case["failure"] = "compile_error".into());
    assert_eq!(lesson(&cases), Value::Null);
}

#[test]
fn the_lessons_are_the_same_for_every_seed_and_a_count_takes_the_first() {
    let cases =
        |query| send(get(&format!("/v1/tests?suite=lessons&{query}"))).json()["cases"].take();
    assert_eq!(cases("seed=7&count=1000"), suite()["cases"]);
    assert_eq!(each(&cases("count=1"), "input"), json!(["5\n0\n1\n20 D\n"]));

    let outcome = test(&Folder::with(&[]), "--suite lessons --time-limit 30", r#""$0" solve"#);
    assert_eq!(outcome.stdout, format!("accepted: {0} of {0} tests passed\n", GAMES.len()));
}

/// A program that dies two seconds early whenever it has eaten, which is no known mistake.
const DIES_EARLY: &str = r#"set -- $("$0" solve --trace | tail -2); echo $(($1 - 2 * ($6 > 1)))"#;

#[test]
fn without_a_suspect_the_lesson_leads_and_its_game_is_the_only_example() {
    insta::assert_snapshot!(test(&Folder::with(&[]), "--time-limit 30", DIES_EARLY).stdout);
}

#[test]
fn the_lessons_stop_at_the_first_failure_and_change_no_count() {
    let folder = Folder::with(&[]);
    let script =
        format!(r#"cat > in; tr '\n' ' ' < in >> seen; echo >> seen; exec < in; {DIES_EARLY}"#);
    let outcome = test(&folder, "--json --count 2 --jobs 1 --time-limit 30", &script);
    let reply: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&reply["total"], &reply["lesson"]["id"]), (&json!(2), &json!("eating")));
    let has_seen = |game| folder.read("seen").lines().any(|line| line.trim() == game);
    assert_eq!(["7 1 1 3 1 20 D", "7 1 1 3 2 2 D 30 D"].map(has_seen), [true, false]);
}

#[test]
fn a_suspect_that_a_lesson_contradicts_is_dropped() {
    let alone = ask("/v1/judge", json!({"input": PUBLIC[0].to_string(), "output": 8}));
    assert_ne!(alone["suspects"], json!([]));
    let reply = report("--count 1 --time-limit 30", "echo 8");
    assert_eq!((&reply["suspects"], &reply["lesson"]["id"]), (&json!([]), &json!("straight")));
}

#[test]
fn no_possibility_goes_wrong_on_a_game_that_the_program_gets_right() {
    let inputs: Vec<_> =
        GAMES.iter().map(|game| game.1.clone()).chain(PUBLIC.iter().cloned()).collect();
    let (known, mut offered) = (known_mistakes(), 0);
    let answers: Vec<_> = inputs.iter().map(|input| Some(plain::play(input, |_| {}))).collect();
    let passes = |program: &Program| -> Vec<bool> {
        inputs.iter().zip(&answers).map(|(input, answer)| program.run(input) == *answer).collect()
    };
    for (name, program) in mutants() {
        let (reply, passed) = (judge_program(&program, &inputs), passes(&program));
        for possibility in reply["lesson"]["possibilities"].as_array().into_iter().flatten() {
            let passes_those =
                |form: &Program| passes(form).iter().zip(&passed).all(|(does, must)| does >= must);
            let mut forms = known.iter().filter(|(id, _)| possibility["id"] == *id);
            assert!(forms.any(|(_, form)| passes_those(form)), "{name}: {}", possibility["id"]);
            offered += 1;
        }
    }
    assert!(offered > 0);
}
