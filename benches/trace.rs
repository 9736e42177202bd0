//! What the longest game's trace costs, and how long sample 1 waits beside 50 clients that fetch it.
//!
//! With `OTHER_BINARY` set, it also compares the CPU time of a trace with that build's.

#[path = "../tests/support/mod.rs"]
mod support;

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use serde_json::json;
use support::http::{Connection, Request, post, reply_times};
use support::process::ServerProcess;
use support::{SAMPLES, shapes};

const CLIENTS: usize = 50;
const ROUNDS: usize = 11;
const TRACES_A_ROUND: u32 = 200;

fn wait_beside(name: &str, costly: &Request) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let alone = reply_times(server.address, costly, 201)[100];
    let is_done = AtomicBool::new(false);
    let beside = thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| {
                let mut client = Connection::open(server.address);
                while !is_done.load(Relaxed) {
                    assert_eq!(client.ask(costly).status, 200);
                }
            });
        }
        let times = reply_times(server.address, &post("/v1/simulate", SAMPLES[0].0), 501);
        is_done.store(true, Relaxed);
        times[250]
    });
    let ratio = beside.as_secs_f64() / alone.as_secs_f64();
    println!(
        "sample 1 beside {CLIENTS} clients / {name} alone: {beside:.2?} / {alone:.2?} = {ratio:.2}"
    );
}

fn compare_cpu_time(other_binary: &str, format: &str, trace: &Request) {
    let ours = ServerProcess::start(&["--workers", "2"]);
    let theirs = ServerProcess::spawn(Command::new(other_binary).args(["serve", "--workers", "2"]));
    assert!(trace.send_to(ours.address).body == trace.send_to(theirs.address).body);
    let cost = |server: &ServerProcess| {
        let (mut client, before) = (Connection::open(server.address), server.cpu_time());
        (0..TRACES_A_ROUND).for_each(|_| assert_eq!(client.ask(trace).status, 200));
        (server.cpu_time() - before) / TRACES_A_ROUND
    };
    let mut rounds = [(); ROUNDS].map(|()| (cost(&ours), cost(&theirs)));
    rounds.sort_by(|a, b| a.0.div_duration_f64(a.1).total_cmp(&b.0.div_duration_f64(b.1)));
    let (ours, theirs) = rounds[ROUNDS / 2];
    let ratio = ours.div_duration_f64(theirs);
    println!(
        "CPU time of a trace in {format}, this build / the other: {ours:.2?} / {theirs:.2?} = {ratio:.2}"
    );
}

fn main() {
    let longest = shapes::longest_official().to_string();
    let trace = post("/v1/simulate?trace=1", &longest);
    wait_beside("a trace", &trace);
    let wrong = json!({"input": shapes::long_official_off_the_rim().to_string(), "output": 7});
    wait_beside("judging a wrong output", &post("/v1/judge", wrong.to_string()));
    if let Ok(other_binary) = std::env::var("OTHER_BINARY") {
        compare_cpu_time(&other_binary, "JSON", &trace);
        compare_cpu_time(&other_binary, "text", &trace.in_text());
    }
}
