//! Whether a grader's calls succeed on two workers while others stall, and the memory that it takes.

#[path = "../tests/support/mod.rs"]
mod support;

use std::io::Write;
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use support::batches::costly_batches;
use support::http::{Connection, post, upload_head};
use support::process::{ServerProcess, raise_descriptor_limit};
use support::recipe::grade_right_program;

const LARGEST_BODY: usize = 8 << 20;
const GRADING_TIME: Duration = Duration::from_secs(4);

/// Grades again and again, and prints the slowest time and the server's peak.
fn grade_and_report(name: &str, clients: usize, server: &ServerProcess) {
    let (started, mut slowest) = (Instant::now(), Duration::ZERO);
    while started.elapsed() < GRADING_TIME {
        let asked = Instant::now();
        grade_right_program(server.address);
        slowest = slowest.max(asked.elapsed());
        thread::sleep(Duration::from_millis(50));
    }
    let peak = server.mebibytes("VmHWM:");
    println!("{clients:>6} {name:<44} slowest grade {slowest:>7.0?}, peak {peak:>3.0} MiB");
}

/// Each client writes with `send` and never reads. A write fails when the server gives up on it.
fn under_senders(
    name: &str,
    clients: usize,
    send: impl Fn(&TcpStream) -> std::io::Result<()> + Sync,
) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let streams: Vec<_> =
        (0..clients).map(|_| TcpStream::connect(server.address).unwrap()).collect();
    thread::scope(|scope| {
        for stream in &streams {
            scope.spawn(|| send(stream));
        }
        grade_and_report(name, clients, &server);
        streams.iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    });
}

fn under_idle_connections(clients: usize) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let request = post("/v1/simulate", "6 0 0".to_owned() + &" ".repeat(200_000));
    let open = |_| {
        let mut client = Connection::open(server.address);
        assert_eq!(client.ask(&request).status, 200);
        client
    };
    let _idle: Vec<_> = (0..clients).map(open).collect();
    grade_and_report("idle connections, each after a 200 kB POST", clients, &server);
}

fn under_large_batches(clients: usize) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let (batch, is_done) = (costly_batches()[0].request(), AtomicBool::new(false));
    thread::scope(|scope| {
        for _ in 0..clients {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    assert!(matches!(batch.send_to(server.address).status, 200 | 503));
                }
            });
        }
        grade_and_report("clients with 1.4 MB batches", clients, &server);
        let largest = scope.spawn(|| time_largest_body(server.address));
        let waited = largest.join();
        is_done.store(true, Relaxed);
        println!("{:>6} an 8 MiB body is answered after {:.1?}", "", waited.unwrap());
    });
}

fn under_a_queue_of_stalled_uploads(clients: usize) {
    let server = ServerProcess::start(&["--workers", "2"]);
    let start = upload_head(7_600_000) + &" ".repeat(40_000);
    let _stalled: Vec<_> =
        (0..clients).map(|_| Connection::sending(server.address, &start)).collect();
    thread::sleep(Duration::from_millis(100));
    let (request, asked) =
        (post("/v1/simulate", format!("6 0 0{}", " ".repeat(660_000))), Instant::now());
    assert_eq!(request.send_to(server.address).status, 200);
    println!(
        "{clients:>6} uploads stalled after 40 kB: a 660 kB body takes {:.1?}",
        asked.elapsed()
    );
}

/// It is sent again after each 503.
fn time_largest_body(address: SocketAddr) -> Duration {
    let (body, started) = ("6 0 0".to_owned() + &" ".repeat(LARGEST_BODY - 5), Instant::now());
    let request = post("/v1/simulate", body);
    let status =
        std::iter::repeat_with(|| request.send_to(address).status).find(|&status| status != 503);
    assert_eq!(status, Some(200));
    started.elapsed()
}

fn main() {
    raise_descriptor_limit();
    let upload = |sent: usize| (upload_head(LARGEST_BODY) + &" ".repeat(sent)).into_bytes();
    let (begun, nearly_done) = (upload(70_000), upload(LARGEST_BODY - 100));
    let wrong = json!({"cases": vec![json!({"input": "6 0 1 3 D", "output": "8"}); 1000]});
    let unread = post("/v1/judge/batch", format!("{:46000}", wrong.to_string())).bytes();

    for times in [1, 3] {
        under_senders("uploads of 8 MiB, stalled after 70 kB", 6 * times, |mut stream| {
            stream.write_all(&begun)
        });
        under_senders("uploads of 8 MiB at 640 kB/s", 6 * times, |mut stream| {
            nearly_done.chunks(64_000).try_for_each(|chunk| {
                thread::sleep(Duration::from_millis(100));
                stream.write_all(chunk)
            })
        });
        under_senders("uploads of 8 MiB, stalled near their end", 8 * times, |mut stream| {
            stream.write_all(&nearly_done)
        });
        under_senders("unread replies to 46 kB batches", 44 * times, |mut stream| {
            stream.write_all(&unread)
        });
        under_large_batches(64 * times);
        under_idle_connections(3_500 * times);
    }
    under_a_queue_of_stalled_uploads(50);
    let long_head = format!("GET / HTTP/1.1\r\nCookie: {}", "a".repeat(65_000));
    under_senders("heads of 64 KiB that never end", 4_000, |mut stream| {
        stream.write_all(long_head.as_bytes())
    });
}
