//! Programs that fail before the game, or after it. The first thing that they are told is the cause.

use serde_json::{Value, json};
use snake_judge::{Game, Puzzle, SuiteKind, generate};

use crate::grader::testing::{report, test};
use crate::harness::{Folder, ask, each, finish};

/// The suspects, the lesson and the clues.
fn causes(reply: &Value) -> Value {
    json!([each(&reply["suspects"], "id"), reply["lesson"]["id"], each(&reply["clues"], "code")])
}

/// The batch route's reply for a program whose output follows from the answer and the board's size.
fn judge_batch(suite: SuiteKind, print: impl Fn(i64, i64) -> String) -> Value {
    let case = |puzzle: Puzzle| {
        let output = print(Game::play(&puzzle).ending.end_second, puzzle.size());
        json!({"input": puzzle.to_string(), "output": output})
    };
    let cases: Vec<_> = generate(suite, 0, 50).map(|test| case(test.puzzle)).collect();
    ask("/v1/judge/batch", json!({"cases": cases}))
}

const TEXTS: [&str; 8] = [
    "The game ends after @ seconds.",
    "Answer: @.",
    "@초",
    "start\n@\ndone",
    "@\nhead: 1 #",
    "@\nlength 1",
    "N = #\nAnswer: @ s\nsnake: [(1, 2), (1, 3)]",
    "# 0\n@\n0 0 1\n0 1 1",
];

fn filled(text: &str, number: i64, size: i64) -> String {
    text.replace('@', &number.to_string()).replace('#', &size.to_string())
}

#[test]
fn the_right_answer_inside_other_text_gets_only_extra_text() {
    for text in TEXTS {
        for suite in [SuiteKind::Public, SuiteKind::Lessons] {
            let reply = judge_batch(suite, |answer, size| filled(text, answer, size));
            assert_eq!(causes(&reply), json!([[], null, ["extra_text"]]), "{text}");
            assert!(
                !reply.to_string().contains("in 0 of")
                    && !reply.to_string().contains("is not the answer")
            );
        }
    }
    let reply = report("--time-limit 30", r#"echo "Answer: $("$0" solve).""#);
    assert_eq!(causes(&reply), json!([[], null, ["extra_text"]]));
}

#[test]
fn a_bug_is_still_found_where_the_answer_can_be_picked_out() {
    for text in TEXTS.into_iter().filter(|text| !text.starts_with("N =")) {
        let reply = judge_batch(SuiteKind::Lessons, |answer, size| filled(text, answer - 1, size));
        let expected = json!([["fatal_second_not_counted"], "straight", ["extra_text"]]);
        assert_eq!(causes(&reply), expected, "{text}");
    }
}

#[test]
fn output_with_no_clear_answer_is_no_evidence() {
    let reply = judge_batch(SuiteKind::Lessons, |answer, _| format!("[{}, 777]", 100 + answer));
    assert_eq!(causes(&reply), json!([[], null, ["no_answer"]]));
    let one = ask("/v1/judge", json!({"input": "5 0 0", "output": "5\n[(1, 4)]"}));
    let explanation = one["clues"][0]["explanation"].as_str().unwrap();
    assert!(explanation.contains("more than a number. Print the answer alone"), "{explanation}");
}

#[test]
fn outputs_that_differ_only_after_a_long_start_are_not_the_same() {
    let reply = judge_batch(SuiteKind::Public, |answer, _| format!("{}\n{answer}", "-".repeat(99)));
    assert_eq!(causes(&reply), json!([[], null, ["extra_text"]]));
}

#[test]
fn a_program_that_never_answers_gets_no_lesson_and_first_learns_how_it_ended() {
    assert_eq!(
        causes(&judge_batch(SuiteKind::Lessons, |_, _| String::new())),
        json!([[], null, ["no_output"]])
    );
    for (script, start) in [
        (
            "echo SyntaxError >&2; exit 1",
            "exited with code 1, not 0.\n\nIts standard error:\n\n  SyntaxError\n\nClue: no_output",
        ),
        ("printf 'N? '; exit 1", "exited with code 1, not 0.\n\nThe smallest"),
        ("kill -SEGV $$", "was killed by SIGSEGV.\n\nClue: no_output"),
        ("true", "ended normally, but printed nothing.\n\nClue: no_output"),
    ] {
        let text = test(&Folder::with(&[]), "--fail-fast --time-limit 30", script).stdout;
        let explanation = text.split_once("\n\n").unwrap().1;
        assert!(explanation.starts_with(&format!("The program {start}")), "{text}");
        assert!(
            ["Lesson", "error message", "of 1, 1"].iter().all(|words| !text.contains(words)),
            "{text}"
        );
    }
}

#[test]
fn a_program_that_fails_only_without_apples_gets_the_first_lesson() {
    let script =
        r#"input=$(cat); set -- $input; [ "$2" = 0 ] && exit 1; echo "$input" | "$0" solve"#;
    assert_eq!(report("--time-limit 30", script)["lesson"]["id"], "straight");
}

#[test]
fn a_missing_file_is_named_before_the_missing_output() {
    for (message, advice) in [
        ("FileNotFoundError: [Errno 2] No such file or directory: 'input.txt'", "sys.stdin.read()"),
        (
            "java.io.FileNotFoundException: in.txt (No such file or directory)",
            "new Scanner(System.in)",
        ),
        ("Error: ENOENT: no such file or directory, open './input.txt'", "readFileSync(0"),
        ("Error: ENOENT: no such file or directory, open 'dev/stdin'", "Add the slash"),
    ] {
        let reply =
            report("--fail-fast --time-limit 30", &format!(r#"echo "{message}" >&2; exit 1"#));
        assert_eq!(causes(&reply), json!([[], null, ["reads_a_file", "no_output"]]));
        assert!(reply["clues"][0]["explanation"].as_str().unwrap().contains(advice));
    }
    let falls_back =
        r#"echo "[Errno 2] No such file or directory: 'in'" >&2; echo $(($("$0" solve) + 1))"#;
    assert_eq!(report("--fail-fast --time-limit 30", falls_back)["clues"], json!([]));
}

#[test]
fn a_source_or_a_quoted_command_is_told_what_to_type() {
    let folder = Folder::with(&[("snake.py", ""), ("a.c", ""), ("Main.java", ""), ("a.out", "")]);
    for (command, instead) in [
        ("snake.py", "snake-judge test -- python3 snake.py"),
        ("./snake.py", "snake-judge test -- python3 ./snake.py"),
        ("a.c", "gcc -O2 -o snake a.c && snake-judge test -- ./snake"),
        ("Main.java", "javac -d . Main.java && snake-judge test -- java Main"),
        ("a.out", "snake-judge test -- ./a.out"),
        ("python3 snake.py", "leave out the quotes: snake-judge test -- python3 snake.py"),
    ] {
        let outcome = finish(&mut folder.command(&["test", command]), "");
        assert!(outcome.code == 2 && outcome.stderr.trim().ends_with(instead), "{outcome:?}");
        assert!(!outcome.stderr.contains("No such file"));
    }
}

#[test]
fn a_puzzle_that_is_commented_out_is_told_so() {
    let outcome = Folder::with(&[]).run("solve", "# 6\n# 0\n\n# 1\n# 3 D\n");
    assert!(outcome.code == 2 && outcome.stderr.contains("found only comments; remove the `#`"));
}
