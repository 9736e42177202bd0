//! Peak memory of the release build, with two workers, under 200 demanding clients. Linux only.

#[path = "../tests/support/mod.rs"]
mod support;

use std::net::SocketAddr;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use support::http::{Connection, Request, get, multipart, post};
use support::process::ServerProcess;
use support::shapes::{self, HUGE};
use support::{SAMPLES, plain};

const CLIENTS: usize = 200;
const LARGEST_BODY: usize = 8 << 20;
const DURATION: Duration = Duration::from_secs(6);

struct Kind {
    name: &'static str,
    bytes: Vec<u8>,
    /// Part of the right reply. A client with none never reads past the head.
    expected: Option<String>,
}

fn kinds() -> Vec<Kind> {
    let kind = |name, request: Request, expected: Option<&str>| Kind {
        name,
        bytes: request.bytes(),
        expected: expected.map(str::to_owned),
    };
    let pad = |text: String| text.clone() + &" ".repeat(LARGEST_BODY - text.len());
    let laps = shapes::laps(100_000);
    let laps_json = json!({"size": laps.size, "apples": laps.apples, "turns": laps.turns});
    let laps_end = format!(r#""end_second":{}"#, 100_000 * (HUGE - 1) + HUGE);
    let stairs = shapes::staircase(100_000).to_string();
    let repeats = format!("9\n100000\n{}0\n", "1 2\n".repeat(100_000));
    let long = shapes::long_official_off_the_rim().to_string();
    let wrong =
        json!({"cases": vec![json!({"input": long, "output": plain::solve(&long) + 1}); 1000]});
    let notes = format!("{}\n", "\x1b".repeat(11)).repeat(20) + "6 0 0\n";
    let junk = [("name=input", &b"6 0 0"[..]), ("name=output", &vec![0xff; LARGEST_BODY - 200])];
    let longest = shapes::longest_official().to_string();
    vec![
        kind(
            "8 MiB JSON puzzle",
            post("/v1/simulate", pad(laps_json.to_string())),
            Some(&laps_end),
        ),
        kind(
            "four largest puzzles",
            post("/v1/simulate/batch", pad(stairs.repeat(4))),
            Some(r#""length":100001"#),
        ),
        kind(
            "two million apples",
            post("/v1/simulate/batch", repeats.repeat(20)),
            Some(r#""name":"20""#),
        ),
        kind(
            "20,000 warnings",
            post("/v1/simulate/batch", notes.repeat(1000)),
            Some(r#""name":"1000""#),
        ),
        kind("8 MiB invalid output", multipart("/v1/judge", &junk), Some("not_a_number")),
        kind(
            "wrong batch of long games",
            post("/v1/judge/batch", wrong.to_string()),
            Some(r#""explains":1000"#),
        ),
        kind("suite of 1,000", get("/v1/tests?count=1000"), Some(r#""name":"1000-"#)),
        kind("official trace, unread", post("/v1/simulate?trace=1", longest), None),
        kind("largest trace, unread", post("/v1/simulate?trace=1", laps.to_string()), None),
    ]
}

/// Sends until the time is up, and returns how often it was answered and refused.
fn client(address: SocketAddr, kind: &Kind, started: Instant) -> (usize, usize) {
    let mut refused = 0;
    let mut answered = 0;
    while started.elapsed() < DURATION {
        let mut connection = Connection::sending(address, &kind.bytes);
        let reply =
            if kind.expected.is_some() { connection.read() } else { connection.read_head() }
                .unwrap();
        if reply.status == 503 {
            refused += 1;
            thread::sleep(Duration::from_secs(1));
            continue;
        }
        assert_eq!(reply.status, 200, "{}: {}", kind.name, reply.body);
        answered += 1;
        match &kind.expected {
            Some(expected) => assert!(reply.body.contains(expected), "{}", kind.name),
            None => thread::sleep(DURATION.saturating_sub(started.elapsed())),
        }
    }
    (answered, refused)
}

/// Sets the clients on a fresh server, sharing `kinds` out among them.
fn storm(name: &str, kinds: &[Kind]) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let ask_sample = || {
        assert_eq!(post("/v1/simulate", SAMPLES[0].0).in_text().send_to(server.address).body, "9\n")
    };
    ask_sample();
    let idle = server.mebibytes("VmRSS:");

    let (start, mut slowest) = (Barrier::new(CLIENTS), Duration::ZERO);
    let outcomes: Vec<_> = thread::scope(|scope| {
        let spawn = |kind| {
            let (start, address) = (&start, server.address);
            scope.spawn(move || {
                start.wait();
                client(address, kind, Instant::now())
            })
        };
        let clients: Vec<_> = kinds.iter().cycle().take(CLIENTS).map(spawn).collect();
        while !clients.iter().all(|client| client.is_finished()) {
            let asked = Instant::now();
            assert_eq!(get("/healthz").send_to(server.address).status, 200);
            slowest = slowest.max(asked.elapsed());
            thread::sleep(Duration::from_millis(50));
        }
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });

    thread::sleep(Duration::from_secs(1));
    ask_sample();
    let (peak, after) = (server.mebibytes("VmHWM:"), server.mebibytes("VmRSS:"));
    println!(
        "{name}: idle {idle:.1} MiB, peak {peak:.0} MiB, after {after:.1} MiB; slowest /healthz {slowest:.0?}"
    );
    for (index, kind) in kinds.iter().enumerate() {
        let own = outcomes.iter().skip(index).step_by(kinds.len());
        let (answered, refused) = own.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        println!("  {:<24} {answered:>5} answered, {refused:>5} busy", kind.name);
    }
}

fn main() {
    let kinds = kinds();
    kinds.chunks(1).for_each(|kind| storm(kind[0].name, kind));
    storm("all kinds together", &kinds);
}
