//! The HTTP service. Every request takes the same way in:
//!
//! [`connection`] → [`layers`] → [`dispatch`] → [`pool`] → a function in [`routes`].

mod accept_header;
mod budget;
mod call;
mod connection;
mod dispatch;
mod layers;
mod metrics;
mod multipart;
mod page;
mod pool;
mod problem;
mod query;
mod reply_deadline;
mod routes;
mod upload;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use budget::Budget;
use metrics::Metrics;
use pool::Pool;

pub use call::{Call, Reply};
pub use connection::listen;
pub use routes::{Handler, ROUTES, Route};

pub struct Settings {
    pub workers: usize,
    pub max_body_bytes: usize,
    pub token: Option<String>,
    /// For bodies and replies together, unless eight largest bodies are more.
    pub memory_bytes: usize,
    /// Jobs that may wait for a worker.
    pub queue: usize,
    pub connections: usize,
    pub deadlines: Deadlines,
}

#[derive(Clone, Copy)]
pub struct Deadlines {
    /// Also how long a connection may idle. It outlasts the 60 s of common proxies.
    pub head: Duration,
    pub upload: Duration,
    pub reply: Duration,
    /// Shorter than the 10 s after which Docker kills a container.
    pub shutdown: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            workers: cores(),
            max_body_bytes: 8 << 20,
            token: None,
            memory_bytes: 64 << 20,
            queue: 2048,
            connections: 4096,
            deadlines: Deadlines {
                head: Duration::from_secs(75),
                upload: Duration::from_secs(30),
                reply: Duration::from_secs(30),
                shutdown: Duration::from_secs(8),
            },
        }
    }
}

/// What all requests share.
pub struct Service {
    settings: Settings,
    budget: Arc<Budget>,
    pool: Arc<Pool>,
    metrics: Metrics,
}

/// The runtime that [`run`] needs. Sockets get half the cores: more only compete with the pool.
pub fn runtime(settings: &Settings) -> io::Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores().div_ceil(2))
        .max_blocking_threads(settings.workers)
        .enable_all()
        .build()
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Serves `routes` until `stop` resolves, then lets the requests in game finish.
pub async fn run(
    listener: TcpListener,
    settings: Settings,
    routes: impl IntoIterator<Item = &'static Route>,
    stop: impl Future,
) {
    let service = Arc::new(Service {
        budget: Budget::new(settings.memory_bytes.max(settings.max_body_bytes.saturating_mul(8))),
        pool: Pool::new(settings.workers, settings.queue),
        metrics: Metrics::new(),
        settings,
    });
    let router = dispatch::router(routes, &service);
    connection::accept_until(stop, listener, &service, &router).await;
}
