//! Judging and generating, through the release build's routes on loopback.

#[path = "../tests/support/mod.rs"]
mod support;
mod timing;

use std::hint::black_box;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;
use support::batches::{CASES, costly_batches};
use support::http::{Connection, Request, get, post};
use support::process::ServerProcess;
use support::{plain, shapes};
use timing::{compare, race};

/// The plain solver as a program of its own.
fn compile_solution(folder: &Path) -> PathBuf {
    let solver = include_str!("../tests/support/plain.rs");
    let main = r#"fn main() { println!("{}", solve(&std::io::read_to_string(std::io::stdin()).unwrap())); }"#;
    std::fs::write(folder.join("solution.rs"), format!("{solver}{main}")).unwrap();
    let flags = ["--edition=2024", "-O", "-Awarnings", "solution.rs"];
    assert!(Command::new("rustc").args(flags).current_dir(folder).status().unwrap().success());
    folder.join("solution")
}

fn run(solution: &Path, input: &str) -> Vec<u8> {
    let mut child =
        Command::new(solution).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap().stdout
}

fn batch(cases: impl Iterator<Item = (String, i64)>) -> Request {
    let cases: Vec<_> = cases
        .take(CASES)
        .map(|(input, output)| json!({"input": input, "output": output}))
        .collect();
    post("/v1/judge/batch", json!({"cases": cases}).to_string())
}

fn main() {
    let server = ServerProcess::start(&[]);
    let send =
        |request: &Request| assert_eq!(Connection::open(server.address).ask(request).status, 200);
    let folder = tempfile::tempdir().unwrap();
    let solution = compile_solution(folder.path());

    let generate = get(&format!("/v1/tests?count={CASES}"));
    let suite = generate.send_to(server.address).json();
    let suite = suite["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["input"].as_str().unwrap().to_owned());
    let longest = shapes::longest_official().to_string();
    for (name, inputs) in
        [("the suite", suite.collect()), ("longest games", vec![longest.clone(); CASES])]
    {
        let accepted = batch(inputs.iter().map(|input| (input.clone(), plain::solve(input))));
        assert_eq!(accepted.send_to(server.address).json()["passed"], CASES);
        let mut inputs = inputs.iter().cycle();
        let [starting, judging] =
            race([&mut || _ = run(&solution, inputs.next().unwrap()), &mut || send(&accepted)]);
        compare(
            &format!("{name}: starting a solution / judging"),
            starting,
            judging / CASES as u32,
        );
    }

    let solve_all =
        &mut || (0..CASES).for_each(|_| _ = black_box(plain::solve(black_box(&longest))));
    for costly in costly_batches() {
        let request = costly.request();
        let [judging, solving] = race([&mut || send(&request), solve_all]);
        compare(&format!("{} / plain solver", costly.name), judging, solving);
    }
    let [generating, solving] = race([&mut || send(&generate), solve_all]);
    compare("a suite of 1,000 / plain solver", generating, solving);
}
