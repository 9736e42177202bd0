//! One client never holds up another: the workers, the memory and the connections are shared.

use std::io::Write;
use std::thread;
use std::time::Duration;

use snake_judge::server::Settings;

use crate::harness::Server;
use crate::support::http::{Connection, Request, get, post, upload_head};
use crate::support::process::eventually;
use crate::support::recipe::grade_right_program;
use crate::support::{SAMPLES, shapes};

const MIB: usize = 1 << 20;
const SHORT: Duration = Duration::from_millis(100);
const NEVER: Duration = Duration::from_secs(3600);
const CHUNKED_HEAD: &str =
    "POST /v1/simulate HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n";

/// It has room for two large bodies, two ordinary ones and two traces, and no other deadline ends
/// a test's wait.
fn cramped_server(stall: Duration) -> Server {
    let mut settings = Settings { max_body_bytes: MIB, ..Settings::default() };
    settings.memory.largest_bodies = 2;
    settings.memory.ordinary_body_bytes = MIB;
    settings.memory.large_reply_bytes = 2 * MIB;
    let deadlines = &mut settings.deadlines;
    (deadlines.stall, deadlines.upload, deadlines.reply) = (stall, NEVER, NEVER);
    Server::start(settings)
}

fn sample() -> Request {
    post("/v1/simulate", SAMPLES[0].0).in_text()
}

fn padded_puzzle(bytes: usize) -> String {
    "7 0 0".to_owned() + &" ".repeat(bytes - 5)
}

fn stalled_upload(server: &Server, announced: usize) -> Connection {
    Connection::sending(server.address, upload_head(announced) + &padded_puzzle(20_000))
}

fn unread_trace(server: &Server) -> (Connection, u16) {
    let request = post("/v1/simulate?trace=1", shapes::longest_official().to_string());
    let mut client = Connection::sending(server.address, request.bytes());
    let status = client.read_head().unwrap().status;
    (client, status)
}

#[test]
fn cheap_work_passes_large_work_that_never_pauses() {
    let server = Server::with_one_worker(10);
    let _large = [(); 3].map(|()| Connection::sending(server.address, get("/hold-large").bytes()));
    server.await_metric("pool_waiting", 2);
    grade_right_program(server.address);

    let _ordinary = Connection::sending(server.address, get("/hold-ordinary").bytes());
    server.await_metric("pool_running", 2);
    assert_eq!(server.send(sample()).body, "9\n");
}

#[test]
fn a_batch_takes_turns_with_endless_ones_of_its_size() {
    let server = Server::with_one_worker(10);
    let paths = ["/endless-ordinary", "/endless-ordinary", "/endless-large"];
    let _endless = paths.map(|path| Connection::sending(server.address, get(path).bytes()));
    server.await_metric("pool_running", 2);
    grade_right_program(server.address);
    assert_eq!(server.send(post("/v1/simulate", padded_puzzle(MIB)).in_text()).body, "7\n");
}

#[test]
fn announcing_a_body_takes_no_memory() {
    let server = cramped_server(NEVER);
    let _announcers = [(); 9].map(|()| Connection::sending(server.address, upload_head(MIB)));
    assert_eq!(server.send(post("/v1/simulate", padded_puzzle(MIB)).in_text()).body, "7\n");
    server.await_metric("memory_used_bytes", 0);
}

#[test]
fn large_bodies_and_replies_leave_room_for_ordinary_requests() {
    let server = cramped_server(NEVER);
    let _uploads = [(); 6].map(|()| stalled_upload(&server, MIB));
    server.await_metric("memory_used_bytes", 2 * MIB as u64);
    let traces = [(); 3].map(|()| unread_trace(&server));
    assert_eq!(traces.each_ref().map(|trace| trace.1), [200, 200, 503]);

    grade_right_program(server.address);
    assert_eq!(server.send(post("/v1/simulate?trace=1", SAMPLES[0].0)).status, 200);
}

#[test]
fn a_stalled_upload_keeps_its_memory_only_until_another_needs_it() {
    for bytes in [MIB / 2, MIB] {
        let server = cramped_server(SHORT);
        let mut first = stalled_upload(&server, bytes);
        thread::sleep(3 * SHORT);
        first.write(" ".repeat(bytes - 20_000));
        assert_eq!(first.read().unwrap().status, 200, "nobody needed its memory");

        let stalled = [(); 2].map(|()| stalled_upload(&server, bytes));
        server.await_metric("memory_used_bytes", 2 * bytes as u64);
        assert_eq!(server.send(post("/v1/simulate", padded_puzzle(bytes)).in_text()).body, "7\n");
        assert!(server.metric(r#"refusals_total{code="request_timeout"}"#) >= Some(1));
        drop(stalled);
    }
}

#[test]
fn a_trickle_counts_as_a_stall() {
    let server = cramped_server(SHORT);
    let mut tricklers = [(); 2].map(|()| stalled_upload(&server, MIB));
    server.await_metric("memory_used_bytes", 2 * MIB as u64);
    let _waiting = stalled_upload(&server, MIB);
    eventually("a trickler is refused", || {
        tricklers.iter_mut().for_each(|client| client.write(" "));
        server.metric(r#"refusals_total{code="request_timeout"}"#)
    });
}

#[test]
fn a_large_chunked_body_gives_up_ordinary_memory_that_others_need() {
    let server = cramped_server(SHORT);
    let chunk = format!("{CHUNKED_HEAD}{MIB:x}\r\n{}", padded_puzzle(MIB / 2 + 20_000));
    let _chunked = [(); 8].map(|()| {
        let mut client = Connection::open(server.address);
        let mut stream = client.0.get_mut().try_clone().unwrap();
        let chunk = chunk.clone();
        // The server may refuse it before it has all been written.
        thread::spawn(move || stream.write_all(chunk.as_bytes()));
        client
    });
    eventually("they hold memory", || {
        (server.metric("memory_used_bytes")? >= MIB as u64).then_some(())
    });
    grade_right_program(server.address);
}

#[test]
fn a_large_body_gets_its_turn_when_memory_comes_free() {
    let server = cramped_server(NEVER);
    let [first, _second] = [(); 2].map(|()| stalled_upload(&server, MIB));
    server.await_metric("memory_used_bytes", 2 * MIB as u64);
    let address = server.address;
    let waiting =
        thread::spawn(move || post("/v1/simulate", padded_puzzle(MIB)).in_text().send_to(address));
    thread::sleep(SHORT);
    assert!(!waiting.is_finished());
    drop(first);
    assert_eq!(waiting.join().unwrap().body, "7\n");
}

#[test]
fn an_unread_reply_keeps_its_memory_only_until_replies_need_it() {
    let mut settings = Settings::default();
    settings.deadlines.stall = SHORT;
    let roomy = Server::start(settings);
    let _kept = unread_trace(&roomy);
    thread::sleep(3 * SHORT);
    assert!(roomy.metric("memory_used_bytes") > Some(MIB as u64));

    let cramped = cramped_server(SHORT);
    let (mut cut_off, _) = unread_trace(&cramped);
    cramped.await_metric("memory_used_bytes", 0);
    assert!(cut_off.bytes_until_closed() < MIB as u64);
}

#[test]
fn at_the_cap_a_client_waits_until_an_idle_connection_is_closed() {
    let with_stall = |stall| {
        let mut settings = Settings { connections: 1, ..Settings::default() };
        settings.deadlines.stall = stall;
        let server = Server::start(settings);
        let mut first = Connection::open(server.address);
        assert_eq!(first.ask(&get("/healthz")).status, 200);
        let second = Connection::sending(server.address, sample().bytes());
        (server, first, second)
    };
    let (_server, mut first, mut second) = with_stall(NEVER);
    thread::sleep(SHORT);
    assert!(!first.ask(&get("/metrics")).body.contains("/v1/simulate"));
    drop(first);
    assert_eq!(second.read().unwrap().body, "9\n");

    let (_server, mut first, mut second) = with_stall(SHORT);
    assert_eq!(second.read().unwrap().body, "9\n");
    assert_eq!(first.bytes_until_closed(), 0);
}

#[test]
fn few_connections_may_have_a_long_head_and_each_closes_after_it() {
    let long = get("/healthz").header("Cookie", &"a".repeat(30_000));
    let reply = Server::start(Settings::default()).send(long.clone());
    assert_eq!((reply.status, reply.header("connection")), (200, Some("close")));

    let server = Server::start(Settings { long_heads: 0, ..Settings::default() });
    let mut client = Connection::open(server.address);
    for _ in 0..3 {
        assert_eq!(client.ask(&post("/v1/simulate", padded_puzzle(200_000))).status, 200);
    }
    client.write(long.bytes());
    assert!(client.read().is_err());
}

#[test]
fn a_half_sent_head_or_a_refused_upload_does_not_delay_shutdown() {
    let mut settings = Settings::default();
    let deadlines = &mut settings.deadlines;
    (deadlines.head, deadlines.upload, deadlines.shutdown) = (NEVER, NEVER, NEVER);
    let server = Server::start(settings);
    let _half_head = Connection::sending(server.address, "POST /v1/simulate HTTP/1.1\r\nHo");
    let mut refused = Connection::sending(server.address, upload_head(100 * MIB));
    assert_eq!(refused.read().unwrap().status, 413);

    let stopped = server.stop();
    eventually("the server stops", || stopped.is_finished().then_some(()));
}
