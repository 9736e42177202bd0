//! `test`: running local programs, and shrinking what they fail on.

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::{Value, json};
use snake_judge::{Puzzle, Shrinker, Source};

use crate::harness::{Folder, Outcome, ask, each, finish};
use crate::mutants::mutants;
use crate::support::games;
use crate::support::plain::{self, Input};
use crate::support::process::{BINARY, eventually};
use crate::support::programs::{Program, known_mistakes};

/// The shell script is the solution, and `$0` in it is the judge, which solves.
fn arguments<'a>(flags: &'a str, script: &'a str) -> Vec<&'a str> {
    ["test"]
        .into_iter()
        .chain(flags.split_whitespace())
        .chain(["--", "sh", "-c", script, BINARY])
        .collect()
}

fn test(folder: &Folder, flags: &str, script: &str) -> Outcome {
    finish(&mut folder.command(&arguments(flags, script)), "")
}

fn report(flags: &str, script: &str) -> Value {
    let outcome = test(&Folder::with(&[]), &format!("--json {flags}"), script);
    assert_eq!(outcome.code, 1, "{outcome:?}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn a_right_program_passes() {
    let outcome = test(&Folder::with(&[]), "--time-limit 30", r#""$0" solve"#);
    assert_eq!(
        (outcome.code, outcome.stdout.as_str(), outcome.stderr.as_str()),
        (0, "accepted: 50 of 50 tests passed\n", "")
    );
}

#[test]
fn a_wrong_program_gets_its_input_suspect_and_board() {
    let outcome = test(
        &Folder::with(&[]),
        "--time-limit 30",
        r#"printf 'hm\033[2J\n' >&2; echo $(($("$0" solve) - 1))"#,
    );
    let expected = r"wrong_answer: 0 of 50 tests passed; the first to fail is 0001-sample-1

The smallest failing input found:

2
0
1
1 D

expected 3, found 2

The end of its standard error:

  hm\u{1b}[2J

Suspect: fatal_second_not_counted (explains 50 of 50 failures)
  Your program prints the last second that the snake survives. The answer is the
  next one, in which it crashes.

The right game at second 3: the head hits the wall at (3, 2); length 1.

      1 2
    # # # #
  1 # . . #
  2 # . v #
    # # X #

  v head  o body  t tail  * apple  # wall  X crash
";
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, expected));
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
fn only_the_end_of_standard_error_is_kept() {
    let report = report("--count 1 --time-limit 30", "seq 100000 >&2; exit 1");
    let stderr = report["counterexample"]["stderr"].as_str().unwrap();
    assert!(stderr.ends_with("\n100000\n") && stderr.len() <= 2048);
}

/// Leaves two children behind, one in a session of its own, and lists them in `pids`.
const LITTER: &str = "sleep 1000 & echo $! >> pids; setsid sleep 1000 & echo $! >> pids";

fn assert_all_gone(folder: &Folder) {
    for pid in folder.read("pids").lines() {
        assert!(
            test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err(),
            "{pid} lives"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn children_left_behind_neither_change_the_verdict_nor_survive() {
    let folder = Folder::with(&[]);
    let outcome = test(&folder, "--count 3 --time-limit 30", &format!(r#"{LITTER}; "$0" solve"#));
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert_all_gone(&folder);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_leaves_nothing_running() {
    let folder = Folder::with(&[("pids", "")]);
    let script = format!("trap '' INT TERM; echo $$ >> pids; {LITTER}; wait");
    let mut child =
        folder.command(&arguments("--jobs 2 --time-limit 1000", &script)).spawn().unwrap();
    eventually("both runs start", || (folder.read("pids").lines().count() == 6).then_some(()));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_all_gone(&folder);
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

/// Shrinks as `test` does, with the program in this process. Returns the lines left.
fn shrunk_lines(program: &Program, start: &Input) -> usize {
    let fails = |puzzle: &Puzzle| {
        let input = Input::parse(&puzzle.to_string());
        program.run(&input) != Some(plain::play(&input, |_| {}))
    };
    let mut best = Source::new(start.to_string().as_bytes()).read().unwrap().puzzle;
    let mut shrinker = Shrinker::new(best.clone(), std::iter::empty());
    while let Some(candidate) = shrinker.next() {
        assert!(candidate.is_official());
        if fails(&candidate) {
            shrinker.accept(candidate.clone());
            best = candidate;
        }
    }
    best.to_string().lines().count()
}

fn largest_failures(program: &Program, count: usize) -> Vec<Input> {
    let is_failure = |input: &Input| program.run(input) != Some(plain::play(input, |_| {}));
    let mut failures: Vec<_> = (0..300).map(games::official).filter(is_failure).collect();
    failures.sort_by_key(|input| input.apples.len() + input.turns.len());
    failures.into_iter().rev().take(count).collect()
}

#[test]
fn known_mistakes_shrink_to_a_few_lines() {
    let first_turns = ["9 0 1 3 L", "9 0 1 3 D"].map(Input::parse);
    for (id, program) in known_mistakes() {
        let turns_wrong_at_once =
            first_turns.iter().any(|input| program.run(input) != Some(plain::play(input, |_| {})));
        let most = match id {
            "turn_table_wrong" | "left_right_swapped" if turns_wrong_at_once => 4,
            "start_cell_not_solid" => 10,
            "apple_not_removed" => 12,
            _ => 14,
        };
        let starts = largest_failures(&program, 3);
        assert!(!starts.is_empty(), "{id}");
        for start in starts {
            let lines = shrunk_lines(&program, &start);
            assert!(lines <= most, "{id}: {lines} lines");
        }
    }
}

#[test]
fn bugs_that_no_small_designed_test_shows_shrink_to_a_fifth() {
    for name in ["gives up at 1,000", "two digits of X", "the heading's index falls below -4"] {
        let program = mutants().into_iter().find(|mutant| mutant.0 == name).unwrap().1;
        let start = &largest_failures(&program, 1)[0];
        let (before, after) = (start.to_string().lines().count(), shrunk_lines(&program, start));
        assert!(5 * after <= before, "{name}: from {before} lines to {after}");
    }
}
