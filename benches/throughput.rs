//! Drives the release build with wrk beside two axum echo servers, in alternating rounds.

#[path = "../tests/support/mod.rs"]
mod support;

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;

use axum::body::Bytes;
use axum::routing::{MethodRouter, post};
use support::process::ServerProcess;
use support::{SAMPLES, shapes};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

const ROUNDS: usize = 21;

/// The usual way to reach a blocking pool.
async fn echo_on_the_pool(body: Bytes) -> Bytes {
    tokio::task::spawn_blocking(|| body).await.unwrap()
}

fn start_echo(runtime: &Runtime, handler: MethodRouter) -> SocketAddr {
    let router = axum::Router::new().route("/v1/simulate", handler);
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
    let bare_echo = start_echo(&runtime, post(|body: Bytes| async { body }));
    let pool_echo = start_echo(&runtime, post(echo_on_the_pool));
    let script = tempfile::NamedTempFile::new().unwrap();
    let longest = shapes::longest_official().to_string();

    for (name, body) in [("sample 1", SAMPLES[0].0), ("longest official game", &longest)] {
        let judge = ServerProcess::start(&[]);
        std::fs::write(&script, format!("wrk.method = 'POST'\nwrk.body = {body:?}\n")).unwrap();
        let servers = [judge.address, bare_echo, pool_echo];
        let rounds = [(); ROUNDS].map(|()| servers.map(|server| drive(server, script.path())));
        println!("{name}: judge {:.0}/s", median(rounds.iter().map(|round| round[0])));
        for (rival, position) in [("bare echo", 1), ("echo with spawn_blocking", 2)] {
            let rate = median(rounds.iter().map(|round| round[position]));
            let ratio = median(rounds.iter().map(|round| round[0] / round[position]));
            println!("  {rival}: {rate:.0}/s, ratio {ratio:.2}");
        }
    }
}
