//! What the longest game's trace costs, and how long sample 1 waits beside 50 clients that fetch it.

#[path = "../tests/support/mod.rs"]
mod support;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use serde_json::json;
use support::http::{Connection, Request, post, reply_times};
use support::process::ServerProcess;
use support::{SAMPLES, shapes};

const CLIENTS: usize = 50;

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

fn main() {
    let longest = shapes::longest_official().to_string();
    let trace = post("/v1/simulate?trace=1", &longest);
    wait_beside("a trace", &trace);
    let wrong = json!({"input": shapes::long_official_off_the_rim().to_string(), "output": 7});
    wait_beside("judging a wrong output", &post("/v1/judge", wrong.to_string()));
}
