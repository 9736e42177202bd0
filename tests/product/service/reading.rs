//! Puzzles as people really send them.

use serde_json::{Value, json};
use snake_judge::Source;

use crate::harness::{Folder, ask, each, send};
use crate::support::games::{self, Random};
use crate::support::http::post;
use crate::support::{SAMPLES, shapes};

const SAMPLE: &str = SAMPLES[0].0;

fn encode(text: &str, encoding: Option<&str>) -> Vec<u8> {
    match encoding {
        None => text.into(),
        Some("utf-8-sig") => format!("\u{feff}{text}").into(),
        Some("utf-16") => {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some("cp949") => encoding_rs::EUC_KR.encode(text).0.into(),
        Some(other) => panic!("unknown encoding {other}"),
    }
}

#[test]
fn every_tolerance_warning_and_refusal() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases/reading.json")).unwrap();
    for case in cases {
        let (name, body) =
            (&case["name"], encode(case["body"].as_str().unwrap(), case["encoding"].as_str()));
        if case["batch"].is_array() {
            let reply = send(post("/v1/simulate/batch", body)).json();
            assert_eq!(each(&reply["results"], "end_second"), case["batch"], "{name}");
            continue;
        }
        let reply = send(post("/v1/simulate", body)).json();
        assert_eq!(reply["end_second"], case["end_second"], "{name}");
        for (ours, theirs) in [("code", "error"), ("line", "line"), ("pointer", "pointer")] {
            if !matches!(case[theirs], Value::Null | Value::Bool(_)) {
                assert_eq!(reply[ours], case[theirs], "{name}");
            }
        }
        assert_eq!(reply["warnings"][0]["code"], case["warning"], "{name}");
    }
}

/// Each way to slip once: a line dropped or doubled, a number lost, a wrong count.
fn slips(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let mut slips = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut instead = vec![String::new(), format!("{line}\n{line}")];
        match line.split_once(' ') {
            Some((first, second)) => instead.extend([first.to_owned(), second.to_owned()]),
            None if index > 0 => {
                let count: i64 = line.parse().unwrap();
                instead.extend(
                    [0, count - 2, count - 1, count + 1, count + 2, count * 10]
                        .map(|n| n.to_string()),
                );
            }
            None => {}
        }
        slips.extend(
            instead
                .iter()
                .map(|new| [&lines[..index], &[new], &lines[index + 1..]].concat().join("\n")),
        );
    }
    slips
}

#[test]
fn one_slip_is_refused_or_changes_nothing() {
    let mut tried = 0;
    for seed in 0..2000 {
        let mut input = games::steered(seed, 6);
        if seed % 5 == 0 {
            input.turns.clear();
        }
        let text = input.to_string();
        let (above, below) = Random::new(seed).pick(&[("", ""), ("", ""), ("input\n", "\n-> 9\n")]);
        for slip in slips(&text) {
            tried += 1;
            if let Ok(reading) = Source::new(format!("{above}{slip}{below}").as_bytes()).read() {
                assert_eq!(reading.puzzle.to_string(), text, "misread:\n{slip}");
            }
        }
    }
    assert!(tried > 50_000, "{tried}");
}

#[test]
fn a_text_without_its_line_breaks_is_always_recognised() {
    for seed in 0..2000 {
        let mut input = games::steered(seed, 4);
        input.turns.truncate(seed as usize % 4);
        let fused = input.to_string().replace('\n', "");
        let error = Source::new(fused.as_bytes()).read().unwrap_err();
        assert_eq!(error.code.to_string(), "line_breaks_lost", "{fused}");
    }
}

#[test]
fn an_error_names_its_cause_and_place() {
    let cases = [
        (
            "6\n3\n3 4\n2 5\n5 3\n4 4\n3\n",
            "count_mismatch",
            "line 6: K is 3, but `4 4` looks like apple 4",
        ),
        ("6\n3\n3\n2 5\n5 3\n1\n3 D\n", "count_mismatch", "line 3: expected apple 1 of 3"),
        ("6\nthree\n3 4\n", "bad_value", "line 2: expected the number of apples K, found `three`"),
        ("6.5\n0\n1\n3 D\n", "bad_value", "line 1: expected the board size N, found `6.5`"),
        ("N=6\n1\n3 4\n0\n", "count_mismatch", "(line 1, `N=6`, was skipped as a note)"),
        ("100,000,000\n0\n0\n", "bad_value", "without thousands separators"),
        ("-6\n0\n0\n", "bad_value", "line 1: the board size N is -6"),
        (
            "6\n100001\n",
            "over_limit",
            "line 2: the number of apples K is 100001; the limit is 100000",
        ),
        ("6 3\n3 4\n", "count_mismatch", "line 1: the line ends here, before apple 1 of 3"),
        ("6 0 1 3 D 9", "count_mismatch", "the puzzle ends before `9`"),
        ("6\n0\n2\n3 D\n-> 9\n", "count_mismatch", "line 5: expected turn 2 of 2"),
        ("6\n0\n1\n3 D\nl5 L\n", "count_mismatch", "line 5: L is 1, but `l5 L` looks like turn 2"),
        ("3\n6\n0\n0\n", "count_mismatch", "line 1: `3` reads as the number of puzzles"),
        ("6\n0\n1\n3 \x1b[2J\n", "bad_value", r"in place of `\u{1b}[2J`"),
        ("6\n0\n2\n3 D\n15L\n", "bad_value", "a space is missing: write `15 L`"),
        ("6 0 2 3d 15L", "bad_value", "a space is missing: write `3 d`"),
        ("input=6%0A0%0A0", "bad_request", "URL-encoded"),
        ("6\0\n\x000\0\n\x000\0\n\0", "empty_input", "UTF-16"),
        ("'{size:6}'", "bad_json", "the shell's quoting"),
        ("'{size:", "bad_json", "the shell's quoting"),
        (r#"'{"size": 6}'"#, "bad_json", "the shell's quoting"),
        ("{size:6}", "bad_json", "the shell's quoting"),
        (
            "\nTest 1\r\n{\"size\": 6}",
            "bad_json",
            "line 2: JSON has to start with `{`; remove the line `Test 1`",
        ),
        (r#"[{"size": 6}]"#, "bad_json", "line 1: JSON has to start with `{`"),
        (
            "\n\n{\"size\": 6,}",
            "bad_json",
            "line 3: the JSON is broken at column 12 (trailing comma)",
        ),
        (r#"{"size": 6, "aples": [], "#, "bad_json", "line 1"),
        (r#"{"size": 6, "aples": []}"#, "bad_value", "/aples: unknown key `aples`"),
        (r#"{"size": 1e400}"#, "over_limit", "/size"),
        (r#"{"size": 6, "apples": [[1, 2, 3]]}"#, "bad_value", "/apples/0: expected [row, col]"),
        (r#"{"size": 6, "turns": [{"second": 3}]}"#, "bad_value", "/turns/0/direction"),
        (r#"{"input": {"size": 6, "turns": [[3, "U"]]}}"#, "bad_value", "/input/turns/0/1"),
        (r#"{"input": {"input": "6 0 0"}}"#, "bad_value", "/input/input"),
        (r#"{"input": "6 0 0", "size": 6}"#, "bad_value", "/input"),
    ];
    for (body, code, detail) in cases {
        let problem = send(post("/v1/simulate", body)).json();
        assert_eq!(problem["code"], code, "{problem}");
        assert!(problem["detail"].as_str().unwrap().contains(detail), "{problem}");
    }
}

#[test]
fn a_written_out_line_break_ends_a_comment_only_where_there_are_no_real_ones() {
    for text in [
        "4 # printf(\"%d\\n\", t)\n0\n1\n2 D\n",
        "4\r0 // \"\\r\\n\" 7\r1\r2 D # \\n3 L",
        "4 # N\\n0\\n1\\n2 D",
        "\n4 # N\\n0\\n1\\n2 D\r\n",
    ] {
        let reply = ask("/v1/simulate", text);
        assert_eq!((&reply["end_second"], &reply["warnings"]), (&json!(6), &json!([])), "{text}");
    }
}

#[test]
fn a_bad_token_gets_its_column() {
    let problem = send(post("/v1/simulate", "6\n0\n1\n\u{a0} 3 U\n")).json();
    assert_eq!((&problem["line"], &problem["column"]), (&json!(4), &json!(5)));
}

#[test]
fn a_json_column_counts_characters() {
    for (body, line, column) in [
        (r#"{"input": "예제" 6}"#, 1, 16),
        ("\n\u{a0}{\"답\": 6,}", 2, 10),
        ("{\"답\": 6,\n \"é\": 답}", 2, 7),
        ("{\"input\": \"답", 1, 12),
    ] {
        let problem = send(post("/v1/simulate", body)).json();
        assert_eq!(
            (&problem["line"], &problem["column"]),
            (&json!(line), &json!(column)),
            "{body}"
        );
    }
}

#[test]
fn only_replies_advise_curl_or_a_route() {
    let advises = |message: &str| message.contains("curl") || message.contains("/v1/");
    for text in ["", "input=6%0A0", &SAMPLE.replace('\n', ""), &SAMPLE.repeat(2)] {
        let batch = json!({"cases": [{"input": text}]}).to_string();
        for (path, body) in
            [("/v1/simulate", text), ("/v1/validate", text), ("/v1/simulate/batch", &batch)]
        {
            assert!(advises(&send(post(path, body)).body), "{path}: {text}");
        }
        let folder = Folder::with(&[("1.in", text), ("1.out", "9")]);
        for line in ["validate 1.in", "check 1.in 1.out", "test --cases . -- true"] {
            let message = folder.run(line, "").stderr;
            assert!(message.contains("1.in") && !advises(&message), "{line}: {message}");
        }
    }
}

#[test]
fn warnings_have_places_and_stop_at_twenty() {
    let reply =
        ask("/v1/simulate", r#"{"size": 6, "apples": [[1, 2], [1, 2]], "turns": [[3, "r"]]}"#);
    assert_eq!(each(&reply["warnings"], "pointer"), json!(["/apples/1", "/turns/0"]));
    assert_eq!(reply["length"], 2);

    let reply = ask("/v1/simulate", "note\n".repeat(1000) + SAMPLE);
    assert_eq!(each(&reply["warnings"], "line"), (1..=20).collect::<Value>());
}

#[test]
fn big_endian_utf16_and_json_in_a_string_are_read() {
    let big_endian: Vec<u8> =
        format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(send(post("/v1/simulate", big_endian)).json()["end_second"], 9);
    assert_eq!(ask("/v1/simulate", json!({"input": r#"{"size": 7}"#}))["end_second"], 7);
}

#[test]
fn json_is_held_to_the_same_counts_as_text() {
    let apples = shapes::laps(100_001).apples;
    let reply =
        send(post("/v1/simulate", json!({"size": shapes::HUGE, "apples": apples}).to_string()));
    assert_eq!(reply.refusal(), "422 over_limit");
    assert_eq!(reply.json()["pointer"], "/apples/100000");
}

#[test]
fn deep_nesting_is_an_ordinary_error() {
    let body = format!(r#"{{"size": {}{}}}"#, "[".repeat(1_000_000), "]".repeat(1_000_000));
    assert_eq!(send(post("/v1/simulate", body)).refusal(), "422 bad_value");
}
