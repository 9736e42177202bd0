//! Clues, each held against the runs that it speaks of.

use serde_json::{Value, json};
use snake_judge::{Attempt, Failure};

use crate::harness::{PUBLIC, ask, each, judge_attempts, judge_program, printed, puzzle};
use crate::mutants::{assert_not_accused, mutants};
use crate::program;
use crate::support::games::Random;
use crate::support::plain::{self, Input, Step};

const TIME_OUT: Attempt = Attempt::Failed(Failure::TimeLimitExceeded, None);

fn answer(input: &Input) -> i64 {
    plain::play(input, |_| {})
}

fn judge(mut attempt: impl FnMut(&Input) -> Attempt) -> Value {
    judge_attempts(PUBLIC.iter().map(|input| (puzzle(input), attempt(input))))
}

fn assert_only_clue(reply: &Value, code: &str, fact: &str) {
    assert_eq!(each(&reply["clues"], "code"), json!([code]), "{fact}");
    let explanation = reply["clues"][0]["explanation"].as_str().unwrap();
    assert!(explanation.starts_with(fact), "`{explanation}` does not start with `{fact}`");
}

#[test]
fn extra_text_says_how_often_the_last_number_is_right() {
    let count = |holds: fn(i64) -> bool| PUBLIC.iter().filter(|input| holds(input.size)).count();
    let reply = judge(|input| match input.size {
        100 => printed(answer(input)),
        2 => printed("no number"),
        _ => printed(format!("N = {}\n{}", input.size, answer(input))),
    });
    let (noisy, right) = (count(|size| size != 100), count(|size| size != 100 && size != 2));
    let fact = format!("Of 50 runs, {noisy} printed more than a number, and in {right} of those");
    assert!(reply["clues"][0]["explanation"].as_str().unwrap().starts_with(&fact), "{reply}");

    let one = |output| ask("/v1/judge", json!({"input": "6 0 1 3 D", "output": output}));
    assert_only_clue(&one("answer=9"), "extra_text", "The output has more than the answer");
    assert_only_clue(&one("9 8"), "extra_text", "The output is more than a number");
    assert_eq!([&one("8")["clues"], &one("None")["clues"]], [&json!([]); 2]);
}

#[test]
fn same_output_and_no_output() {
    assert_only_clue(&judge(|_| printed(9)), "same_output", "All 50 runs give 9,");
    let reply = judge(|input| if input.size == 100 { TIME_OUT } else { printed("") });
    let large = PUBLIC.iter().filter(|input| input.size == 100).count();
    let fact =
        format!("No run has any output: of 50, {large} ran out of time, {} ended", 50 - large);
    assert_only_clue(&reply, "no_output", &fact);
}

#[test]
fn a_program_that_printed_or_never_ran_is_not_said_to_print_nothing() {
    let crash_after_printing =
        Attempt::Failed(Failure::RuntimeError, Some(snake_judge::Output::read(b"9")));
    for attempt in [
        crash_after_printing,
        Attempt::Failed(Failure::OutputLimitExceeded, None),
        Attempt::Failed(Failure::CompileError, None),
    ] {
        assert_eq!(judge(|_| attempt.clone())["clues"], json!([]));
    }
}

#[test]
fn each_trait_is_found_with_the_right_counts() {
    type Holds = fn(&Input, &[Step], &Step) -> bool;
    let traits: [(&str, &str, Holds); 14] = [
        ("board_size", "N is at least 100", |input, _, _| input.size == 100),
        ("board_size", "N is at most 7", |input, _, _| input.size <= 7),
        ("apple_count", "the number of apples is at most 0", |input, _, _| input.apples.is_empty()),
        ("turn_count", "the number of turns listed is at least", |input, _, _| {
            input.turns.len() > 64
        }),
        ("turn_count", "the number of turns made is at least", |_, steps, _| {
            steps.iter().flat_map(|step| step.turn).count() > 8
        }),
        ("turn_second", "the second of the last turn listed is at least", |input, _, _| {
            input.turns.last().unwrap().0 > 999
        }),
        ("game_length", "the game's length in seconds is at least", |_, _, last| {
            last.second > 1000
        }),
        ("snake_length", "the snake's final length is at least", |_, _, last| last.length > 64),
        ("ending", "the snake ends by hitting its tail", |_, _, last| {
            last.event == "body" && last.head == last.tail
        }),
        ("ending", "the snake ends by hitting a wall", |_, _, last| last.event == "wall"),
        ("ending", "the snake ends by hitting the left or the right wall", |_, _, last| {
            last.event == "wall" && last.heading % 2 == 0
        }),
        ("ending", "the snake ends by hitting the bottom or the right wall", |_, _, last| {
            last.event == "wall" && last.heading < 2
        }),
        ("turn_made", "the snake turns L while heading down", |_, steps, _| {
            steps.iter().any(|step| (step.heading, step.turn) == (1, Some('L')))
        }),
        ("after_last_turn", "the game goes on after the last turn", |input, _, last| {
            last.second > input.turns.last().unwrap().0
        }),
    ];
    for (code, condition, holds) in traits {
        let fails = |input: &Input| {
            let steps = plain::trace(input);
            holds(input, &steps, steps.last().unwrap())
        };
        let failures = PUBLIC.iter().filter(|input| fails(input)).count();
        let reply = judge(|input| if fails(input) { TIME_OUT } else { printed(answer(input)) });
        assert_only_clue(&reply, code, &format!("All {failures} tests in which {condition}"));
        let passes = format!(" fail, and the other {} pass.", 50 - failures);
        assert!(reply["clues"][0]["explanation"].as_str().unwrap().contains(&passes));
    }
}

#[test]
fn a_trait_that_some_passing_tests_have_too_says_so() {
    let mut largest = 0;
    let reply = judge(|input| {
        largest += usize::from(input.size == 100);
        if input.size == 100 && largest > 1 { TIME_OUT } else { printed(answer(input)) }
    });
    let fact = format!(
        "All {} failures are among the {largest} tests in which N is at least 100",
        largest - 1
    );
    assert_only_clue(&reply, "board_size", &fact);
}

#[test]
fn a_program_with_a_suspect_gets_no_trait() {
    assert_eq!(judge_program(&program!(is_bite: |_| false), &PUBLIC)["clues"], json!([]));
}

#[test]
fn random_failures_almost_never_get_a_trait() {
    let answers: Vec<_> = PUBLIC.iter().map(|input| (puzzle(input), answer(input))).collect();
    let gets_a_trait = |&seed: &u64| {
        let mut random = Random::new(seed);
        let odds = random.pick(&[2, 3, 5, 10, 20]);
        let attempt = |(puzzle, answer)| {
            (puzzle, if random.below(odds) == 0 { TIME_OUT } else { printed(answer) })
        };
        judge_attempts(answers.iter().cloned().map(attempt))["clues"] != json!([])
    };
    let with_a_trait = (0..2000).filter(gets_a_trait).count();
    println!("{with_a_trait} of 2,000 get a trait");
    assert!(with_a_trait <= 10, "{with_a_trait}");
}

#[test]
fn many_other_bugs_get_a_name_or_a_clue_and_none_a_false_name() {
    let (mut named, mut with_a_clue) = (0, 0);
    for (name, program) in mutants() {
        let reply = judge_program(&program, &PUBLIC);
        assert_not_accused(&name, &reply);
        named += usize::from(reply["suspects"] != json!([]));
        with_a_clue += usize::from(reply["clues"] != json!([]));
    }
    println!("of {} bugs, {named} are named and {with_a_clue} get a clue", mutants().len());
    assert!(named + with_a_clue >= 50);
}
