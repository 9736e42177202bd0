//! `run` with a command. `grading::running` has the sources, which are confined.

use serde_json::{Value, json};

use crate::harness::{Folder, Outcome, ask, each, finish, send};
use crate::support::http::get;
use crate::support::process::BINARY;

pub fn suite(count: usize) -> String {
    send(get(&format!("/v1/tests?suite=hidden&seed=7&count={count}"))).body
}

/// The server's verdict on what `run` has written.
#[track_caller]
pub fn verdict(outcome: &Outcome) -> String {
    assert_eq!(outcome.code, 0, "{outcome:?}");
    ask("/v1/judge/batch", &outcome.stdout)["verdict"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_refused(outcome: &Outcome, cause: &str) {
    let is_refused = outcome.code == 2 && outcome.stdout.is_empty();
    assert!(is_refused && outcome.stderr.contains(cause), "{cause}: {outcome:?}");
}

/// `$0` in the script is the judge.
pub fn arguments<'a>(flags: &'a str, script: &'a str) -> Vec<&'a str> {
    [&["run"], &crate::grader::testing::arguments(flags, script)[1..]].concat()
}

fn run(flags: &str, script: &str, stdin: &str) -> Outcome {
    finish(&mut Folder::with(&[]).command(&arguments(flags, script)), stdin)
}

fn body(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn it_writes_the_same_document_with_each_run_and_nothing_of_an_earlier_one() {
    let mut given: Value = serde_json::from_str(&suite(3)).unwrap();
    given["from_a_later_server"] = json!([1]);
    let mut expected = given.clone();
    for case in expected["cases"].as_array_mut().unwrap() {
        case["output"] = json!(format!("{}\n", case["expected"]));
        case["exit_code"] = json!(0);
    }
    given["cases"][0]["failure"] = json!("compile_error");
    // PowerShell may add the mark and the line's end.
    let outcome = run("--time-limit 30", r#""$0" solve"#, &format!("\u{feff}{given}\r\n"));
    assert_eq!((body(&outcome), &*outcome.stderr), (expected, "ran 3 of 3 cases\n"));
}

#[test]
fn each_ending_reaches_the_server_as_it_was() {
    for (script, expected) in [
        (r#""$0" solve"#, "accepted"),
        (r#""$0" solve; printf '%9000s'"#, "accepted"),
        (r#""$0" solve; printf '%9000s' x; printf '%9000s'"#, "wrong_answer"),
        (r#"printf '\357\273\277\357\273\277'; "$0" solve"#, "wrong_answer"),
        (r#""$0" solve; exit 3"#, "runtime_error"),
        (r#""$0" solve; kill -KILL $$"#, "runtime_error"),
        ("yes", "output_limit_exceeded"),
    ] {
        assert_eq!(verdict(&run("--time-limit 30", script, &suite(2))), expected, "{script}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_memory_limit_is_that_of_test() {
    let outcome = run("--time-limit 30 --memory-limit 50", "tail /dev/zero", &suite(1));
    assert_eq!(verdict(&outcome), "memory_limit_exceeded");
}

#[test]
fn after_three_time_outs_the_rest_is_left_out() {
    let outcome = run("--time-limit 0.1", "sleep 1000", &suite(50));
    assert_eq!(each(&body(&outcome)["cases"], "failure"), json!(vec!["time_limit_exceeded"; 3]));
    assert_eq!(verdict(&outcome), "time_limit_exceeded");
    assert!(outcome.stderr.starts_with("ran 3 of 50 cases, and stopped after 3 time-outs\n"));
}

#[test]
fn one_failed_runs_standard_error_is_shown_and_as_text() {
    let stderr = run("--time-limit 30", r"printf 'oh\033[2J' >&2; exit 1", &suite(3)).stderr;
    let shown = "The program exited with code 1, not 0.\n\nIts standard error:\n\n  oh\\u{1b}[2J\n";
    assert!(stderr.contains(shown) && stderr.matches("  oh").count() == 1, "{stderr}");
}

#[test]
fn a_wrong_command_is_told_its_cause_and_its_body_has_only_the_suites_runs() {
    let outcome = run("--time-limit 30", r#"echo $(($("$0" solve) - 1))"#, &suite(20));
    for part in ["Suspect: fatal_second_not_counted", "lesson that fails is straight", "right game"]
    {
        assert!(outcome.stderr.contains(part), "{outcome:?}");
    }
    assert_eq!(body(&outcome)["cases"].as_array().unwrap().len(), 20);
}

/// Lines that GitHub, Azure Pipelines or TeamCity would obey.
pub const CI_COMMANDS: &str =
    "::add-mask::a\n \t::error::b\nc ##[error]d ##vso[task.complete]e ##teamcity[f] ###[g";

#[track_caller]
pub fn assert_no_ci_command(log: &str) {
    let has_command = |line: &str| {
        line.trim_start().starts_with("::")
            || ["##[", "##vso[", "##teamcity["].iter().any(|start| line.contains(start))
    };
    assert!(log.contains("task.complete") && !log.lines().any(has_command), "{log}");
}

#[test]
fn a_programs_text_is_no_command_to_a_ci_system() {
    let script = format!("echo '{CI_COMMANDS}' >&2; exit 1");
    assert_no_ci_command(&run("--time-limit 30", &script, &suite(1)).stderr);
}

#[test]
fn a_thousand_long_outputs_fit_the_servers_limit() {
    // JSON takes six bytes for each of these.
    let long = "\u{1}".repeat(3_000);
    let args = ["run", "--time-limit", "30", "--", "printf", "%s", &long];
    let outcome = finish(&mut Folder::with(&[]).command(&args), &suite(1_000));
    assert_eq!(body(&outcome)["cases"].as_array().unwrap().len(), 1_000);
    assert_eq!(verdict(&outcome), "wrong_answer");
}

#[test]
fn input_that_is_no_suite_and_bad_usage_give_exit_code_2_and_no_body() {
    let folder = Folder::with(&[("snake.py", "")]);
    let refusal = send(get("/v1/tests?count=0")).body;
    for stdin in [
        "",
        "<html>",
        &refusal,
        r#"{"cases": []}"#,
        r#"{"cases": [{"input": "6 1"}]}"#,
        &suite(2)[..99],
    ] {
        let outcome = finish(&mut folder.command(&["run", "--", BINARY, "solve"]), stdin);
        assert_refused(&outcome, "standard input is no reply of /v1/tests: ");
    }
    for (line, cause) in [
        ("run", "<PATH>"),
        ("run -- ./gone", "cannot start `./gone`"),
        ("run -- snake.py", "type: snake-judge run -- python3 snake.py"),
        ("run snake.py --time-limit 9", "cannot be used with"),
        ("run --no-sandbox -- true", "cannot be used with"),
    ] {
        assert_refused(&folder.run(line, &suite(1)), cause);
    }
}
