//! Deadlines, size limits, the budget and the pool, over real sockets.

use std::io::Read;
use std::time::Duration;

use serde_json::json;
use snake_judge::server::{Deadlines, Settings};

use crate::harness::Server;
use crate::support::http::{Connection, Request, get, post, upload_head};
use crate::support::process::eventually;
use crate::support::{SAMPLES, shapes};

const SHORT: Duration = Duration::from_millis(200);

fn with_deadlines(change: impl FnOnce(&mut Deadlines)) -> Server {
    let mut settings = Settings::default();
    change(&mut settings.deadlines);
    Server::start(settings)
}

fn sample() -> Request {
    post("/v1/simulate", SAMPLES[0].0).in_text()
}

/// Its reply is 8 MB, more than the sockets between can hold.
fn large_trace() -> Request {
    post("/v1/simulate?trace=true", shapes::laps(100_000).to_string())
}

#[test]
fn silent_slow_and_idle_connections_are_closed() {
    let server = with_deadlines(|deadlines| deadlines.head = 5 * SHORT);
    let mut idle = Connection::open(server.address);
    assert_eq!(idle.ask(&sample()).body, "9\n");
    let silent = Connection::open(server.address);
    let slow = Connection::sending(server.address, "GET /healthz HTTP/1.1\r\nHo");
    assert_eq!([idle, silent, slow].map(|mut client| client.bytes_until_closed()), [0; 3]);
}

#[test]
fn a_slow_upload_gets_408_and_frees_its_memory() {
    let server = with_deadlines(|deadlines| deadlines.upload = SHORT);
    let mut client =
        Connection::sending(server.address, upload_head(100_000) + &" ".repeat(20_000));
    assert_eq!(client.read().unwrap().refusal(), "408 request_timeout");
    assert_eq!(client.bytes_until_closed(), 0);
    server.await_metric("memory_used_bytes", 0);
}

#[test]
fn a_client_that_reads_too_slowly_is_cut_off_and_frees_its_reply() {
    let server = with_deadlines(|deadlines| deadlines.reply = SHORT);
    let mut client = Connection::sending(server.address, large_trace().bytes());
    let length: u64 =
        client.read_head().unwrap().header("content-length").unwrap().parse().unwrap();
    eventually("the reply is dropped, though the client still nibbles", || {
        client.0.read_exact(&mut [0; 16]).unwrap();
        (server.metric("memory_used_bytes") == Some(0)).then_some(())
    });
    assert!(client.bytes_until_closed() < length / 2);
}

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
    let server = Server::with_one_worker(100);
    let holder = Connection::sending(server.address, get("/hold").bytes());
    server.await_metric("pool_running", 1);
    let traced = post("/v1/simulate?trace=true", SAMPLES[0].0).bytes();
    let burst: Vec<_> = (0..100).map(|_| Connection::sending(server.address, &traced)).collect();
    server.await_metric("pool_waiting", 100);

    assert_eq!(server.send(post("/v1/simulate", "6 0 0")).refusal(), "503 busy");
    assert_eq!(server.metric(r#"refusals_total{code="busy"}"#), Some(1));
    drop(holder);
    for mut client in burst {
        assert_eq!(client.read().unwrap().json()["end_second"], 9);
    }
}

#[test]
fn work_for_a_client_that_left_is_skipped() {
    let server = Server::with_one_worker(10);
    let holder = Connection::sending(server.address, get("/hold").bytes());
    server.await_metric("pool_running", 1);
    let leaver = Connection::sending(server.address, get("/count").bytes());
    server.await_metric("pool_waiting", 1);
    drop(leaver);
    server.await_metric(r#"requests_total{route="/count",status="499"}"#, 1);
    drop(holder);
    assert_eq!(server.send(get("/count")).json(), 0);
}

#[test]
fn a_batch_is_dropped_when_its_client_leaves() {
    let server = Server::with_one_worker(10);
    let case = json!({"input": shapes::long_official_off_the_rim().to_string(), "output": 7});
    let batch = post("/v1/judge/batch", json!({"cases": vec![case; 1000]}).to_string());
    // The batch can't start before the client has left, so it can't finish before that either.
    let holder = Connection::sending(server.address, get("/hold-large").bytes());
    server.await_metric("pool_running", 1);
    let client = Connection::sending(server.address, batch.bytes());
    server.await_metric("pool_waiting", 1);
    drop(client);
    server.await_metric(r#"requests_total{route="/v1/judge/batch",status="499"}"#, 1);
    drop(holder);
    for series in ["pool_waiting", "pool_running", "memory_used_bytes"] {
        server.await_metric(series, 0);
    }
    assert_eq!(server.metric(r#"verdicts_total{verdict="wrong_answer"}"#), None);
}

#[test]
fn a_job_stops_at_its_next_checkpoint_when_its_client_leaves() {
    let server = Server::with_one_worker(10);
    let client = Connection::sending(server.address, get("/endless-large").bytes());
    server.await_metric("pool_running", 1);
    drop(client);
    server.await_metric("pool_running", 0);
    server.await_metric("pool_waiting", 0);
}

#[test]
fn a_panic_costs_one_request() {
    let server = Server::with_one_worker(0);
    let mut client = Connection::open(server.address);
    for path in ["/panic", "/panic-large", "/panic-at-once"] {
        assert_eq!(client.ask(&get(path)).refusal(), "500 internal");
        server.await_metric("pool_running", 0);
        assert_eq!(client.ask(&sample()).body, "9\n");
    }
}

#[test]
fn shutdown_finishes_work_in_flight() {
    let server = Server::with_one_worker(10);
    let address = server.address;
    let mut idle = Connection::open(address);
    idle.ask(&get("/healthz"));
    let holder = Connection::sending(address, get("/hold").bytes());
    server.await_metric("pool_running", 1);
    let mut uploading =
        Connection::sending(address, upload_head(10_240) + &format!("{:10239}", "7 0"));
    server.await_metric("memory_used_bytes", 10_240);
    let mut queued = Connection::sending(address, sample().bytes());
    server.await_metric("pool_waiting", 1);

    let stopped = server.stop();
    assert_eq!(idle.bytes_until_closed(), 0);
    drop(holder);
    uploading.write("0");
    assert_eq!(queued.read().unwrap().body, "9\n");
    assert_eq!(uploading.read().unwrap().json()["end_second"], 7);
    stopped.join().unwrap();
}

#[test]
fn shutdown_does_not_wait_for_a_stalled_client() {
    let server = with_deadlines(|deadlines| {
        *deadlines = Deadlines { reply: Duration::from_secs(3600), shutdown: SHORT, ..*deadlines };
    });
    let mut stalled = Connection::sending(server.address, large_trace().bytes());
    assert_eq!(stalled.read_head().unwrap().status, 200);
    let stopped = server.stop();
    eventually("the server stops", || stopped.is_finished().then_some(()));
}
