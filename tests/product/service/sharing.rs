//! One client never holds up another: the workers, the memory and the connections are shared.

use std::io::Write;
use std::thread;

use serde_json::json;
use snake_judge::server::Settings;

use crate::server::{Server, padded_puzzle, sample};
use crate::support::batches::costly_batches;
use crate::support::http::{Connection, Request, get, post, upload_head};
use crate::support::process::eventually;
use crate::support::recipe::grade_right_program;
use crate::support::shapes;

const MIB: usize = 1 << 20;
const TIMED_OUT: &str = r#"refusals_total{code="request_timeout"}"#;

/// Five bodies of 1 MiB fill its memory for large ones.
fn cramped_server() -> Server {
    Server::paused(Settings { max_body_bytes: MIB, ..Settings::default() })
}

/// Each has sent 20 kB, and together they fill the memory for bodies of their size.
fn begun_uploads(server: &Server, count: usize, announced: usize) -> Vec<Connection> {
    let start = upload_head(announced) + &padded_puzzle(20_000);
    let clients = (0..count).map(|_| Connection::sending(server.address, &start)).collect();
    server.await_metric("memory_used_bytes", (count * announced) as u64);
    clients
}

/// A write that has to wait for the server can't be made by the test's own thread.
fn sending_in_background(server: &Server, bytes: Vec<u8>) -> Connection {
    let client = Connection::open(server.address);
    let mut stream = client.0.get_ref().try_clone().unwrap();
    thread::spawn(move || stream.write_all(&bytes));
    client
}

fn large_upload() -> Request {
    post("/v1/simulate", padded_puzzle(MIB)).in_text()
}

#[test]
fn cheap_work_passes_costly_work_whatever_the_sizes_of_their_bodies() {
    let mut costly_for_its_size = costly_batches().pop().unwrap();
    costly_for_its_size.cases.drain(..600);
    let cheap_batch = json!({"cases": vec![json!({"input": "6 0 0", "output": 5}); 3]});
    let cheap = [
        sample(),
        post("/v1/simulate", padded_puzzle(600_000)),
        post("/v1/judge", r#"{"input": "6 0 0", "output": 5}"#),
        post("/v1/judge/batch", cheap_batch.to_string()),
        get("/v1/tests?count=5"),
    ];
    for costly in [get("/v1/tests?count=1000"), costly_for_its_size.request()] {
        let (server, _held) = Server::with_last_queue_held();
        let _costly = [(); 3].map(|()| sending_in_background(&server, costly.bytes()));
        let all_wait = || {
            let load = ["pool_waiting", "pool_running"].map(|series| server.metric(series));
            (load == [Some(3), Some(1)]).then_some(())
        };
        eventually("they wait for the last queue", all_wait);
        for request in &cheap {
            assert_eq!(server.send(request.clone()).status, 200);
        }
        eventually("they still wait", all_wait);
    }
}

#[test]
fn readers_of_a_trace_need_no_memory_and_no_worker() {
    let server =
        Server::paused(Settings { workers: 1, reply_bytes: [0; 3], ..Settings::default() });
    let trace = post("/v1/simulate?trace=1", shapes::longest_official().to_string());
    let readers = [(); 20].map(|()| {
        let mut client = Connection::open_narrow(server.address);
        client.write(trace.bytes());
        client
    });
    let whole = server.send(trace).body;
    server.await_metric("pool_running", 0);
    assert_eq!(server.metric("memory_used_bytes"), Some(0));
    for mut reader in readers {
        assert!(reader.read().unwrap().body == whole);
    }
}

#[test]
fn announcing_a_body_takes_no_memory() {
    let server = cramped_server();
    let head = upload_head(MIB).replace("\r\n\r\n", "\r\nExpect: 100-continue\r\n\r\n");
    let _announcers = [(); 5].map(|()| {
        let mut client = Connection::sending(server.address, &head);
        // The server sends this status once it waits for the body.
        assert_eq!(client.read_head().unwrap().status, 100);
        client
    });
    assert_eq!(server.metric("memory_used_bytes"), Some(0));
    assert_eq!(server.send(large_upload()).body, "7\n");
    server.await_metric("memory_used_bytes", 0);
}

#[test]
fn large_bodies_and_replies_leave_room_for_smaller_ones() {
    let reply_bytes = [MIB, MIB, 1];
    let server =
        Server::paused(Settings { max_body_bytes: MIB, reply_bytes, ..Settings::default() });
    let _uploads = begun_uploads(&server, 5, MIB);
    let trace = post("/v1/simulate?trace=1", shapes::laps(8_000).to_string());
    let mut unread = Connection::open_narrow(server.address);
    unread.write(trace.bytes());
    assert_eq!(unread.read_head().unwrap().status, 200);
    assert_eq!(server.send(trace).refusal(), "503 busy");

    grade_right_program(server.address);
}

#[test]
fn a_stalled_upload_gives_way_to_a_body_that_waits_for_its_memory() {
    for (count, bytes) in [(64, MIB / 8), (32, MIB / 2), (5, MIB)] {
        let server = cramped_server();
        let _stalled = begun_uploads(&server, count, bytes);
        server.pass_seconds(10);
        assert_eq!(server.metric(TIMED_OUT), None, "nobody needed their memory");

        let waiting = post("/v1/simulate", padded_puzzle(bytes)).in_text();
        let mut waiting = sending_in_background(&server, waiting.bytes());
        eventually("one gives way", || {
            server.pass_seconds(1);
            server.metric(TIMED_OUT)
        });
        assert_eq!(waiting.read().unwrap().body, "7\n");
    }
}

#[test]
fn uploads_that_stall_while_they_wait_do_not_each_take_their_turn() {
    let server = cramped_server();
    let mut stalled = begun_uploads(&server, 5, MIB);
    let start = upload_head(MIB) + &padded_puzzle(40_000);
    stalled.extend((0..45).map(|_| Connection::sending(server.address, &start)));
    server.pass_seconds(1);
    let mut honest = sending_in_background(&server, large_upload().bytes());
    server.pass_seconds(6);
    assert!(server.metric(TIMED_OUT) >= Some(45));
    assert_eq!(honest.read().unwrap().body, "7\n");
}

#[test]
fn uploads_at_16_kb_a_second_keep_their_memory_and_slower_ones_lose_it() {
    for (burst, pause, gives_way) in [(16_000, 1, false), (64_000, 4, false), (8_000, 1, true)] {
        let server = cramped_server();
        let mut uploads = begun_uploads(&server, 5, MIB);
        let _waiting =
            Connection::sending(server.address, upload_head(MIB) + &padded_puzzle(20_000));
        for _ in 0..20 / pause {
            uploads.iter_mut().for_each(|client| client.write(" ".repeat(burst)));
            server.pass_seconds(pause);
        }
        assert_eq!(server.metric(TIMED_OUT).is_some(), gives_way, "{burst} bytes in {pause} s");
    }
}

#[test]
fn a_body_that_waits_for_memory_keeps_its_30_seconds() {
    let server = cramped_server();
    let mut uploads = begun_uploads(&server, 5, MIB);
    let mut waiting =
        Connection::sending(server.address, upload_head(MIB) + &padded_puzzle(20_000));
    for _ in 0..25 {
        uploads.iter_mut().for_each(|client| client.write(" ".repeat(16_000)));
        server.pass_seconds(1);
    }
    drop(uploads);
    server.pass_seconds(2);
    server.await_metric("memory_used_bytes", MIB as u64);
    server.pass_seconds(25);
    waiting.write(" ".repeat(MIB - 20_000));
    assert_eq!(waiting.read().unwrap().json()["end_second"], 7);
}

#[test]
fn a_chunked_body_that_waits_to_grow_gives_up_memory_that_others_need() {
    let server = cramped_server();
    let mut large = begun_uploads(&server, 5, MIB);
    let _chunked =
        [(); 32].map(|()| sending_in_background(&server, large_upload().chunked_bytes()));
    server.await_metric("memory_used_bytes", 21 * MIB as u64);

    let medium = post("/v1/simulate", padded_puzzle(MIB / 2)).in_text();
    let mut medium = sending_in_background(&server, medium.bytes());
    eventually("one gives way", || {
        large.iter_mut().for_each(|client| client.write(" ".repeat(16_000)));
        server.pass_seconds(1);
        server.metric(r#"refusals_total{code="busy"}"#)
    });
    assert_eq!(medium.read().unwrap().body, "7\n");
}

#[test]
fn at_the_cap_an_idle_connection_or_a_stalled_upload_makes_room() {
    for start in [String::new(), "GET /hea".to_owned(), upload_head(9), upload_head(100 * MIB)] {
        let server = Server::paused(Settings { connections: 1, ..Settings::default() });
        let mut first = Connection::sending(server.address, start);
        let mut second = Connection::sending(server.address, sample().bytes());
        server.pass_seconds(5);
        assert_eq!(second.read().unwrap().body, "9\n");
        first.bytes_until_closed();
    }
}

#[test]
fn at_the_cap_a_connection_that_is_in_use_is_kept() {
    let server = Server::paused(Settings { connections: 1, ..Settings::default() });
    let trace = post("/v1/simulate?trace=1", shapes::longest_official().to_string());
    let mut first = Connection::open_narrow(server.address);
    first.write(trace.bytes());
    let mut second = Connection::sending(server.address, sample().bytes());
    server.pass_seconds(10);
    assert_eq!(first.read().unwrap().json()["end_second"], 10_000);
    let metrics = first.ask(&get("/metrics")).body;
    let simulated = r#"snake_judge_requests_total{route="/v1/simulate",status="200"} "#;
    let counts: Vec<_> = metrics.lines().filter_map(|line| line.strip_prefix(simulated)).collect();
    assert_eq!(counts, ["1"], "the second client has to wait: {metrics}");
    drop(first);
    assert_eq!(second.read().unwrap().body, "9\n");
}
