//! `/v1/validate`.

use serde_json::{Value, json};
use snake_judge::{Source, Validation, violations};

use crate::harness::{ask, each};
use crate::support::games::{self, Random};
use crate::support::{SAMPLES, shapes};

#[test]
fn the_whole_reply() {
    let text = SAMPLES[0].0;
    assert_eq!(
        ask("/v1/validate", text),
        json!({"valid": true, "violations": [], "canonical": text})
    );
    assert_eq!(
        ask("/v1/validate", text.replacen('\n', "\r\n", 1)),
        json!({"valid": false, "violations": [{"code": "format", "detail": "line ends with CRLF", "line": 1}], "canonical": text})
    );
    let unreadable = ask("/v1/validate", "{");
    assert_eq!(
        (each(&unreadable["violations"], "code"), &unreadable["canonical"]),
        (json!(["bad_json"]), &Value::Null)
    );
}

#[test]
fn each_violation_has_its_code_and_line() {
    for (text, code, line) in [
        ("\u{feff}6\n0\n1\n3 D\n", "format", 1),
        ("6\n0\n1\n3 D", "format", 4),
        ("6\n0\n1\n3 D\n\x1a", "format", 5),
        ("6\n0\n1\n3 D\n\n", "format", 5),
        ("6\n0\n1\n3 D\n9\n", "format", 5),
        ("6\n0\n1\n3  D\n", "format", 4),
        ("6\n00\n1\n3 D\n", "format", 2),
        ("+6\n0\n1\n3 D\n", "format", 1),
        ("6\n0\n1\n3 R\n", "format", 4),
        ("6 0 1 3 D\n", "format", 1),
        ("1\n0\n1\n3 D\n", "bounds", 1),
        ("101\n0\n1\n3 D\n", "bounds", 1),
        ("6\n1\n2 2\n0\n", "bounds", 4),
        ("6\n0\n2\n3 D\n10001 L\n", "bounds", 5),
        ("6\n2\n2 2\n2 2\n1\n3 D\n", "duplicate_apple", 4),
        ("6\n0\n2\n3 D\n3 L\n", "turn_order", 5),
    ] {
        let violations = &ask("/v1/validate", text)["violations"];
        assert_eq!(
            (each(violations, "code"), each(violations, "line")),
            (json!([code]), json!([line])),
            "{text:?}"
        );
    }
}

#[test]
fn json_has_bounds_but_no_exact_bytes() {
    assert_eq!(ask("/v1/validate", r#" {"size": "6", "turns": [[3, "d"]]}"#)["valid"], true);
    let violations = &ask("/v1/validate", r#"{"size": 101}"#)["violations"];
    assert_eq!(each(violations, "pointer"), json!(["/size", "/turns"]));
    assert_eq!(ask("/v1/validate", json!({"input": "6\n0\n1\n3 D"}))["valid"], false);
}

#[test]
fn twenty_violations_are_listed_and_bounds_are_never_crowded_out() {
    let text =
        shapes::longest_official().to_string().replace("9900 D", "10001 D").replace('\n', "\r\n");
    let codes = each(&ask("/v1/validate", text)["violations"], "code");
    assert_eq!((codes.as_array().unwrap().len(), &codes[19]), (20, &json!("bounds")));
}

#[test]
fn a_valid_text_is_its_own_canonical_form() {
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let mut bytes = games::steered(seed, 3).to_string().into_bytes();
        bytes.insert(random.below(bytes.len() + 1), random.pick(b" \t\r\n0+,;#\"\0\x0b\xffL"));
        let reply = json!(Validation::new(violations(&Source::new(&bytes))));
        let is_canonical = reply["canonical"].as_str().is_some_and(|text| text.as_bytes() == bytes);
        let has_format_fault =
            reply["violations"].as_array().unwrap().iter().any(|fault| fault["code"] != "bounds");
        assert_eq!(is_canonical, !has_format_fault, "{:?}", String::from_utf8_lossy(&bytes));
    }
}
