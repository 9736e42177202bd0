//! `test`: running local programs, and shrinking what they fail on.

use serde_json::{Value, json};

use crate::harness::{Folder, Outcome, ask, each, finish};
use crate::support::process::BINARY;

/// The shell script is the solution, and `$0` in it is the judge, which solves.
pub fn arguments<'a>(flags: &'a str, script: &'a str) -> Vec<&'a str> {
    ["test"]
        .into_iter()
        .chain(flags.split_whitespace())
        .chain(["--", "sh", "-c", script, BINARY])
        .collect()
}

pub fn test(folder: &Folder, flags: &str, script: &str) -> Outcome {
    finish(&mut folder.command(&arguments(flags, script)), "")
}

pub fn report(flags: &str, script: &str) -> Value {
    let outcome = test(&Folder::with(&[]), &format!("--json {flags}"), script);
    assert_eq!(outcome.code, 1, "{outcome:?}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn a_right_program_gets_the_hidden_tests_too_unless_a_flag_chooses_the_tests() {
    for (flags, total) in [
        ("", 100),
        ("--fail-fast", 100),
        ("--suite public", 50),
        ("--seed 0", 50),
        ("--count 50", 50),
    ] {
        let outcome =
            test(&Folder::with(&[]), &format!("--time-limit 30 {flags}"), r#""$0" solve"#);
        assert_eq!(
            (outcome.code, outcome.stdout, outcome.stderr.as_str()),
            (0, format!("accepted: {total} of {total} tests passed\n"), "")
        );
    }
}

#[test]
fn a_program_that_fails_a_public_test_gets_no_hidden_ones() {
    let report = report("--time-limit 30", r#""$0" solve | sed 's/^21$/0/'"#);
    assert_eq!((&report["total"], &report["skipped"]), (&json!(50), &json!(0)));
}

#[test]
fn misbehaving_programs_get_the_right_verdict() {
    for (script, limit, verdict) in [
        (r#""$0" solve; exit 3"#, 30.0, "runtime_error"),
        ("kill -SEGV $$", 30.0, "runtime_error"),
        ("sleep 1000", 0.1, "time_limit_exceeded"),
        ("exec >&- 2>&-; sleep 1000", 0.1, "time_limit_exceeded"),
        ("yes >&2", 0.1, "time_limit_exceeded"),
        ("yes", 30.0, "output_limit_exceeded"),
        ("echo 0", 30.0, "wrong_answer"),
    ] {
        let report = report(&format!("--count 2 --time-limit {limit}"), script);
        assert_eq!(each(&report["results"], "verdict"), json!([verdict, verdict]), "{script}");
        assert_eq!(report["counterexample"]["input"].as_str().unwrap().lines().count(), 4);
    }
}

#[test]
fn a_command_that_cannot_start_or_a_broken_test_is_a_usage_error() {
    let folder = Folder::with(&[]);
    assert!(folder.run("test -- ./gone", "").stderr.starts_with("error: cannot start `./gone`"));
    assert_eq!(
        ["test -- ./gone", "test --cases . -- true", "test"].map(|line| folder.run(line, "").code),
        [2; 3]
    );
    let outcome = Folder::with(&[("a.in", "6\n1\n")]).run("test --cases . -- true", "");
    assert!(outcome.code == 2 && outcome.stderr.contains("a.in:2: count_mismatch"), "{outcome:?}");
}

#[test]
fn a_folders_cases_are_run_and_shrunk() {
    let folder = Folder::with(&[
        ("big.in", "1000000000 1 1 5 2 77 D 900 L"),
        ("small.in", "4 0 1 9 L"),
        ("x.ans", ""),
    ]);
    let outcome = test(&folder, "--json --cases . --time-limit 30", r#""$0" solve | cut -c1-2"#);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(each(&report["results"], "name"), json!(["big", "small"]));
    let example = &report["counterexample"];
    assert_eq!((&example["expected"], &example["found"]), (&json!(100), &json!("10")));
    assert_eq!(ask("/v1/validate", example["input"].as_str().unwrap())["valid"], true);
}

#[test]
fn a_report_has_the_cause_first_and_then_the_input_and_the_right_game() {
    let swaps_turns = r#"printf 'hm\033[2J\n' >&2; tr LD DL | "$0" solve"#;
    insta::assert_snapshot!(test(&Folder::with(&[]), "--time-limit 30", swaps_turns).stdout);
}

#[test]
fn a_report_leaves_out_a_game_that_has_nothing_to_do_with_the_failure() {
    for (script, clue) in [
        (r#"echo N?; "$0" solve"#, "extra_text"),
        (r#""$0" solve; echo took 3"#, "extra_text"),
        (r#""$0" solve; exit 3"#, "exit_code"),
        ("echo 9", "same_output"),
        ("true", "no_output"),
    ] {
        let report = test(&Folder::with(&[]), "--count 5 --time-limit 30", script).stdout;
        assert!(
            report.contains(&format!("Clue: {clue}\n")) && !report.contains("right game"),
            "{report}"
        );
    }
}

#[test]
fn programs_that_give_up_or_hang_shrink_to_the_smallest_board() {
    let gives_up = r#"input=$(cat); set -- $input; answer=$(echo "$input" | "$0" solve)
        if [ "$answer" -le $(($1 * $1)) ]; then echo "$answer"; fi"#;
    let hangs = r#"trace=$("$0" solve --trace)
        if echo "$trace" | grep -q 'down.*L$'; then sleep 1000; fi; echo "$trace" | tail -1"#;
    let folder = Folder::with(&[(
        "laps.in",
        "8 0 12 7 D 14 D 21 D 28 D 35 D 42 D 49 D 56 D 63 D 70 D 77 D 84 D",
    )]);
    let shrunk = |script| {
        let outcome = test(&folder, "--json --cases . --time-limit 2", script);
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        report["counterexample"]["input"].as_str().unwrap().replace('\n', " ")
    };
    assert!(shrunk(gives_up).starts_with("2 0 "));
    std::fs::write(folder.path().join("laps.in"), "100 0 3 98 D 197 L 198 L").unwrap();
    assert_eq!(shrunk(hangs), "2 0 2 1 D 2 L ");
}

#[test]
fn a_junit_report_is_written_beside_the_usual_output() {
    let folder = Folder::with(&[]);
    let outcome = test(
        &folder,
        "--count 2 --time-limit 30 --junit new/r.xml",
        r"printf '<&\001' >&2; echo 9",
    );
    let xml = folder.read("new/r.xml");
    assert!(outcome.stdout.starts_with("wrong_answer: 1 of 2"), "{outcome:?}");
    assert!(xml.contains(r#"tests="2""#) && xml.contains(r#"failures="1""#), "{xml}");
    assert!(xml.contains(r"<system-err>&lt;&amp;\u{1}<"), "{xml}");
    let failure = xml.split_once("<failure").unwrap().1.split_once("</failure>").unwrap().0;
    assert!(failure.contains("5\n0\n1\n20 D\n"), "{xml}");

    for path in ["new", "new/r.xml/r.xml"] {
        assert_eq!(test(&folder, &format!("--junit {path}"), "true").code, 2);
    }
    assert_eq!(folder.run("test --junit new/r.xml -- ./gone", "").code, 2);
    assert!(!folder.path().join("new/r.xml").exists());
}

#[test]
fn a_folder_is_read_as_people_keep_it_and_a_wrong_answer_file_is_named() {
    const PUZZLE: &str = "6 0 1 3 D";
    let folder = Folder::with(&[
        ("secret/10.in", PUZZLE),
        ("secret/2.in", PUZZLE),
        ("secret/2.ans", "8\n"),
        ("secret/._2.in", "\0\x05"),
        (".git/x.in", "junk"),
        ("input/input1.txt", PUZZLE),
        ("output/output1.txt", "7"),
        ("zmija.in.1", PUZZLE),
        ("zmija.out.1", "9\r\n"),
    ]);
    std::os::unix::fs::symlink("gone", folder.path().join("secret/.#2.in")).unwrap();
    let outcome = test(&folder, "--json --cases . --time-limit 30", r#""$0" solve"#);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(
        each(&report["results"], "name"),
        json!(["input/input1", "secret/2", "secret/10", "zmija.in.1"])
    );
    let warned: Vec<_> =
        outcome.stderr.lines().map(|line| line.split_once(": warning: ").unwrap().0).collect();
    assert_eq!((outcome.code, warned), (0, vec!["./output/output1.txt", "./secret/2.ans"]));
}

#[test]
fn a_program_that_is_only_too_slow_is_told_so_first() {
    let folder = Folder::with(&[("a.in", "4 0 1 9 L"), ("b.in", "2 0 1 1 D")]);
    let script = r#"input=$(cat); set -- $input; while [ "$*" = "2 0 1 1 D" ]; do :; done; echo "$input" | "$0" solve"#;
    let report = test(&folder, "--cases . --time-limit 1", script).stdout;
    let first = report.lines().nth(2).unwrap();
    assert!(
        first.ends_with("after 1 s (--time-limit), on a game that ends at second 3."),
        "{report}"
    );
    assert!(!report.contains("No known mistake"), "{report}");
}
