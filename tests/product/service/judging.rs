//! Verdicts, alone and in batches.

use serde_json::{Value, json};

use crate::harness::{ask, each, send};
use crate::support::SAMPLES;
use crate::support::http::{get, multipart, post};

const SAMPLE: &str = SAMPLES[0].0;

fn judge_bytes(output: &[u8]) -> Value {
    send(multipart("/v1/judge", &[("name=input", SAMPLE.as_bytes()), ("name=output", output)]))
        .json()
}

#[test]
fn the_whole_reply() {
    assert_eq!(
        ask("/v1/judge", json!({"input": SAMPLE, "output": 9, "expected": "9\n"})),
        json!({
            "verdict": "accepted", "reason": null, "expected": 9, "found": "9",
            "message": "the answer is 9", "warnings": [], "suspects": [], "clues": [],
        })
    );
    let wrong = ask("/v1/judge", json!({"input": SAMPLE, "output": "8\n"}));
    assert_eq!(wrong["message"], "expected 9, found 8");
    let ids = ["turns_too_early", "fatal_second_not_counted", "wall_off_by_one"];
    assert_eq!(each(&wrong["suspects"], "id"), json!(ids));
    assert_eq!(each(&wrong["suspects"], "explains"), json!([1, 1, 1]));
}

#[test]
fn any_bytes_get_a_verdict_and_a_short_safe_message() {
    let megabyte = vec![b'9'; 1 << 20];
    let cases: [(&[u8], Option<&str>); 5] = [
        (b"\xff\xfe9\0\r\0\n\0", None),
        (b"", Some("empty")),
        (b"9\n9", Some("extra_output")),
        (&megabyte, Some("different_number")),
        (&[0x1b; 5000], Some("not_a_number")),
    ];
    for (output, reason) in cases {
        let reply = judge_bytes(output);
        assert_eq!(reply["reason"].as_str(), reason, "{reply}");
        assert_eq!(reply["verdict"], reason.map_or("accepted", |_| "wrong_answer"));
        let (found, message) =
            (reply["found"].as_str().unwrap(), reply["message"].as_str().unwrap());
        assert!(
            found.chars().count() <= 64
                && message.len() < 200
                && !message.contains(char::is_control),
            "{reply}"
        );
    }
    assert_eq!(
        ask("/v1/judge", r#"{"input": "6 0 0", "output": "6\udc80"}"#)["reason"],
        "not_a_number"
    );
}

#[test]
fn a_failure_is_the_verdict_whatever_was_printed() {
    for failure in [
        "runtime_error",
        "time_limit_exceeded",
        "output_limit_exceeded",
        "memory_limit_exceeded",
        "compile_error",
    ] {
        for output in [Value::Null, json!("9")] {
            let reply =
                ask("/v1/judge", json!({"input": SAMPLE, "failure": failure, "output": output}));
            assert_eq!(
                (&reply["verdict"], &reply["reason"], &reply["found"]),
                (&json!(failure), &Value::Null, &output)
            );
        }
    }
}

#[test]
fn an_exit_code_other_than_0_is_a_runtime_error_unless_the_failure_says_more() {
    for (exit_code, failure, verdict) in [
        (json!(0), None, "accepted"),
        (json!("0"), None, "accepted"),
        (Value::Null, Some("runtime_error"), "runtime_error"),
        (json!(139), None, "runtime_error"),
        (json!(-11), None, "runtime_error"),
        (json!(124), Some("time_limit_exceeded"), "time_limit_exceeded"),
        (json!(0), Some("compile_error"), "compile_error"),
    ] {
        let case =
            json!({"input": SAMPLE, "output": 9, "exit_code": exit_code, "failure": failure});
        assert_eq!(ask("/v1/judge", &case)["verdict"], verdict, "{case}");
        assert_eq!(ask("/v1/judge/batch", json!({"cases": [case]}))["verdict"], verdict, "{case}");
    }

    let with_part = |exit_code: &[u8]| {
        let (input, output) = (("name=input", SAMPLE.as_bytes()), ("name=output", &b"9"[..]));
        send(multipart("/v1/judge", &[input, output, ("name=exit_code", exit_code)]))
    };
    assert_eq!(with_part(b"0\r\n").json()["verdict"], "accepted");
    assert_eq!(with_part(b"139").json()["verdict"], "runtime_error");
    assert_eq!([with_part(b"").refusal(), with_part(b"$?").refusal()], ["422 bad_value"; 2]);
}

#[test]
fn a_null_exit_code_is_refused_unless_a_failure_says_how_the_run_ended() {
    let killed = json!({"input": SAMPLE, "output": 9, "exit_code": null});
    let mut with_null_failure = killed.clone();
    with_null_failure["failure"] = Value::Null;
    for case in [killed, with_null_failure] {
        let reply = send(post("/v1/judge", case.to_string()));
        assert_eq!(reply.refusal(), "422 bad_value");
        assert!(reply.body.contains("add a `failure`"), "{reply:?}");
        let batch = ask("/v1/judge/batch", json!({"cases": [case]}));
        assert_eq!(batch["verdict"], "error");
        assert_eq!(batch["results"][0]["error"]["pointer"], "/cases/0/exit_code");
    }
}

#[test]
fn a_faulty_case_is_refused_and_gets_no_verdict() {
    for (case, refusal) in [
        (json!({"input": SAMPLE}), "400 bad_request"),
        (json!({"output": 9}), "400 bad_request"),
        (json!({"input": SAMPLE, "output": 9.5}), "422 bad_value"),
        (json!({"input": SAMPLE, "failure": "segfault"}), "422 bad_value"),
        (json!({"input": SAMPLE, "output": 8, "expected": 8}), "422 answer_mismatch"),
        (
            json!({"input": SAMPLE, "failure": "runtime_error", "expected": ""}),
            "422 answer_mismatch",
        ),
        (json!({"input": SAMPLE.repeat(2), "output": 9}), "422 several_puzzles"),
    ] {
        assert_eq!(send(post("/v1/judge", case.to_string())).refusal(), refusal, "{case}");
    }
    assert_eq!(send(post("/v1/judge", "input=6+0+0&output=6")).refusal(), "400 bad_request");
}

#[test]
fn a_batch_has_its_first_failing_verdict_unless_a_test_is_broken() {
    let right = json!({"input": SAMPLE, "output": 9});
    let slow = json!({"input": SAMPLE, "failure": "time_limit_exceeded"});
    let wrong = json!({"input": SAMPLE, "output": 1000});
    let broken = json!({"name": "broken", "input": SAMPLE, "output": 8, "expected": 8});
    let batch = |cases: &[&Value]| ask("/v1/judge/batch", json!({"cases": cases}));

    assert_eq!(batch(&[&right, &right])["verdict"], "accepted");
    assert_eq!(batch(&[&right, &slow, &wrong])["verdict"], "time_limit_exceeded");
    let reply = batch(&[&right, &wrong, &broken]);
    assert_eq!(
        (&reply["verdict"], &reply["passed"], &reply["total"]),
        (&json!("error"), &json!(1), &json!(3))
    );
    assert_eq!(each(&reply["results"], "verdict"), json!(["accepted", "wrong_answer", "error"]));
    let detail =
        "/cases/2/expected: the test expects `8`, but the true answer is 9; correct the test";
    let error =
        json!({"code": "answer_mismatch", "detail": detail, "pointer": "/cases/2/expected"});
    assert_eq!(reply["results"][2], json!({"name": "broken", "error": error, "verdict": "error"}));
}

#[test]
fn a_batch_that_judged_nothing_is_never_a_pass() {
    for (body, refusal) in [
        (r#"{"cases": []}"#, "422 empty_input"),
        ("", "422 empty_input"),
        ("{}", "400 bad_request"),
        ("[]", "400 bad_json"),
        (SAMPLE, "400 bad_request"),
    ] {
        assert_eq!(send(post("/v1/judge/batch", body)).refusal(), refusal, "{body}");
    }
}

#[test]
fn a_batch_with_a_count_is_accepted_only_if_it_is_whole() {
    let mut suite = send(get("/v1/tests?suite=hidden")).json();
    let mut cases = suite["cases"].take().as_array().unwrap().clone();
    cases.iter_mut().for_each(|case| case["output"] = case["expected"].clone());
    let judge = |cases: &[Value]| {
        let mut batch = suite.clone();
        batch["cases"] = json!(cases);
        ask("/v1/judge/batch", batch)
    };
    let whole = judge(&cases);
    assert_eq!([&whole["verdict"], &whole["error"]], [&json!("accepted"), &Value::Null]);
    for (sent, reason) in [
        (cases[..46].to_vec(), "`count` is 50, but the batch has 46"),
        ([&cases[..], &cases[..1]].concat(), "`count` is 50, but the batch has 51"),
        (vec![cases[0].clone(); 50], "two cases are named `0001-"),
    ] {
        let reply = judge(&sent);
        assert_eq!([&reply["verdict"], &reply["error"]["code"]], ["error", "count_mismatch"]);
        assert!(reply["error"]["detail"].as_str().unwrap().contains(reason), "{}", reply["error"]);
        assert_eq!(ask("/v1/judge/batch", json!({"cases": sent}))["verdict"], "accepted");
    }

    cases[2]["failure"] = json!("time_limit_exceeded");
    let cut_short = judge(&cases[..3]);
    assert_eq!(
        [&cut_short["verdict"], &cut_short["error"]],
        [&json!("time_limit_exceeded"), &Value::Null]
    );
    let in_words = json!({"count": "all", "cases": cases}).to_string();
    assert_eq!(send(post("/v1/judge/batch", in_words)).refusal(), "422 bad_value");
}

#[test]
fn a_batch_as_the_python_script_of_0_5_0_sends_it_is_accepted() {
    let mut cases = send(get("/v1/tests?suite=hidden")).json()["cases"].take();
    for case in cases.as_array_mut().unwrap() {
        case["output"] = json!(case["expected"].to_string());
        case["failure"] = Value::Null;
    }
    assert_eq!(ask("/v1/judge/batch", json!({"cases": cases}))["verdict"], "accepted");
}

#[test]
fn a_suites_count_is_the_number_of_its_cases() {
    for query in ["count=7", "suite=lessons&count=1000"] {
        let suite = send(get(&format!("/v1/tests?{query}"))).json();
        assert_eq!(suite["count"], suite["cases"].as_array().unwrap().len());
    }
}

#[test]
fn json_in_a_shells_quotes_or_under_a_title_is_told_so() {
    for route in ["/v1/judge", "/v1/judge/batch"] {
        for (body, said) in [
            ("'{input:6,output:9}'", "the shell's quoting"),
            ("Test 1\n{\"input\": \"6 0 0\"}", "remove the line `Test 1`"),
        ] {
            let reply = send(post(route, body));
            assert!(reply.refusal() == "400 bad_json" && reply.body.contains(said), "{reply:?}");
        }
    }
}

#[test]
fn a_null_output_is_an_empty_one() {
    let reply = ask("/v1/judge", json!({"input": SAMPLE, "output": null, "failure": null}));
    assert_eq!((&reply["reason"], &reply["found"]), (&json!("empty"), &json!("")));
}

#[test]
fn judging_refuses_an_unknown_key_and_lists_the_known_ones() {
    for (key, value) in [("faliure", json!("runtime_error")), ("timed_out", json!(true))] {
        let case = json!({"name": "a", "input": SAMPLE, "output": "9", key: value});
        let disposition = format!("name={key}");
        let parts = [("name=input", SAMPLE.as_bytes()), ("name=output", b"9"), (&disposition, b"")];
        for request in [post("/v1/judge", case.to_string()), multipart("/v1/judge", &parts)] {
            let reply = send(request);
            assert_eq!(reply.refusal(), "422 bad_value");
            assert!(
                reply.body.contains(&format!("`{key}`; use only name, input, output, failure"))
            );
        }

        let right = json!({"input": SAMPLE, "output": "9"});
        let batch = ask("/v1/judge/batch", json!({"cases": [case, right]}));
        assert_eq!(batch["verdict"], "error");
        assert_eq!(each(&batch["results"], "verdict"), json!(["error", "accepted"]));
        assert_eq!(batch["results"][0]["name"], "a");
        assert_eq!(batch["results"][0]["error"]["pointer"], format!("/cases/0/{key}"));
    }
}

#[test]
fn a_batch_to_judge_may_have_the_keys_of_a_suite_and_no_others() {
    let case = json!({"name": "a", "input": SAMPLE, "output": 9, "expected": 9, "catches": []});
    let mut batch = json!({"version": "0.1.0", "suite": "public", "seed": 0, "cases": [case]});
    assert_eq!(ask("/v1/judge", &case)["verdict"], "accepted");
    assert_eq!(ask("/v1/judge/batch", &batch)["verdict"], "accepted");

    batch["failure"] = json!("runtime_error");
    let reply = send(post("/v1/judge/batch", batch.to_string()));
    assert_eq!(reply.refusal(), "422 bad_value");
    assert!(reply.body.contains("/failure: unknown key `failure`; use only cases"), "{reply:?}");
}

#[test]
fn simulating_skips_a_key_with_a_warning_unless_the_suite_has_it() {
    let case = json!({"input": SAMPLE, "output": "9", "faliure": "", "catches": [], "expected": 9});
    let reply = ask("/v1/simulate/batch", json!({"title": "mine", "cases": [case]}));
    let warnings = &reply["results"][0]["warnings"];
    assert_eq!(each(warnings, "pointer"), json!(["/cases/0/faliure", "/cases/0/output"]));
    assert_eq!(warnings[0]["code"], "skipped_key");
}
