//! The server's settings and limits.

use std::time::Duration;

use super::CorsOrigins;
use crate::machine::cores;

pub struct Settings {
    /// Threads for each size of request.
    pub workers: usize,
    pub max_body_bytes: usize,
    pub token: Option<String>,
    pub cors_origins: CorsOrigins,
    pub memory: Memory,
    /// Requests of one size that may wait for a worker, or for memory.
    pub queue: usize,
    pub connections: usize,
    /// Connections that may have a head of over 16 kB at once.
    pub long_heads: usize,
    pub deadlines: Deadlines,
}

/// The parts of the memory budget. None can borrow from another.
#[derive(Clone, Copy)]
pub struct Memory {
    pub ordinary_body_bytes: usize,
    /// How many bodies of the largest size fit at once.
    pub largest_bodies: usize,
    pub ordinary_reply_bytes: usize,
    pub large_reply_bytes: usize,
}

#[derive(Clone, Copy)]
pub struct Deadlines {
    /// Also how long a connection may idle. It outlasts the 60 s of common proxies.
    pub head: Duration,
    /// For sending a body, and apart from that for waiting until it has memory.
    pub upload: Duration,
    pub reply: Duration,
    /// How long a client may stall or idle while others need its memory or its connection.
    pub stall: Duration,
    /// Shorter than the 10 s after which Docker kills a container.
    pub shutdown: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            workers: cores(),
            max_body_bytes: 8 << 20,
            token: None,
            cors_origins: CorsOrigins::List(Vec::new()),
            memory: Memory {
                ordinary_body_bytes: 16 << 20,
                largest_bodies: 5,
                ordinary_reply_bytes: 8 << 20,
                large_reply_bytes: 32 << 20,
            },
            queue: 2048,
            connections: 4096,
            long_heads: 128,
            deadlines: Deadlines {
                head: Duration::from_secs(75),
                upload: Duration::from_secs(30),
                reply: Duration::from_secs(30),
                stall: Duration::from_secs(1),
                shutdown: Duration::from_secs(8),
            },
        }
    }
}
