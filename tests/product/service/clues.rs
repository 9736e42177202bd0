//! Clues, each held against the runs that it speaks of.

use serde_json::{Value, json};
use snake_judge::{Attempt, Failure, Output, Trial};

use crate::harness::{
    PUBLIC, ask, each, judge_attempts, judge_program, judge_with_other_runs, printed, puzzle,
};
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
    assert_only_clue(&one("8 7"), "extra_text", "The output is more than a number");
    assert_eq!([&one("8")["clues"], &one("None")["clues"]], [&json!([]); 2]);
}

#[test]
fn same_output_and_no_output() {
    assert_only_clue(&judge(|_| printed(9)), "same_output", "All 50 runs give 9,");
    let reply = judge(|input| if input.size == 100 { TIME_OUT } else { printed("") });
    let large = PUBLIC.iter().filter(|input| input.size == 100).count();
    let fact =
        format!("All 50 runs printed nothing: {large} ran out of time, {} ended", 50 - large);
    assert_only_clue(&reply, "no_output", &fact);
}

#[test]
fn a_program_that_printed_or_never_ran_is_not_said_to_print_nothing() {
    let crash_after_printing = Attempt::Failed(Failure::RuntimeError, Some(Output::read(b"debug")));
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
fn a_program_that_always_prints_1_gets_no_suspect() {
    let reply = judge(|_| printed(1));
    assert_eq!(reply["suspects"], json!([]));
    assert_only_clue(&reply, "same_output", "All 50 runs give 1,");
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
fn a_bound_that_many_passing_tests_share_gives_no_advice() {
    let advises = |exceptions: usize| {
        let mut sharing = 0;
        let reply = judge(|input| {
            sharing += usize::from(input.size == 100);
            let fails = input.size == 100 && sharing > exceptions;
            if fails { TIME_OUT } else { printed(answer(input)) }
        });
        assert_only_clue(&reply, "board_size", "All ");
        reply["clues"][0]["explanation"].as_str().unwrap().contains("Look at")
    };
    assert_eq!([0, 1, 3].map(advises), [true, true, false]);
}

#[test]
fn no_clue_is_contradicted_by_a_run_outside_the_tests() {
    let clues = |game: &str, error: i64| {
        let attempts = PUBLIC.iter().map(|input| {
            (puzzle(input), printed(answer(input) + 7 * i64::from(input.size == 100)))
        });
        let other = Input::parse(game);
        let other = Trial::new(puzzle(&other), printed(answer(&other) + error));
        judge_with_other_runs(attempts, &[&other])["clues"].to_string()
    };
    let agreeing = clues("5 0 1 2 D", 0);
    assert!(agreeing.contains("N is at least 100 fail") && agreeing.contains("answers_too_large"));
    assert!(clues("99 0 1 2 D", 7).contains("N is at least 99"));
    assert!(clues("100 0 1 2 D", 0).contains("failures are among"));
    assert_eq!(clues("2 0 1 2 D", -1), "[]");
}

#[test]
fn many_wrong_answers_on_one_side_are_pointed_out() {
    let codes = |errors: &[i64]| {
        let mut tests = 0;
        let reply = judge(|input| {
            tests += 1;
            let error = errors.get(tests / 7).filter(|_| tests % 7 == 2);
            printed(answer(input) + error.unwrap_or(&0))
        });
        each(&reply["clues"], "code")
    };
    assert_eq!(codes(&[3; 6]), json!(["answers_too_large"]));
    assert_eq!(codes(&[-3; 6]), json!(["answers_too_small"]));
    assert_eq!([codes(&[3, 3, 3, 3, 3, -3]), codes(&[3, 3])], [json!([]), json!([])]);
}

#[test]
fn debug_prints_that_flood_on_long_games_are_the_only_clue() {
    for failure in [Failure::OutputLimitExceeded, Failure::TimeLimitExceeded] {
        let reply = judge(|input| match answer(input) {
            1000.. => Attempt::Failed(failure, None),
            answer => printed(format!("debug\n{answer}")),
        });
        assert_only_clue(&reply, "extra_text", "Of 50 runs");
        assert!(reply["clues"].to_string().contains("which such prints can cause"));
    }
}

#[test]
fn a_tail_that_is_not_solid_after_a_meal_is_a_form_of_growing_late() {
    let soft_tail =
        program!(is_bite: |s| s.snake.back() != Some(&s.cell) || !s.ate_at(s.second - 1));
    let reply = judge(|input| printed(soft_tail.run(input).unwrap().to_string()));
    assert_eq!(each(&reply["suspects"], "id"), json!(["grows_late"]));
    let explanation = reply["suspects"][0]["explanation"].as_str().unwrap();
    assert!(explanation.contains("enter the tail's cell in the second after a meal"));
}

#[test]
fn an_answer_that_comes_before_the_debug_text_is_found() {
    let reply = judge(|input| printed(format!("{}\nelapsed 3", answer(input))));
    let fact =
        "Of 50 runs, 50 printed more than a number, and in 50 of those the first number is right";
    assert_only_clue(&reply, "extra_text", fact);

    let wrong = program!(removes_apple: |_| false);
    let reply = judge(|input| printed(format!("{} seconds", wrong.run(input).unwrap())));
    assert_eq!(each(&reply["suspects"], "id"), json!(["apple_not_removed"]));

    let one = ask("/v1/judge", json!({"input": "6 0 1 3 D", "output": "9\nturns: 8"}));
    assert_only_clue(
        &one,
        "extra_text",
        "The output has more than the answer, and its first number is right",
    );
    assert_eq!(one["suspects"], json!([]));
}

#[test]
fn a_right_answer_before_a_failure_points_to_the_exit_code() {
    let failed = |number: i64| {
        Attempt::Failed(Failure::RuntimeError, Some(Output::read(number.to_string().as_bytes())))
    };
    assert_only_clue(
        &judge(|input| failed(answer(input))),
        "exit_code",
        "Of 50 runs, 50 printed the right",
    );

    let wrong = program!(removes_apple: |_| false);
    let reply = judge(|input| failed(wrong.run(input).unwrap()));
    assert_only_clue(&reply, "exit_code", "Of 50 runs, 35 printed the right");
    assert_eq!(each(&reply["suspects"], "id"), json!(["apple_not_removed"]));
}

#[test]
fn crashes_do_not_hide_a_mistake_and_get_a_clue_of_their_own() {
    let on_large_boards = program!(removes_apple: |_| false, crashes: |s| s.input.size == 100);
    let here_and_there =
        program!(removes_apple: |_| false, crashes: |s| [9, 51].contains(&s.input.size));
    for (program, code, fact) in
        [(on_large_boards, "board_size", "All "), (here_and_there, "crashes", "Of 50 runs")]
    {
        let reply = judge_program(&program, &PUBLIC);
        assert_only_clue(&reply, code, fact);
        let results = reply["results"].as_array().unwrap();
        let wrong = results.iter().filter(|case| case["verdict"] == "wrong_answer").count();
        assert_eq!(each(&reply["suspects"], "id"), json!(["apple_not_removed"]));
        assert_eq!(reply["suspects"][0]["explains"], wrong);
        assert_eq!(results.iter().filter(|case| case["suspects"] != json!([])).count(), wrong);
    }
}

#[test]
fn no_other_bug_gets_a_false_name() {
    for (name, program) in mutants() {
        assert_not_accused(&name, &judge_program(&program, &PUBLIC));
    }
}
