//! The server's settings and limits.

use super::CorsOrigins;
use crate::machine::cores;

pub struct Settings {
    /// Threads for each of the pool's queues.
    pub workers: usize,
    pub max_body_bytes: usize,
    pub token: Option<String>,
    pub cors_origins: CorsOrigins,
    /// The memory for small, medium and large replies.
    pub reply_bytes: [usize; 3],
    /// Requests that may wait in one queue, for a worker or for memory.
    pub queue: usize,
    pub connections: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            workers: cores(),
            max_body_bytes: 8 << 20,
            token: None,
            cors_origins: CorsOrigins::List(Vec::new()),
            reply_bytes: [8 << 20, 8 << 20, 32 << 20],
            queue: 2048,
            connections: 4096,
        }
    }
}
