//! How long a client may take when nobody else waits, on a paused clock.

use std::io::{BufRead, Read};

use rustix::process::Signal;
use snake_judge::server::Settings;

use crate::server::{Server, padded_puzzle, sample};
use crate::support::http::{Connection, Request, get, post, upload_head};
use crate::support::process::{ServerProcess, eventually};
use crate::support::shapes;
use crate::support::text::Edit;

const STALLED: &str = r#"cut_replies_total{cause="stalled"}"#;

fn longest_trace() -> Request {
    post("/v1/simulate?trace=true", shapes::longest_official().to_string())
}

/// Returns once the server can send it nothing more.
fn stopped_reader(server: &Server, request: &Request) -> Connection {
    let mut client = Connection::open_narrow(server.address);
    client.write(request.bytes());
    assert_eq!(client.read_head().unwrap().status, 200);
    server.await_metric("pool_running", 0);
    client
}

#[test]
fn silent_slow_and_idle_connections_are_closed_after_75_seconds() {
    let server = Server::paused(Settings::default());
    let mut idle = Connection::open(server.address);
    server.pass_seconds(74);
    assert_eq!(idle.ask(&sample()).body, "9\n");
    let silent = Connection::open(server.address);
    let mut slow = Connection::sending(server.address, "GET /healthz HTTP/1.1\r\nH");
    server.pass_seconds(70);
    slow.write("o");
    server.pass_seconds(6);
    assert_eq!([idle, silent, slow].map(|mut client| client.bytes_until_closed()), [0; 3]);
}

#[test]
fn an_upload_has_30_seconds() {
    let server = Server::paused(Settings::default());
    let start = upload_head(100_000) + &padded_puzzle(20_000);
    let [mut late, mut too_late] = [(); 2].map(|()| Connection::sending(server.address, &start));
    server.pass_seconds(29);
    late.write(" ".repeat(80_000));
    assert_eq!(late.read().unwrap().status, 200);

    server.pass_seconds(2);
    assert_eq!(too_late.read().unwrap().refusal(), "408 request_timeout");
    assert_eq!(too_late.bytes_until_closed(), 0);
    server.await_metric("memory_used_bytes", 0);
}

#[test]
fn a_reader_at_16_kb_a_second_gets_all_of_a_long_reply() {
    let server = Server::paused(Settings::default());
    for request in [longest_trace(), get("/v1/tests?count=1000")] {
        let whole = server.send(request.clone()).body;
        assert!(whole.len() > 16_000 * 40);
        for open in [Connection::open, Connection::open_narrow, Connection::open_wide] {
            let mut client = open(server.address);
            client.write(request.bytes());
            let reply = client.read_slowly(16_000, || server.pass_seconds(1)).unwrap();
            assert!(reply.body == whole);
        }
    }
    assert!(!server.send(get("/metrics")).body.contains("cut_replies_total{"));
}

#[test]
fn a_reader_that_stops_is_cut_off_and_frees_what_its_puzzle_holds() {
    let server = Server::paused(Settings::default());
    let large_puzzle = post("/v1/simulate?trace=true", shapes::laps(20_000).to_string());
    let mut client = stopped_reader(&server, &large_puzzle);
    server.pass_seconds(19);
    assert!(server.metric("memory_used_bytes") > Some(1 << 20));

    eventually("it is cut off", || {
        server.pass_seconds(1);
        server.metric(STALLED)
    });
    assert_eq!(server.metric("memory_used_bytes"), Some(0));
    assert!(client.is_reset());
}

#[test]
fn shutdown_finishes_work_in_flight() {
    let mut server = Server::paused(Settings::default());
    let address = server.address;
    let mut idle = Connection::open(address);
    idle.ask(&get("/healthz"));
    let mut reading = Connection::open_narrow(address);
    reading.write(longest_trace().bytes());
    server.await_metric(r#"requests_total{route="/v1/simulate",status="200"}"#, 1);
    let mut uploading =
        Connection::sending(address, upload_head(20_480) + &format!("{:20479}", "7 0"));
    server.await_metric("memory_used_bytes", 20_480);
    let held = server.hold_pool();
    let mut queued = Connection::sending(address, sample().bytes());
    server.pass_seconds(1);

    server.ask_to_stop();
    assert_eq!(idle.bytes_until_closed(), 0);
    drop(held);
    uploading.write("0");
    assert_eq!(queued.read().unwrap().body, "9\n");
    assert_eq!(uploading.read().unwrap().json()["end_second"], 7);
    assert_eq!(reading.read().unwrap().json()["trace"][9_999]["event"], "wall");
    eventually("the server stops", || server.has_stopped().then_some(()));
}

#[test]
fn shutdown_waits_8_seconds_for_a_reader_that_has_stopped() {
    let mut server = Server::paused(Settings::default());
    let _stopped = stopped_reader(&server, &longest_trace());
    server.ask_to_stop();
    server.pass_seconds(7);
    assert!(!server.has_stopped());
    server.pass_seconds(2);
    eventually("the server stops", || server.has_stopped().then_some(()));
}

#[test]
fn a_half_sent_head_or_a_refused_upload_does_not_delay_shutdown() {
    let mut server = Server::paused(Settings::default());
    let _half_head = Connection::sending(server.address, "POST /v1/simulate HTTP/1.1\r\nHo");
    let mut refused = Connection::sending(server.address, upload_head(100 << 20));
    assert_eq!(refused.read().unwrap().status, 413);

    server.ask_to_stop();
    eventually("the server stops", || server.has_stopped().then_some(()));
}

#[test]
fn a_trace_that_is_cut_over_http_1_0_ends_in_a_reset_and_a_whole_one_does_not() {
    let request = String::from_utf8(longest_trace().in_text().bytes()).unwrap();
    let begin = |address| {
        let mut client = Connection::open_narrow(address);
        client.write(request.edited("HTTP/1.1", "HTTP/1.0"));
        client.0.fill_buf().unwrap();
        client
    };
    for signal in [Signal::TERM, Signal::KILL] {
        let mut server = ServerProcess::start(&[]);
        let mut whole = String::new();
        begin(server.address).0.read_to_string(&mut whole).unwrap();
        assert!(whole.ends_with("\n10000\n"));

        // A narrow client's socket holds less than the trace.
        let mut unread = begin(server.address);
        server.stop(signal);
        assert!(unread.is_reset());
    }
}
