//! Size limits, the token, the pool's queues, and clients that leave.

use std::io::BufRead;
use std::net::Shutdown;
use std::time::Duration;

use serde_json::json;
use snake_judge::server::Settings;
use socket2::SockRef;

use crate::server::{Server, sample};
use crate::support::batches::costly_batches;
use crate::support::http::{Connection, Request, get, post, upload_head};
use crate::support::process::eventually;
use crate::support::{SAMPLES, shapes};

#[test]
fn a_body_over_the_limit_gets_413_however_it_is_sent() {
    let server = Server::start(Settings { max_body_bytes: 1000, ..Settings::default() });
    let flood = "6".repeat(20 << 20);
    let chunked = "POST /v1/simulate HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n";
    for bytes in [
        upload_head(1001),
        upload_head(flood.len()) + &flood,
        format!("{chunked}{:x}\r\n{flood}\r\n0\r\n\r\n", flood.len()),
    ] {
        let reply = Connection::sending(server.address, bytes).read().unwrap();
        assert_eq!(reply.refusal(), "413 body_too_large");
        assert!(reply.body.contains("1000 bytes"));
        assert_eq!(reply.header("connection"), Some("close"));
    }
    let at_the_limit = format!("{chunked}3e8\r\n{:1000}\r\n0\r\n\r\n", "6 0 0");
    assert_eq!(Connection::sending(server.address, at_the_limit).read().unwrap().status, 200);
}

#[test]
fn a_head_over_64_kib_is_refused() {
    let server = Server::start(Settings::default());
    let with_padding =
        |bytes| server.send(get("/healthz").header("X-Pad", &"a".repeat(bytes))).status;
    assert_eq!(
        [with_padding(60 << 10), with_padding(70 << 10), with_padding(8 << 20)],
        [200, 431, 431]
    );
}

#[test]
fn a_head_may_have_100_headers() {
    let server = Server::start(Settings::default());
    // `Host` and `Content-Length` are two more.
    let with_headers =
        |count| (0..count).fold(get("/healthz"), |request, _| request.header("X", "1"));
    assert_eq!([98, 99].map(|count| server.send(with_headers(count)).status), [200, 431]);
}

#[test]
fn a_refusal_of_the_puzzle_keeps_the_connection() {
    let server = Server::start(Settings::default());
    let mut client = Connection::open(server.address);
    assert_eq!(client.ask(&post("/v1/simulate", "{")).refusal(), "400 bad_json");
    assert_eq!(client.ask(&sample()).body, "9\n");
}

#[test]
fn the_token_guards_the_api_and_the_metrics() {
    let server = Server::start(Settings { token: Some("sesame".into()), ..Settings::default() });
    for request in [post("/v1/simulate", "6".repeat(4 << 20)), get("/metrics"), get("/v1/unknown")]
    {
        for offered in ["", "Bearer sesam", "Bearer sesame1", "Basic sesame"] {
            let reply = server.send(request.clone().header("Authorization", offered));
            assert_eq!(reply.refusal(), "401 unauthorized");
            assert_eq!(reply.header("www-authenticate"), Some(r#"Bearer realm="snake-judge""#));
        }
    }
    assert_eq!(server.send(sample().header("Authorization", "bearer sesame")).body, "9\n");
    assert_eq!(["/healthz", "/openapi.yaml"].map(|path| server.send(get(path)).status), [200; 2]);
}

#[test]
fn a_burst_waits_its_turn_and_a_full_queue_refuses() {
    let server = Server::paused(Settings { workers: 1, queue: 100, ..Settings::default() });
    let held = server.hold_pool();
    let traced = post("/v1/simulate?trace=true", SAMPLES[0].0).bytes();
    let burst: Vec<_> = (0..100).map(|_| Connection::sending(server.address, &traced)).collect();
    server.await_metric("pool_waiting", 100);

    assert_eq!(server.send(post("/v1/simulate", "6 0 0")).refusal(), "503 busy");
    assert_eq!(server.metric(r#"refusals_total{code="busy"}"#), Some(1));
    drop(held);
    for mut client in burst {
        assert_eq!(client.read().unwrap().json()["end_second"], 9);
    }
}

#[test]
fn a_batch_that_is_refused_counts_no_verdicts() {
    let server = Server::start(Settings { reply_bytes: [0; 3], ..Settings::default() });
    let batch = |cases| json!({"cases": vec![json!({"input": "6 0 0", "output": 6}); cases]});
    let statuses =
        [500, 2].map(|cases| server.send(post("/v1/judge/batch", batch(cases).to_string())).status);
    assert_eq!(statuses, [503, 200]);
    assert_eq!(server.metric(r#"verdicts_total{verdict="accepted"}"#), Some(2));
}

#[test]
fn a_client_that_leaves_mid_upload_is_a_499_and_bad_chunks_are_a_400() {
    let server = Server::start(Settings::default());
    let chunked = "POST /v1/simulate HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n";
    for start in [
        upload_head(9) + "6",
        upload_head(90_000) + &" ".repeat(50_000),
        format!("{chunked}9\r\n6"),
    ] {
        let mut client = Connection::sending(server.address, start);
        client.0.get_ref().shutdown(Shutdown::Write).unwrap();
        assert_eq!(client.bytes_until_closed(), 0);
    }
    server.await_metric(r#"requests_total{route="/v1/simulate",status="499"}"#, 3);
    assert!(!server.send(get("/metrics")).body.contains("cut_replies_total{"));

    for chunks in ["zz\r\n", "1\r\n66\r\n", "fffffffffffffffff\r\n"] {
        let reply = Connection::sending(server.address, format!("{chunked}{chunks}")).read();
        assert_eq!(reply.unwrap().refusal(), "400 bad_request");
    }
}

fn sending_and_closing(server: &Server, request: &Request) -> Connection {
    let mut client = Connection::open_narrow(server.address);
    client.write(request.bytes());
    client.0.get_ref().shutdown(Shutdown::Write).unwrap();
    client
}

#[test]
fn a_client_that_closes_its_sending_side_gets_its_whole_reply_and_then_the_close() {
    let server = Server::paused(Settings::default());
    for request in [get("/healthz"), sample()].iter().cycle().take(40) {
        let mut client = sending_and_closing(&server, request);
        assert_eq!(client.read().unwrap().status, 200);
        assert_eq!(client.bytes_until_closed(), 0);
    }

    let trace = post("/v1/simulate?trace=1", shapes::longest_official().to_string());
    let mut client = sending_and_closing(&server, &trace);
    assert_ne!(client.0.fill_buf().unwrap().len(), 0);
    server.pass_seconds(5);
    assert_eq!(client.read().unwrap().json()["end_second"], 10_000);
}

#[test]
fn such_a_client_has_left_if_its_reply_does_not_begin_within_a_second() {
    let server = Server::paused(Settings::default());
    let _held = server.hold_pool();
    let mut client = sending_and_closing(&server, &sample());
    server.await_metric("pool_waiting", 1);
    let left = r#"requests_total{route="/v1/simulate",status="499"}"#;
    assert_eq!(server.metric(left), None);
    server.pass_seconds(2);
    assert_eq!((client.bytes_until_closed(), server.metric(left)), (0, Some(1)));
}

#[test]
fn a_batch_ends_when_its_client_leaves() {
    let server = Server::start(Settings { workers: 2, ..Settings::default() });
    let costliest = costly_batches().pop().unwrap().request();
    let leaver = Connection::sending(server.address, costliest.bytes());
    server.await_metric("pool_running", 1);
    // The suite takes a fraction of the batch's time, so it is the first to end unless the batch is stopped.
    let _stayer = Connection::sending(server.address, get("/v1/tests?count=1000").bytes());
    server.await_metric("pool_running", 2);

    // A plain close could be of the sending side alone, and would get a second.
    SockRef::from(leaver.0.get_ref()).set_linger(Some(Duration::ZERO)).unwrap();
    drop(leaver);
    let metrics = eventually("one job ends", || {
        Some(server.send(get("/metrics")).body).filter(|page| !page.contains("pool_running 2"))
    });
    assert!(
        metrics.contains("memory_used_bytes 0\n") && !metrics.contains("/v1/tests"),
        "{metrics}"
    );
    assert!(metrics.contains(r#"route="/v1/judge/batch",status="499""#), "{metrics}");
    assert!(!metrics.contains("verdicts_total{"), "{metrics}");
}

#[test]
fn a_panic_costs_one_request() {
    let server = Server::with_panics();
    let mut client = Connection::open(server.address);
    for path in ["/panic-in-job", "/panic-in-handler"] {
        assert_eq!(client.ask(&get(path)).refusal(), "500 internal");
        server.await_metric("pool_running", 0);
        assert_eq!(client.ask(&sample()).body, "9\n");
    }
}
