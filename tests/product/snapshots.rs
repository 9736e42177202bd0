//! What is released, as text that can be reviewed. Only wording may change, and fields be added.

use std::fmt::Write;

use insta::assert_snapshot;
use serde_json::json;
use sha2::{Digest, Sha256};
use snake_judge::server::Settings;

use crate::harness::{Folder, finish, send};
use crate::server::Server;
use crate::support::SAMPLES;
use crate::support::http::{Connection, Request, Response, get, multipart, post, upload_head};
use crate::support::process::BINARY;

const SAMPLE: &str = SAMPLES[0].0;

/// The status and the sorted headers, less those that change with the run or the wording.
fn head(response: &Response) -> String {
    let varying = ["date", "x-request-id", "content-length"];
    let mut lines: Vec<_> = (response.headers.iter())
        .filter(|(name, _)| !varying.contains(&name.as_str()))
        .map(|(name, value)| format!("{name}: {value}\n"))
        .collect();
    lines.sort();
    format!("{}\n{}", response.status, lines.concat())
}

fn whole(response: &Response) -> String {
    let is_json = response.header("content-type").is_some_and(|kind| kind.ends_with("json"));
    let body = if is_json { format!("{:#}", response.json()) } else { response.body.clone() };
    format!("{}\n{body}", head(response))
}

#[test]
fn a_reply_of_each_route() {
    let case = |name, output| json!({"name": name, "input": SAMPLE, "output": output});
    let batch = json!({"cases": [case("a", "8"), case("b", "8\n"), {"input": "6 1"}]}).to_string();
    let failed = json!({"input": SAMPLE, "failure": "time_limit_exceeded"}).to_string();
    let parts = [("name=input", SAMPLE.as_bytes()), ("name=output", b"9")];
    for (name, request) in [
        ("simulate", post("/v1/simulate", format!("note\n{SAMPLE}"))),
        ("simulate_trace", post("/v1/simulate?trace=true", "2 1 1 2 1 1 D")),
        ("simulate_trace_page", post("/v1/simulate?trace_from=3&trace_limit=1", SAMPLE)),
        ("simulate_trace_text", post("/v1/simulate?trace=true", SAMPLE).in_text()),
        ("simulate_batch", post("/v1/simulate/batch", &batch)),
        ("simulate_batch_text", post("/v1/simulate/batch", &batch).in_text()),
        ("judge_accepted", multipart("/v1/judge", &parts)),
        ("judge_wrong", post("/v1/judge", case("a", "8").to_string())),
        ("judge_failed", post("/v1/judge", failed)),
        ("judge_batch", post("/v1/judge/batch", &batch)),
        ("validate", post("/v1/validate", "101\r\n0\n1\n3 D\n")),
        ("tests", get("/v1/tests?seed=7&count=1")),
        ("healthz", get("/healthz")),
    ] {
        assert_snapshot!(format!("route_{name}"), whole(&send(request)));
    }
    for (name, path) in [("openapi", "/openapi.yaml"), ("page", "/"), ("asset", "/assets/main.js")]
    {
        assert_snapshot!(format!("route_{name}"), head(&send(get(path))));
    }
}

#[test]
fn the_names_and_labels_of_the_metrics() {
    let server = Server::start(Settings::default());
    server.send(post("/v1/judge", json!({"input": SAMPLE, "output": 9}).to_string()));
    server.send(get("/v1/simulate"));
    let reply = server.send(get("/metrics"));
    let mut series: Vec<_> = (reply.body.lines())
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.rsplit_once(' ').unwrap().0)
        .collect();
    series.sort();
    assert_snapshot!("route_metrics", format!("{}\n{}", head(&reply), series.join("\n")));
}

#[test]
fn a_reply_of_each_error_code() {
    let simulate = |body: &str| send(post("/v1/simulate", body));
    let sent_to = |settings, request: Request| Server::start(settings).send(request);
    let mismatch = json!({"input": SAMPLE, "output": 9, "expected": 8}).to_string();

    let paused = Server::paused(Settings { workers: 1, queue: 0, ..Settings::default() });
    let mut unfinished = Connection::sending(paused.address, upload_head(9) + "6");
    let _held = paused.hold_pool();
    let _first = Connection::sending(paused.address, post("/v1/simulate", SAMPLE).bytes());
    paused.pass_seconds(31);

    for reply in [
        send(get("/v1/tests?count=0")),
        simulate("{\"size\": 6,}"),
        sent_to(Settings { token: Some("sesame".into()), ..Settings::default() }, get("/v1/tests")),
        send(get("/nowhere")),
        send(get("/v1/simulate")),
        unfinished.read().unwrap(),
        sent_to(Settings { max_body_bytes: 4, ..Settings::default() }, post("/v1/judge", SAMPLE)),
        send(post("/v1/simulate", SAMPLE).header("Content-Encoding", "gzip")),
        simulate(""),
        simulate(r#"{"size": "six"}"#),
        simulate("6\n1\n3 4\n2 5\n0\n"),
        simulate(&SAMPLE.replace('\n', "")),
        simulate(&SAMPLE.repeat(2)),
        simulate("6 1 7 7 0"),
        simulate("6 1 1 1 0"),
        simulate("6 0 2 3 D 3 L"),
        simulate("6 100001"),
        send(post("/v1/judge", mismatch)),
        Server::with_panics().send(get("/panic-in-job")),
        paused.send(post("/v1/simulate", SAMPLE)),
    ] {
        let name = format!("error_{}", reply.json()["code"].as_str().unwrap());
        assert_snapshot!(name, whole(&reply));
    }
    assert_snapshot!("error_as_text", whole(&send(post("/v1/simulate", "6 1 1 1 0").in_text())));
}

fn without_measurements(json: &str) -> String {
    let mut json = json.to_owned();
    for key in [r#""seconds":"#, r#""cpu_seconds":"#, r#""memory_bytes":"#] {
        if let Some((before, rest)) = json.split_once(key) {
            json = format!("{before}{key}…{}", &rest[rest.find(',').unwrap()..]);
        }
    }
    json
}

#[test]
fn each_commands_output() {
    let folder = Folder::with(&[("1.in", SAMPLE), ("8", "8\n"), ("bad.in", "6\r\n1\n")]);
    let one_less = r#"echo $(($("$0" solve) - 1))"#;
    let test = |flags: &[&'static str]| {
        [&["test", "--time-limit", "30"], flags, &["--", "sh", "-c", one_less, BINARY]].concat()
    };
    for (name, args) in [
        ("version", vec!["--version"]),
        ("usage_error", vec!["solve", "--made-up"]),
        ("solve", vec!["solve", "1.in", "bad.in"]),
        ("solve_json", vec!["solve", "--json", "--trace-limit", "1", "1.in"]),
        ("check", vec!["check", "1.in", "8"]),
        ("check_jury_fault", vec!["check", "1.in", "8", "8"]),
        ("validate", vec!["validate", "1.in", "bad.in"]),
        ("generate", vec!["generate", "--out", "suite", "--count", "2"]),
        ("generate_again", vec!["generate", "--out", "suite", "--count", "2"]),
        ("test", test(&[])),
        ("test_json", test(&["--json", "--count", "1"])),
    ] {
        let outcome = finish(&mut folder.command(&args), "");
        let (code, stdout, stderr) = (outcome.code, outcome.stdout, outcome.stderr);
        let stdout = without_measurements(&stdout);
        let shown = format!("exit {code}\n--- stdout\n{stdout}--- stderr\n{stderr}");
        assert_snapshot!(format!("command_{name}"), shown);
    }
}

#[test]
fn each_commands_help() {
    let folder = Folder::with(&[]);
    assert_snapshot!("help", folder.run("--help", "").stdout);
    for command in
        ["serve", "solve", "check", "validate", "generate", "test", "run", "grade", "healthcheck"]
    {
        let help = folder.run(&format!("{command} --help"), "").stdout;
        assert_snapshot!(format!("help_{command}"), help);
    }
}

/// The public tests may never change, not even with the version.
#[test]
fn the_public_suites_names_and_inputs() {
    let cases = |query: &str| send(get(&format!("/v1/tests?{query}"))).json()["cases"].take();
    let mut listing = String::new();
    for case in cases("").as_array().unwrap() {
        let input = case["input"].as_str().unwrap().replace('\n', "|");
        writeln!(listing, "{} ends at {}\n  {input}", case["name"], case["expected"]).unwrap();
    }
    assert_snapshot!("public_suite", listing);

    let mut digests = String::new();
    for seed in [0_u64, 1, 7, (1 << 53) - 1] {
        let mut digest = Sha256::new();
        for case in cases(&format!("seed={seed}&count=1000")).as_array().unwrap() {
            digest.update(format!("{}{}", case["name"], case["input"]));
        }
        writeln!(digests, "seed {seed}: {:x}", digest.finalize()).unwrap();
    }
    assert_snapshot!("public_suite_of_1000", digests);
}
