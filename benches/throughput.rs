//! Drives the release build with wrk beside a bare axum echo server, in alternating rounds.

#[path = "../tests/support/mod.rs"]
mod support;

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;

use axum::body::Bytes;
use axum::routing::post;
use support::process::ServerProcess;
use support::{SAMPLES, shapes};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

const ROUNDS: usize = 21;

fn start_echo(runtime: &Runtime) -> SocketAddr {
    let router = axum::Router::new().route("/v1/simulate", post(|body: Bytes| async { body }));
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(async { axum::serve(listener, router).await });
    address
}

/// Requests a second. It panics on any refusal or socket error.
fn drive(address: SocketAddr, script: &Path) -> f64 {
    let output = Command::new("wrk")
        .args(["--threads", "1", "--connections", "64", "--duration", "1s", "--script"])
        .arg(script)
        .arg(format!("http://{address}/v1/simulate"))
        .output()
        .expect("this benchmark needs wrk");
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(!report.contains("Non-2xx") && !report.contains("Socket errors"), "{report}");
    let rate = report.lines().find_map(|line| line.strip_prefix("Requests/sec:"));
    rate.unwrap().trim().parse().unwrap()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let runtime = Runtime::new().unwrap();
    let echo = start_echo(&runtime);
    let script = tempfile::NamedTempFile::new().unwrap();
    let longest = shapes::longest_official().to_string();

    for (name, body) in [("sample 1", SAMPLES[0].0), ("longest official game", &longest)] {
        let judge = ServerProcess::start(&[]);
        std::fs::write(&script, format!("wrk.method = 'POST'\nwrk.body = {body:?}\n")).unwrap();
        let rounds = [(); ROUNDS]
            .map(|()| (drive(judge.address, script.path()), drive(echo, script.path())));
        let ratios = rounds.map(|(judge, echo)| judge / echo);
        println!(
            "{name}: judge {:.0}/s, echo {:.0}/s, ratio {:.2}",
            median(rounds.iter().map(|round| round.0)),
            median(rounds.iter().map(|round| round.1)),
            median(ratios.into_iter()),
        );
        println!("  each round: {ratios:.2?}");
    }
}
