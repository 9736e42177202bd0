//! `serve` as a process: settings, logs, signals and health.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Folder, finish, send, wait_for};
use crate::server::Server;
use crate::support::http::{Connection, get, post};
use crate::support::process::{BINARY, ServerProcess, eventually};
use crate::support::{SAMPLES, shapes};

#[test]
fn sigterm_and_sigint_exit_0() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = ServerProcess::start(&[]);
        assert_eq!(server.stop(signal).code(), Some(0));
        assert!(server.log().contains("no token is required"));
        assert!(server.log().ends_with("stopped\n"));
    }
}

#[test]
fn sigterm_is_obeyed_while_nobody_reads_the_pipe_of_both_outputs() {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(BINARY);
    command.args(["serve", "--listen", "127.0.0.1:0"]);
    let mut server = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let (mut log, mut first_line) = (BufReader::new(reader), String::new());
    log.read_line(&mut first_line).unwrap();
    let address = first_line.split_once("http://").unwrap().1.trim().parse().unwrap();

    // More lines than the pipe and the log's queue hold.
    let mut client = Connection::open(address);
    (0..20_000).for_each(|_| assert_eq!(client.ask(&get("/nowhere")).status, 404));
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    assert!(eventually("it exits", || server.try_wait().unwrap()).success());
}

#[test]
fn each_request_is_one_plain_line_without_bodies_or_tokens() {
    for format in ["text", "json"] {
        let mut command = Command::new(BINARY);
        command
            .arg("serve")
            .env("SNAKE_JUDGE_TOKEN", "sesame")
            .env("SNAKE_JUDGE_LOG_FORMAT", format);
        let mut server = ServerProcess::spawn(&mut command);
        let request =
            post("/v1/simulate?key=sesame", "private").header("Authorization", "Bearer sesame");
        request.header("X-Request-Id", "job-7").send_to(server.address);
        post("/v1/simulate", "private")
            .header("Authorization", "Bearer sesame")
            .send_to(server.address);
        get("/\u{202e}").send_to(server.address);
        get("/healthz").send_to(server.address);
        server.stop(Signal::TERM);

        let log = server.log();
        let lines: Vec<_> = log.lines().collect();
        assert_eq!(lines.len(), 6, "{log}");
        assert!(lines[1].contains("a token is required"), "{log}");
        assert!(
            ["job-7", "POST", "/v1/simulate", "400"].iter().all(|part| lines[2].contains(part)),
            "{log}"
        );
        assert!(
            ["sesame", "private", "\x1b", "\u{202e}"].iter().all(|part| !log.contains(part)),
            "{log}"
        );
        assert_eq!(
            lines.iter().all(|line| serde_json::from_str::<Value>(line).is_ok()),
            format == "json"
        );
    }
}

#[test]
fn the_log_has_the_version_and_the_verdict_of_each_judged_request() {
    let mut server = ServerProcess::start(&[]);
    let (right, wrong) =
        (r#"{"input": "6 0 0", "output": 6}"#, r#"{"input": "6 0 0", "output": 5}"#);
    post("/v1/judge", right).send_to(server.address);
    post("/v1/judge/batch", format!(r#"{{"cases": [{right}, {wrong}]}}"#)).send_to(server.address);
    server.stop(Signal::TERM);

    let log = server.log();
    let lines: Vec<_> = log.lines().collect();
    assert!(lines[0].contains(env!("CARGO_PKG_VERSION")), "{log}");
    assert!(lines[2].contains(r#"status=200 verdict="accepted""#), "{log}");
    assert!(lines[3].contains(r#"status=200 verdict="wrong_answer""#), "{log}");
}

#[test]
fn a_token_in_quotes_gets_a_warning_at_the_start() {
    for (token, is_quoted) in [("\"sesame\"", true), ("'sesame'", true), ("sesame'", false)] {
        let mut command = Command::new(BINARY);
        let mut server = ServerProcess::spawn(command.arg("serve").env("SNAKE_JUDGE_TOKEN", token));
        server.stop(Signal::TERM);
        let log = server.log();
        assert_eq!(log.contains("WARN the token is in quotes"), is_quoted, "{log}");
        assert!(!log.contains("sesame"), "{log}");
    }
}

#[test]
fn the_level_warn_leaves_out_successful_requests() {
    // At this level the server does not log its address.
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folder = Folder::with(&[]);
    let mut command = folder.command(&["serve", "--listen", &address.to_string()]);
    let server = command.env("SNAKE_JUDGE_LOG_LEVEL", "WARN").spawn().unwrap();
    eventually("it listens", || TcpStream::connect(address).ok());
    assert_eq!(post("/v1/simulate", SAMPLES[0].0).send_to(address).status, 200);
    post("/v1/simulate", "").header("X-Request-Id", "job-7").send_to(address);
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();

    let log = wait_for(server).stderr;
    assert_eq!(log.lines().count(), 1, "{log}");
    assert!(["WARN", "job-7", "status=422"].iter().all(|part| log.contains(part)), "{log}");
}

#[test]
fn a_request_id_is_kept_or_made() {
    let id = |offered: &str| {
        let reply = send(get("/nowhere").header("X-Request-Id", offered));
        reply.header("x-request-id").unwrap().to_owned()
    };
    assert_eq!(id("job-7"), "job-7");
    assert_eq!(["", "job 7", "a\tb", &"a".repeat(129)].map(|unfit| id(unfit).len()), [16; 4]);
    assert_ne!(id(""), id(""));
}

#[test]
fn metrics_count_by_route_and_never_by_a_clients_text() {
    let server = Server::start(Default::default());
    server.send(post("/v1/judge", r#"{"input": "6 0 0", "output": 6}"#));
    server.send(get("/assets/a/b"));
    for series in [
        r#"requests_total{route="/v1/judge",status="200"}"#,
        r#"requests_total{route="unmatched",status="404"}"#,
        r#"request_duration_seconds_count{route="/v1/judge"}"#,
        r#"refusals_total{code="not_found"}"#,
        r#"verdicts_total{verdict="accepted"}"#,
    ] {
        assert_eq!(server.metric(series), Some(1), "{series}");
    }
}

#[test]
fn a_busy_port_or_a_bad_setting_is_one_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (name, value, said) in [
        ("SNAKE_JUDGE_LISTEN", taken.as_str(), "cannot listen on 127.0.0.1"),
        ("SNAKE_JUDGE_LISTEN", "8080", "a host and a port"),
        ("SNAKE_JUDGE_WORKERS", "0", "check SNAKE_JUDGE_WORKERS"),
        ("SNAKE_JUDGE_MAX_BODY_BYTES", "8M", "--max-body-bytes"),
        ("SNAKE_JUDGE_LOG_FORMAT", "xml", "text, json"),
        ("SNAKE_JUDGE_LOG_LEVEL", "loud", "error, warn, info"),
        ("SNAKE_JUDGE_CORS_ORIGIN", "example.org", "is not an origin"),
        ("SNAKE_JUDGE_TOKEN", "", "SNAKE_JUDGE_TOKEN is empty"),
        ("SNAKE_JUDGE_TOKEN", "sesame\n", "newline"),
    ] {
        let outcome = finish(Folder::with(&[]).command(&["serve"]).env(name, value), "");
        assert_eq!((outcome.code, outcome.stderr.lines().count()), (2, 1), "{outcome:?}");
        assert!(outcome.stderr.contains(said), "{outcome:?}");
    }
}

#[test]
fn the_token_can_come_from_a_file() {
    for content in ["sesame", "sesame\n", "\u{feff}sesame\r\n"] {
        let folder = Folder::with(&[("token", content)]);
        let server =
            ServerProcess::spawn(folder.command(&["serve"]).env("SNAKE_JUDGE_TOKEN_FILE", "token"));
        let with_token = get("/metrics").header("Authorization", "Bearer sesame");
        let statuses = [get("/metrics"), with_token].map(|ask| ask.send_to(server.address).status);
        assert_eq!(statuses, [401, 200], "{content:?}");
    }
}

#[test]
fn a_bad_token_file_keeps_the_server_from_starting() {
    let folder = Folder::with(&[("token", "sesame"), ("empty", "\n"), ("two", "sesame\nopen\n")]);
    for (file, token, said) in [
        ("gone", None, "SNAKE_JUDGE_TOKEN_FILE: gone: cannot read it"),
        ("", None, "cannot read it"),
        ("empty", None, "SNAKE_JUDGE_TOKEN_FILE: empty is empty"),
        ("two", None, "newline"),
        ("token", Some("sesame"), "both set"),
    ] {
        let mut command = folder.command(&["serve", "--listen", "127.0.0.1:0"]);
        command.env("SNAKE_JUDGE_TOKEN_FILE", file);
        command.envs(token.map(|token| ("SNAKE_JUDGE_TOKEN", token)));
        let outcome = finish(&mut command, "");
        assert!(outcome.code == 2 && outcome.stderr.contains(said), "{outcome:?}");
        assert!(!outcome.stderr.contains("sesame"), "{outcome:?}");
    }
}

#[test]
fn healthcheck_follows_the_server() {
    let mut server = ServerProcess::start(&[]);
    let line = format!("healthcheck --listen 0.0.0.0:{}", server.address.port());
    assert_eq!(Folder::with(&[]).run(&line, "").code, 0);
    server.stop(Signal::TERM);
    assert_eq!(Folder::with(&[]).run(&line, "").code, 1);
}

#[test]
fn idle_connections_make_room_when_descriptors_run_out() {
    let script = r#"ulimit -n 32; exec "$0" serve"#;
    let server = ServerProcess::spawn(Command::new("sh").args(["-c", script, BINARY]));
    let _crowd: Vec<_> = (0..32).map(|_| Connection::open(server.address)).collect();
    let mut client = Connection::open(server.address);
    // Well before the 75 s after which they would be closed anyway.
    client.0.get_ref().set_read_timeout(Some(Duration::from_secs(40))).unwrap();
    assert_eq!(client.ask(&post("/v1/simulate", SAMPLES[0].0).in_text()).body, "9\n");
    eventually("it is logged", || server.log().contains("could not accept").then_some(()));
}

#[test]
fn a_cut_reply_a_long_head_and_a_malformed_request_are_logged_and_counted() {
    let server = ServerProcess::start(&[]);
    let trace = post("/v1/simulate?trace=1", shapes::longest_official().to_string());
    let trace = trace.header("X-Request-Id", "job-7").bytes();
    let long_head = get("/").header("Cookie", &"a".repeat(70_000)).bytes();
    for (request, status, logged, series) in [
        (
            &trace[..],
            200,
            r#""job-7"}: the reply was cut"#,
            r#"cut_replies_total{cause="client_left"}"#,
        ),
        (&long_head, 431, "status=431", r#"requests_total{route="unmatched",status="431"}"#),
        (b"sesame\r\n\r\n", 400, "status=400", r#"refusals_total{code="malformed_request"}"#),
    ] {
        let mut client = Connection::open_narrow(server.address);
        client.write(request);
        assert_eq!(client.read_head().unwrap().status, status);
        drop(client);
        eventually(logged, || server.log().contains(logged).then_some(()));
        let metrics = get("/metrics").send_to(server.address).body;
        assert!(metrics.contains(&format!("{series} 1\n")), "{metrics}");
    }
    assert!(!server.log().contains("sesame"));
}

#[test]
fn cors_is_off_by_default_and_works_with_a_token() {
    const ALLOW: &str = "access-control-allow-origin";
    let from = |origin| get("/v1/tests?count=1").header("Origin", origin);
    assert_eq!(send(from("https://a.example")).header(ALLOW), None);

    let mut command = Command::new(BINARY);
    command.arg("serve").env("SNAKE_JUDGE_TOKEN", "sesame");
    let server = ServerProcess::spawn(
        command.env("SNAKE_JUDGE_CORS_ORIGIN", "https://a.example, https://b.example"),
    );
    let mut preflight = from("https://b.example").header("Access-Control-Request-Method", "GET");
    preflight.method = "OPTIONS";
    let reply = preflight.send_to(server.address);
    assert_eq!((reply.status, reply.header(ALLOW)), (200, Some("https://b.example")));
    assert!(reply.header("access-control-allow-headers").unwrap().contains("authorization"));

    let refused = from("https://a.example").send_to(server.address);
    assert_eq!((refused.status, refused.header(ALLOW)), (401, Some("https://a.example")));
    assert_eq!(from("https://c.example").send_to(server.address).header(ALLOW), None);

    let open = ServerProcess::start(&["--cors-origin", "*"]);
    assert_eq!(from("https://c.example").send_to(open.address).header(ALLOW), Some("*"));
}

#[test]
fn the_page_and_the_health_check_ignore_a_query() {
    assert_eq!(
        ["/?utm_source=x", "/healthz?t=1&t=2"].map(|target| send(get(target)).status),
        [200; 2]
    );
}

#[test]
fn a_client_that_left_is_logged_under_its_request_id() {
    let server = ServerProcess::start(&["--workers", "1"]);
    // So many large suites are queued that the last can't be answered before its client leaves.
    let request = get("/v1/tests?count=1000").header("X-Request-Id", "job-7").bytes();
    let clients = [(); 50].map(|()| Connection::sending(server.address, &request));
    let is_queued = || !get("/metrics").send_to(server.address).body.contains("pool_waiting 0");
    eventually("they are queued", || is_queued().then_some(()));
    drop(clients);
    let line = eventually("one is logged", || {
        server.log().lines().find(|line| line.contains("status=499")).map(str::to_owned)
    });
    assert!(
        line.contains(r#"request{request_id="job-7" method="GET" path="/v1/tests"}:"#),
        "{line}"
    );
}
