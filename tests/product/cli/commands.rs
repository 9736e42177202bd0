//! `solve`, `generate`, and what all commands share.

use std::io::Read;

use serde_json::Value;

use crate::harness::{Folder, ask, send};
use crate::support::http::get;
use crate::support::{SAMPLES, shapes};

#[test]
fn every_help_has_examples_and_the_version_is_the_packages() {
    let folder = Folder::with(&[]);
    for command in [
        "",
        "serve ",
        "solve ",
        "check ",
        "validate ",
        "generate ",
        "test ",
        "run ",
        "healthcheck ",
    ] {
        let outcome = folder.run(&format!("{command}--help"), "");
        assert!(outcome.code == 0 && outcome.stdout.contains("Examples:"), "{outcome:?}");
    }
    assert_eq!(
        folder.run("--version", "").stdout,
        format!("snake-judge {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert_eq!(folder.run("sovle", "").code, 2);
}

#[test]
fn solve_answers_every_puzzle_of_every_file() {
    let folder = Folder::with(&[("two.in", &format!("title\n{}{}", SAMPLES[0].0, SAMPLES[1].0))]);
    let outcome = folder.run("solve two.in -", SAMPLES[2].0);
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, "9\n21\n13\n"));
    assert_eq!(outcome.stderr, "two.in:1: warning: skipped `title` as a note\n");
}

#[test]
fn solve_prints_what_the_route_does_and_says_when_there_is_more() {
    let outcome = Folder::with(&[]).run("solve --json --trace-limit 2", SAMPLES[0].0);
    let printed: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(printed, ask("/v1/simulate?trace_limit=2", SAMPLES[0].0));
    assert_eq!(outcome.stderr, "<stdin>: warning: the trace goes on; use --trace-from 3\n");
}

#[test]
fn solve_exits_2_on_unreadable_input() {
    let folder = Folder::with(&[("bad.in", "6\n1\n1 1\n0\n"), ("bad.json", r#"{"size": 0}"#)]);
    for (file, said) in [
        ("bad.in", "bad.in:3: apple_on_start: "),
        ("bad.json", "bad.json: bad_value: /size: "),
        ("gone.in", "gone.in: cannot read it: "),
    ] {
        let outcome = folder.run(&format!("solve {file}"), "");
        assert!(
            outcome.code == 2 && outcome.stdout.is_empty() && outcome.stderr.starts_with(said),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_success() {
    let folder = Folder::with(&[("long.in", &shapes::longest_official().to_string())]);
    let mut child = folder.command(&["solve", "--trace", "long.in"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn generate_writes_the_routes_suite_and_overwrites_only_by_force() {
    let folder = Folder::with(&[]);
    let line = "generate --out a/b --seed 7 --count 45 --answer-ext out";
    assert_eq!(folder.run(line, "").code, 0);
    for case in send(get("/v1/tests?seed=7&count=45")).json()["cases"].as_array().unwrap() {
        let name = case["name"].as_str().unwrap();
        assert_eq!(folder.read(&format!("a/b/{name}.in")), case["input"]);
        assert_eq!(folder.read(&format!("a/b/{name}.out")), format!("{}\n", case["expected"]));
    }

    std::fs::remove_file(folder.path().join("a/b/0001-sample-1.in")).unwrap();
    assert_eq!(folder.run(line, "").code, 2);
    assert_eq!(folder.path().join("a/b").read_dir().unwrap().count(), 89);
    assert_eq!(folder.run(&format!("{line} --force"), "").code, 0);
    assert_eq!(folder.read("a/b/0001-sample-1.in"), SAMPLES[0].0);
    assert_eq!(folder.run("generate --out c --answer-ext in", "").code, 2);
}

#[test]
fn a_trace_of_any_length_is_streamed() {
    let folder = Folder::with(&[("long.in", "1000000000 0 0")]);
    for format in ["--trace", "--json"] {
        let args = ["solve", format, "--trace-limit", "1000000000", "long.in"];
        let mut child = folder.command(&args).spawn().unwrap();
        let mut start = String::new();
        child.stdout.take().unwrap().take(3 << 20).read_to_string(&mut start).unwrap();
        assert!(start.contains("\n20000\t") || start.contains(r#""second":20000,"#));
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn generate_warns_of_an_earlier_suites_files() {
    let folder = Folder::with(
        &["notes.txt", "2026-12-25-notes.md", "2026-12-25.in", "0001-intro.md"]
            .map(|name| (name, "")),
    );
    assert_eq!(folder.run("generate --out . --count 2 --answer-ext out", "").stderr, "");
    let said = folder.run("generate --out . --count 1 --force", "").stderr;
    let named: Vec<_> = said.lines().map(|line| line.split_once(": warning").unwrap().0).collect();
    assert_eq!(named, ["./0001-sample-1.out", "./0002-sample-2.in", "./0002-sample-2.out"]);
}
