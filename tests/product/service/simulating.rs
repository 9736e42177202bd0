//! `/v1/simulate` and its batch.

use serde_json::{Value, json};

use crate::harness::{ask, each, send};
use crate::support::http::{get, multipart, post};
use crate::support::{SAMPLES, shapes};

const SAMPLE: &str = SAMPLES[0].0;

#[test]
fn the_whole_reply_as_json_and_as_text() {
    let expected = json!({
        "end_second": 9, "cause": "wall", "crash_cell": {"row": 7, "col": 4}, "length": 2, "warnings": [],
    });
    assert_eq!(ask("/v1/simulate", SAMPLE), expected);
    assert_eq!(
        send(multipart("/v1/simulate", &[("name=any", SAMPLE.as_bytes())])).json(),
        expected
    );
    assert_eq!(send(post("/v1/simulate", SAMPLE).in_text()).body, "9\n");
}

#[test]
fn json_wins_unless_text_is_preferred() {
    for (accept, is_text) in [
        ("*/*", false),
        ("text/plain, application/json", false),
        ("text/plain, */*", false),
        ("text/html", false),
        ("text/plain;q=0", false),
        ("text/*", true),
        ("TEXT/PLAIN; charset=utf-8", true),
        ("application/json;q=0.5, text/plain", true),
        ("application/json;q=0, */*", true),
    ] {
        let reply = send(post("/v1/simulate", SAMPLE).header("Accept", accept));
        assert_eq!(reply.body == "9\n", is_text, "{accept}");
    }
}

#[test]
fn a_trace_as_text_ends_with_the_answer() {
    let reply = send(post("/v1/simulate?trace=True", "2 1 1 2 1 1 D").in_text());
    let expected = "second head_row head_col tail_row tail_col length heading event turn\n\
                    1 1 2 1 1 2 right apple D\n2 2 2 1 2 2 down move -\n3 3 2 1 2 2 down wall -\n3\n";
    assert_eq!(reply.body, expected.replace(' ', "\t"));
}

#[test]
fn the_first_page_carries_the_puzzle_and_a_page_past_the_end_is_empty() {
    let puzzle = json!({"size": 2, "apples": [{"row": 1, "col": 2}], "turns": [{"second": 1, "direction": "D"}]});
    assert_eq!(ask("/v1/simulate?trace=1", "2 1 1 2 1 1 d")["puzzle"], puzzle);
    for from in [10, i64::MAX] {
        let page = ask(&format!("/v1/simulate?trace_from={from}"), SAMPLE);
        assert_eq!((&page["trace"], page.get("trace_next")), (&json!([]), Some(&Value::Null)));
    }
}

#[test]
fn a_trace_of_many_pieces_is_one_document() {
    let input = shapes::staircase(3_000);
    let reply = send(post("/v1/simulate?trace_limit=2000", format!("note\n{input}")));
    assert_eq!(reply.header("link"), Some(r#"<?trace_from=2001&trace_limit=2000>; rel="next""#));
    let page = reply.json();
    assert_eq!(each(&page["trace"], "second"), (1..=2000).collect::<Value>());
    assert_eq!(each(&page["puzzle"]["turns"], "second"), (1..=3000).collect::<Value>());
    assert_eq!((&page["trace_next"], &page["warnings"][0]["line"]), (&json!(2001), &json!(1)));

    let table = send(post("/v1/simulate?trace=1", input.to_string()).in_text()).body;
    let seconds =
        table.lines().skip(1).map(|row| row.split('\t').next().unwrap().parse::<i64>().unwrap());
    assert!(seconds.eq((1..=10_000).chain([page["end_second"].as_i64().unwrap()])));
}

#[test]
fn a_bad_query_is_refused() {
    for query in [
        "tarce=1",
        "trace=yes",
        "trace=1&trace=1",
        "trace_from=0",
        "trace_limit=10001",
        "trace_from=x",
    ] {
        assert_eq!(
            send(post(&format!("/v1/simulate?{query}"), SAMPLE)).refusal(),
            "400 bad_request",
            "{query}"
        );
    }
    assert_eq!(send(post("/v1/simulate/batch?trace=1", SAMPLE)).refusal(), "400 bad_request");
}

#[test]
fn bad_multipart_is_refused() {
    let part = ("name=input", SAMPLE.as_bytes());
    for request in [
        multipart("/v1/simulate", &[]),
        multipart("/v1/simulate", &[part, part]),
        post("/v1/simulate", SAMPLE).header("Content-Type", "multipart/form-data"),
        post("/v1/simulate", "--cut\r\n\r\n6")
            .header("Content-Type", "multipart/form-data; boundary=cut"),
    ] {
        assert_eq!(send(request).refusal(), "400 bad_request");
    }
}

#[test]
fn a_bad_case_leaves_the_others_answered() {
    let batch = json!({"cases": [
        {"name": "a", "input": SAMPLE, "comment": "skipped"},
        {"input": "6\n1\n7 7\n0\n"},
        5,
        {"name": "x".repeat(257), "input": SAMPLE},
        {"input": {"size": 0}},
        {"input": {"size": 4}},
    ]});
    let results = &ask("/v1/simulate/batch", &batch)["results"];
    assert_eq!(each(results, "name"), json!(["a", "2", "3", "4", "5", "6"]));
    assert_eq!(each(results, "end_second"), json!([9, null, null, null, null, 4]));
    let detail = "line 3: the apple at (7, 7) is off the board; use rows and columns from 1 to 6";
    assert_eq!(
        results[1],
        json!({"name": "2", "error": {"code": "apple_off_board", "detail": detail, "line": 3}})
    );
    assert_eq!(results[4]["error"]["pointer"], "/cases/4/input/size");

    let text = send(post("/v1/simulate/batch", batch.to_string()).in_text()).body;
    let lines: Vec<_> = text.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[5]), (6, "9", "4"));
    assert_eq!(lines[1], format!("error: apple_off_board: {detail}"));
}

#[test]
fn files_are_named_after_themselves() {
    let parts = [(r#"name=f; filename="답.in""#, SAMPLE.as_bytes()), ("name=f", b"junk")];
    let results = &send(multipart("/v1/simulate/batch", &parts)).json()["results"];
    assert_eq!(each(results, "name"), json!(["답.in", "2"]));
    assert_eq!(
        (&results[0]["end_second"], &results[1]["error"]["code"]),
        (&json!(9), &json!("empty_input"))
    );
}

#[test]
fn a_batch_has_from_one_to_a_thousand_cases() {
    let forms = |count: usize| {
        [
            post("/v1/simulate/batch", "4 0 0\n".repeat(count)),
            post(
                "/v1/simulate/batch",
                json!({"cases": vec![json!({"input": "4 0 0"}); count]}).to_string(),
            ),
            multipart("/v1/simulate/batch", &vec![("name=f", &b"4 0 0"[..]); count]),
        ]
        .map(send)
    };
    assert_eq!(forms(0).map(|reply| reply.refusal()), ["422 empty_input"; 3]);
    assert_eq!(forms(1000).map(|reply| reply.json()["results"][999]["end_second"].clone()), [4; 3]);
    assert_eq!(forms(1001).map(|reply| reply.refusal()), ["422 over_limit"; 3]);
    assert_eq!(send(post("/v1/simulate/batch", r#"{"size": 6}"#)).refusal(), "400 bad_request");
}

#[test]
fn a_text_of_several_puzzles_is_refused_whole_at_its_first_fault() {
    let reply = send(post("/v1/simulate/batch", format!("2\n{SAMPLE}6\n1\n9 9\n1\n3 D\n")));
    assert_eq!(
        (reply.refusal().as_str(), &reply.json()["line"]),
        ("422 apple_off_board", &json!(13))
    );
    let reply = send(post("/v1/simulate/batch", format!("3\n{SAMPLE}{SAMPLE}")));
    assert_eq!(
        (reply.refusal().as_str(), &reply.json()["line"]),
        ("422 count_mismatch", &json!(1))
    );
}

#[test]
fn the_frameworks_refusals_are_problems_too() {
    let wrong_method = send(get("/v1/simulate"));
    assert_eq!(wrong_method.header("allow"), Some("POST"));
    assert_eq!(
        wrong_method.json(),
        json!({
            "title": "Method Not Allowed", "status": 405, "code": "method_not_allowed",
            "detail": "/v1/simulate does not take `GET`; use POST",
        })
    );
    assert_eq!(
        send(get("/nowhere").in_text()).body,
        "error: not_found: there is no route `/nowhere`; /docs and /openapi.yaml list the routes\n"
    );
    let compressed = post("/v1/simulate", SAMPLE).header("Content-Encoding", "gzip");
    assert_eq!(send(compressed).refusal(), "415 unsupported_encoding");
}

#[test]
fn a_trace_with_more_pages_links_to_the_next() {
    let link = |query| {
        send(post(&format!("/v1/simulate?{query}"), SAMPLE).in_text())
            .header("link")
            .map(str::to_owned)
    };
    assert_eq!(link("trace_limit=4").unwrap(), r#"<?trace_from=5&trace_limit=4>; rel="next""#);
    assert_eq!([link("trace_from=6&trace_limit=4"), link("trace=false")], [None, None]);
}

#[test]
fn a_parts_encoded_file_name_wins_over_its_plain_one() {
    let dispositions = [
        r#"name=a; filename="=?utf-8?B?67GALmlu?="; filename*=utf-8''%EB%B1%80.in"#,
        r#"name=b; FILENAME*=ISO-8859-1'fr'caf%E9+1.in; filename="cafe.in""#,
        r#"name=c; filename="plain.in"; filename*=broken"#,
    ];
    let parts = dispositions.map(|disposition| (disposition, &b"6 0 0"[..]));
    let reply = send(multipart("/v1/simulate/batch", &parts)).json();
    assert_eq!(each(&reply["results"], "name"), json!(["뱀.in", "café+1.in", "plain.in"]));
}
