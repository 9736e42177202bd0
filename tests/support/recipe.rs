//! The two calls that `examples/gate` makes.

use std::net::SocketAddr;

use super::http::{Request, get, post};

/// Fetches a suite of 50, and returns its judge batch with the outputs that `output` gives.
pub fn batch_of_50(address: SocketAddr, output: fn(i64) -> i64) -> Request {
    let reply = get("/v1/tests").send_to(address);
    assert_eq!(reply.status, 200, "{reply:?}");
    let mut suite = reply.json();
    for case in suite["cases"].as_array_mut().unwrap() {
        case["output"] = output(case["expected"].as_i64().unwrap()).into();
    }
    post("/v1/judge/batch", suite.to_string())
}

/// Panics unless both calls succeed at the first try.
pub fn grade_right_program(address: SocketAddr) {
    let reply = batch_of_50(address, |answer| answer).send_to(address);
    assert_eq!((reply.status, &reply.json()["passed"]), (200, &50.into()), "{reply:?}");
}
