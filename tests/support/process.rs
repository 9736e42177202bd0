//! The real binary, as a server in a process of its own.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use tempfile::NamedTempFile;

pub const BINARY: &str = env!("CARGO_BIN_EXE_snake-judge");

/// Killed when dropped.
pub struct ServerProcess {
    pub child: Child,
    pub address: SocketAddr,
    log: NamedTempFile,
}

impl ServerProcess {
    pub fn start(args: &[&str]) -> Self {
        Self::spawn(Command::new(BINARY).arg("serve").args(args))
    }

    /// Runs `command` on a free loopback port, with its log going to a file.
    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.env("SNAKE_JUDGE_LISTEN", "127.0.0.1:0").stderr(File::create(&log).unwrap());
        let child = command.spawn().unwrap();
        let mut server = Self { child, address: ([127, 0, 0, 1], 0).into(), log };
        server.address = eventually("the server logs its address", || {
            server.log().split_once("http://")?.1.split_once(['\n', '"'])?.0.parse().ok()
        });
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// A field of `/proc/PID/status`.
    pub fn mebibytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
    }

    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.child.wait().unwrap()
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn raise_descriptor_limit() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
}

/// Polls until `probe` has a value. The deadline only keeps a broken test from hanging.
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
