//! `test` says nothing false about a program, whatever its habits and however busy the machine.

use std::process::Command;

use serde_json::{Value, json};
use snake_judge::{Attempt, Batch, Failure, Trial};

use crate::grader::testing::{arguments, report, test};
use crate::harness::{Folder, PUBLIC, each, finish, printed, puzzle, wait_for};
use crate::support::process::eventually;

/// Sets `$run` to the number of this run, from 1.
const COUNT_RUNS: &str = "run=1; until mkdir run-$run 2>/dev/null; do run=$((run + 1)); done";

fn runs_made(folder: &Folder) -> usize {
    folder.path().read_dir().unwrap().count()
}

fn assert_accepted(flags: &str, script: &str) {
    let outcome = test(&Folder::with(&[]), flags, script);
    assert!(outcome.code == 0 && outcome.stdout.starts_with("accepted"), "{outcome:?}");
}

/// A right program, whose `main` starts with `prologue` and then lets the judge solve.
fn compiled(prologue: &str) -> Folder {
    let source = format!(
        "#include <string.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\n#include <unistd.h>\n\
         int main(int argc, char **argv) {{ {prologue} execl(argv[1], argv[1], \"solve\", (char *) 0); }}"
    );
    let folder = Folder::with(&[("main.c", &source)]);
    assert!(
        Command::new("cc").arg("main.c").current_dir(folder.path()).status().unwrap().success()
    );
    folder
}

#[test]
fn runs_that_share_a_file_pass_by_default() {
    let shares = r#"cat > input.txt; sleep 0.05; "$0" solve input.txt"#;
    let outcome = test(&Folder::with(&[]), "--count 12 --time-limit 30", shares);
    assert_eq!(outcome.stdout, "accepted: 12 of 12 tests passed\n");
}

#[test]
fn time_outs_that_come_from_the_other_jobs_do_not_count() {
    let crowded = r#"if mkdir busy; then sleep 0.05; "$0" solve; rmdir busy; else sleep 1000; fi"#;
    assert_accepted("--count 8 --jobs 8 --time-limit 2", crowded);
}

#[test]
fn hundreds_of_jobs_run_at_once() {
    let folder = Folder::with(&[]);
    let script = r#": > run-$$; until [ -e go ]; do sleep 1; done; exec "$0" solve"#;
    let mut command = folder.command(&arguments("--count 300 --jobs 256 --time-limit 600", script));
    let judge = command.spawn().unwrap();
    eventually("all the jobs wait", || (runs_made(&folder) == 256).then_some(()));
    std::fs::write(folder.path().join("go"), "").unwrap();
    assert_eq!(wait_for(judge).stdout, "accepted: 300 of 300 tests passed\n");
}

#[test]
fn a_slow_first_start_does_not_count() {
    for jobs in [1, 2] {
        let flags = format!("--count 3 --jobs {jobs} --time-limit 2");
        assert_accepted(&flags, r#"if mkdir cache; then sleep 1000; fi; "$0" solve"#);
    }
}

#[test]
fn an_endless_loop_stops_the_testing_and_the_other_tests_count_as_skipped() {
    for (jobs, most_tests) in [(1, 3), (4, 6)] {
        let folder = Folder::with(&[]);
        let flags = format!("--json --jobs {jobs} --time-limit 0.1");
        let report: Value = serde_json::from_str(
            &test(&folder, &flags, &format!("{COUNT_RUNS}; sleep 1000")).stdout,
        )
        .unwrap();
        assert_eq!(
            (&report["verdict"], &report["passed"]),
            (&json!("time_limit_exceeded"), &json!(0))
        );
        let total = report["total"].as_u64().unwrap() as usize;
        assert!((3..=most_tests).contains(&total), "{total}");
        assert_eq!(report["skipped"], 50 - total);
        assert!(runs_made(&folder) <= total + 1 + 2, "one run confirms, and two at most shrink");
        assert!(
            report["results"][0]["message"]
                .as_str()
                .unwrap()
                .ends_with("after 0.1 s (--time-limit)")
        );
    }
}

#[test]
fn a_program_that_is_wrong_now_and_then_is_unstable_and_not_shrunk() {
    let script = format!(r#"{COUNT_RUNS}; echo $(($("$0" solve) + (run % 20 == 0)))"#);
    for jobs in [1, 2] {
        let report = report(&format!("--jobs {jobs} --time-limit 30"), &script);
        assert_eq!(each(&report["clues"], "code"), json!(["unstable"]));
        assert_eq!((&report["counterexample"], &report["suspects"]), (&Value::Null, &json!([])));
    }
}

#[test]
fn a_large_local_array_and_a_mapped_input_work() {
    for prologue in [
        "int a[3000000]; memset(a, argc, sizeof a);",
        "struct stat s; fstat(0, &s); if (*(char *) mmap(0, s.st_size, PROT_READ, MAP_PRIVATE, 0, 0) == 0) return 1;",
    ] {
        let outcome = test(&compiled(prologue), "--count 3 --time-limit 30", r#"./a.out "$0""#);
        assert_eq!(outcome.code, 0, "{outcome:?}");
    }
}

#[test]
fn forced_colour_is_not_inherited() {
    let folder = Folder::with(&[]);
    let script = r#"printf %s "$FORCE_COLOR$CLICOLOR_FORCE"; "$0" solve"#;
    let mut command = folder.command(&arguments("--count 1 --time-limit 30", script));
    assert_eq!(finish(command.env("FORCE_COLOR", "1").env("CLICOLOR_FORCE", "1"), "").code, 0);
}

#[test]
fn a_runtime_error_names_its_exit_code_or_signal() {
    for (script, exit_code, signal, said) in [
        (r#""$0" solve; exit 10"#, json!(10), Value::Null, "exited with code 10"),
        ("kill -FPE $$", Value::Null, json!("SIGFPE"), "killed by SIGFPE"),
    ] {
        let result = &report("--count 1 --time-limit 30", script)["results"][0];
        assert_eq!((&result["exit_code"], &result["signal"]), (&exit_code, &signal));
        assert!(
            result["seconds"].as_f64() > Some(0.0)
                && result["message"].as_str().unwrap().contains(said)
        );
        assert!(
            test(&Folder::with(&[]), "--count 1 --time-limit 30", script).stdout.contains(said)
        );
    }
}

#[test]
fn the_start_and_the_end_of_standard_error_are_kept() {
    let report =
        report("--count 1 --time-limit 30", "{ echo StackOverflowError; seq 100000; } >&2; exit 1");
    for holder in [&report["counterexample"], &report["results"][0]] {
        let stderr = holder["stderr"].as_str().unwrap();
        assert!(stderr.starts_with("StackOverflowError\n") && stderr.ends_with("\n100000\n"));
        assert!(stderr.len() <= 2048);
    }
}

#[test]
fn fail_fast_stops_at_the_first_confirmed_failure() {
    for jobs in [1, 2] {
        let report = report(&format!("--fail-fast --jobs {jobs} --time-limit 30"), "echo 9");
        assert_eq!(each(&report["results"], "verdict"), json!(["accepted", "wrong_answer"]));
        assert_eq!(report["skipped"], 48);
    }
    let slow_once = r#"if mkdir once; then sleep 1000; fi; "$0" solve"#;
    assert_accepted("--fail-fast --count 5 --jobs 2 --time-limit 2", slow_once);
}

#[test]
fn one_wrong_answer_or_crash_that_does_not_repeat_counts_whatever_the_jobs() {
    for (fault, verdict) in [("echo 0", "wrong_answer"), ("exit 3", "runtime_error")] {
        let fails_once = format!(r#"if mkdir once 2>/dev/null; then {fault}; else "$0" solve; fi"#);
        for flags in ["", "--jobs 2", "--jobs 2 --fail-fast"] {
            let report = report(&format!("--count 5 --time-limit 30 {flags}"), &fails_once);
            assert_eq!(report["verdict"], verdict);
            assert_eq!(each(&report["clues"], "code"), json!(["unstable"]));
            let advice = report["clues"][0]["explanation"].as_str().unwrap();
            assert_eq!(advice.contains("--jobs 1"), !flags.is_empty(), "{advice}");
        }
    }
}

#[test]
fn a_wrong_answer_beside_a_forgiven_time_out_counts() {
    let script = r#"case $("$0" solve) in
        9) if mkdir slow; then sleep 1000; fi; echo 9;;
        *) if mkdir wrong; then echo 0; else echo 21; fi;; esac"#;
    let report = report("--fail-fast --count 2 --jobs 2 --time-limit 2", script);
    assert_eq!(each(&report["results"], "verdict"), json!(["accepted", "wrong_answer"]));
}

#[test]
fn output_that_passes_through_a_child_is_waited_for() {
    assert_accepted("--count 10 --time-limit 30", r#"exec bash -c '"$0" solve > >(cat)' "$0""#);
    assert_accepted(
        "--count 1 --time-limit 30",
        r#"exec bash -c '"$0" solve > >(sleep 0.3; cat)' "$0""#,
    );
}

#[test]
fn a_time_out_that_used_little_cpu_time_blames_no_code() {
    // No run has to end within the limit, so a slow machine changes nothing.
    let flags = "--json --count 8 --jobs 8 --time-limit 0.3";
    let outcome = test(&Folder::with(&[]), flags, "exec sleep 1000");
    let reply: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!([&reply["clues"], &reply["lesson"]], [&json!([]), &Value::Null]);

    let waits_on_long_games = |input| {
        let mut trial =
            Trial::new(puzzle(input), Attempt::Failed(Failure::TimeLimitExceeded, None));
        trial.has_waited = trial.answer >= 100;
        if !trial.has_waited {
            trial.attempt = printed(trial.answer);
        }
        trial
    };
    let trials: Vec<_> = PUBLIC.iter().map(waits_on_long_games).collect();
    let batch = Batch::judge(&trials.iter().map(Some).collect::<Vec<_>>(), &[], || Ok::<_, ()>(()))
        .unwrap();
    assert!(batch.passed < 50 && batch.clues.is_empty());

    let text = test(&Folder::with(&[]), "--count 1 --time-limit 0.3", "sleep 1000").stdout;
    assert!(text.contains("waited or the machine is busy") && !text.contains("loop"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_cpu_time_of_a_loop_in_a_child_is_counted() {
    let reply = report("--count 1 --time-limit 0.5", "(while :; do :; done); true");
    let result = &reply["results"][0];
    let cpu_seconds = result["cpu_seconds"].as_f64().unwrap();
    assert!(cpu_seconds >= 0.02, "{result}");
    assert_eq!(result["message"].as_str().unwrap().contains("waited"), cpu_seconds < 0.25);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_measured_and_limited_by_what_is_resident() {
    const USES_100_MIB: &str = "memset(mmap(0, 1L << 32, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), 1, 100 << 20);";
    let first_result = |prologue: &str, limit: &str| {
        let flags = format!("--json --count 1 --time-limit 30 {limit}");
        let outcome = test(&compiled(prologue), &flags, r#"./a.out "$0"; true"#);
        serde_json::from_str::<Value>(&outcome.stdout).unwrap()["results"][0].take()
    };
    for limit in ["", "--memory-limit 200"] {
        let result = first_result(USES_100_MIB, limit);
        assert_eq!(result["verdict"], "accepted");
        assert!(
            (100 << 20..200 << 20).contains(&result["memory_bytes"].as_u64().unwrap()),
            "{result}"
        );
    }
    for prologue in [USES_100_MIB, &format!("{USES_100_MIB} pause();")] {
        let result = first_result(prologue, "--memory-limit 50");
        assert_eq!(result["verdict"], "memory_limit_exceeded");
        assert!(result["message"].as_str().unwrap().contains("more than 50 MiB"), "{result}");
    }
}
