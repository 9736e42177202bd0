//! Whether clients on slow links get their whole replies from two workers, and at what memory.

#[path = "../tests/support/mod.rs"]
mod support;

use std::io;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use support::http::{Connection, Response, get, post};
use support::process::{BINARY, ServerProcess, raise_descriptor_limit};
use support::shapes;

/// A client moves a tenth of its rate at a time.
const STEP: Duration = Duration::from_millis(100);

/// Each call returns one [`STEP`] after the last was due, so that the rate does not drift.
fn metronome() -> impl FnMut() {
    let mut due = Instant::now();
    move || {
        due += STEP;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

/// Runs `clients` at once on a fresh server, and fails unless each gets what a fast client gets.
fn all_get_their_reply(
    name: &str,
    clients: usize,
    request: &[u8],
    exchange: impl Fn(Connection) -> io::Result<Response> + Sync,
) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let expected = Connection::sending(server.address, request).read().unwrap();
    assert_eq!(expected.status, 200);
    let is_served = || {
        exchange(Connection::open_narrow(server.address))
            .is_ok_and(|reply| reply.body == expected.body)
    };
    let started = Instant::now();
    let served = thread::scope(|scope| {
        let threads: Vec<_> = (0..clients).map(|_| scope.spawn(is_served)).collect();
        threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum::<usize>()
    });
    let (elapsed, peak) = (started.elapsed(), server.mebibytes("VmHWM:"));
    println!(
        "{name:<44} {served:>3} of {clients:>3} served in {elapsed:>5.1?}, peak {peak:.0} MiB"
    );
    assert_eq!(served, clients);
}

fn read_the_trace(clients: usize, kilobytes: usize) {
    let request = post("/v1/simulate?trace=1", shapes::longest_official().to_string()).bytes();
    all_get_their_reply(
        &format!("read the trace at {kilobytes} kB/s"),
        clients,
        &request,
        |mut client| {
            client.write(&request);
            client.read_slowly(kilobytes * 100, metronome())
        },
    );
}

fn upload(name: &str, clients: usize, request: &[u8], kilobytes: usize) {
    all_get_their_reply(
        &format!("send {name} at {kilobytes} kB/s"),
        clients,
        request,
        |mut client| {
            let mut wait = metronome();
            for portion in request.chunks(kilobytes * 100) {
                wait();
                client.write(portion);
            }
            client.read()
        },
    );
}

fn idle_past_the_descriptor_limit() {
    let script = r#"ulimit -n 1024; exec "$0" serve --workers 2"#;
    let server = ServerProcess::spawn(Command::new("sh").args(["-c", script, BINARY]));
    let _idle: Vec<_> = (0..1030).map(|_| Connection::open(server.address)).collect();
    let started = Instant::now();
    assert_eq!(get("/healthz").send_to(server.address).status, 200);
    println!("1,030 idle connections, 1,024 descriptors: /healthz takes {:.1?}", started.elapsed());
}

fn main() {
    raise_descriptor_limit();
    for (clients, kilobytes) in [(100, 250), (20, 100), (1, 25), (20, 16)] {
        read_the_trace(clients, kilobytes);
    }
    let batch = |bytes: usize| {
        let cases =
            json!({"cases": vec![json!({"input": "6 0 1 3 D", "output": 9}); 50]}).to_string();
        post("/v1/judge/batch", " ".repeat(bytes - cases.len()) + &cases)
    };
    upload("a chunked 46 kB batch", 60, &batch(46_000).chunked_bytes(), 20);
    upload("a 206 kB batch", 100, &batch(206_000).bytes(), 50);
    upload("a chunked 206 kB batch", 100, &batch(206_000).chunked_bytes(), 16);
    idle_past_the_descriptor_limit();
}
