//! A server inside the test process, on a real socket and, if need be, a paused clock.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::extract::State;
use axum::{Router, routing};
use snake_judge::server::{self, AppState, Settings};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::oneshot;

use crate::support::SAMPLES;
use crate::support::http::{Request, Response, get, post};
use crate::support::process::eventually;

/// A request whose answer is `9`.
pub fn sample() -> Request {
    post("/v1/simulate", SAMPLES[0].0).in_text()
}

/// A puzzle of that many bytes, whose answer is `7`.
pub fn padded_puzzle(bytes: usize) -> String {
    "7 0 0".to_owned() + &" ".repeat(bytes - 5)
}

/// Stops when dropped.
pub struct Server {
    pub address: SocketAddr,
    runtime: Handle,
    stop: Option<oneshot::Sender<()>>,
    thread: JoinHandle<()>,
    _keeps_clock_paused: Option<mpsc::Sender<()>>,
}

impl Server {
    pub fn start(settings: Settings) -> Self {
        Self::on(server::runtime(&settings).unwrap(), settings, server::routes())
    }

    /// A server whose time moves only in [`Self::pass_seconds`], and whose pool has a single thread.
    pub fn paused(settings: Settings) -> Self {
        let mut builder = Builder::new_current_thread();
        let runtime =
            builder.enable_all().start_paused(true).max_blocking_threads(2).build().unwrap();
        // An idle runtime would skip to its next timer, but not while a blocking task runs.
        let blocker = occupy_a_blocking_thread(runtime.handle());
        let mut server = Self::on(runtime, settings, server::routes());
        server._keeps_clock_paused = Some(blocker);
        server
    }

    /// With two more routes, since no real one is known to panic.
    pub fn with_panics() -> Self {
        async fn in_job(State(state): State<AppState>) -> Result<(), server::ApiError> {
            state.pool.run(Duration::ZERO, |_| panic!("on purpose")).await
        }
        async fn in_handler() {
            panic!("on purpose");
        }
        let routes = server::routes()
            .route("/panic-in-job", routing::get(in_job))
            .route("/panic-in-handler", routing::get(in_handler));
        let settings = Settings { workers: 1, ..Settings::default() };
        Self::on(server::runtime(&settings).unwrap(), settings, routes)
    }

    /// A server with one worker a queue. That of the last queue is taken until the sender is dropped.
    pub fn with_last_queue_held() -> (Self, mpsc::Sender<()>) {
        let (holder, released) = mpsc::channel::<()>();
        let released = Arc::new(Mutex::new(released));
        let hold = |State(state): State<AppState>| async move {
            tokio::spawn(async move {
                state.pool.run(Duration::MAX, move |_| Ok(released.lock().unwrap().recv())).await
            });
        };
        let routes = server::routes().route("/hold", routing::get(hold));
        let settings = Settings { workers: 1, ..Settings::default() };
        let server = Self::on(server::runtime(&settings).unwrap(), settings, routes);
        server.send(get("/hold"));
        server.await_metric("pool_running", 1);
        (server, holder)
    }

    fn on(runtime: Runtime, settings: Settings, routes: Router<AppState>) -> Self {
        let listener =
            runtime.block_on(async { server::listen(([127, 0, 0, 1], 0).into()) }).unwrap();
        let (address, handle) = (listener.local_addr().unwrap(), runtime.handle().clone());
        let (stop, stopped) = oneshot::channel();
        let thread = thread::spawn(move || {
            runtime.block_on(server::run(listener, settings, routes, stopped));
            runtime.shutdown_background();
        });
        Self { address, runtime: handle, stop: Some(stop), thread, _keeps_clock_paused: None }
    }

    /// Moves a paused clock on. The server first deals with what its sockets hold.
    pub fn pass_seconds(&self, seconds: u32) {
        let (done, finished) = mpsc::channel::<()>();
        self.runtime.spawn(async move {
            for _ in 0..10 * seconds {
                let_other_tasks_run().await;
                tokio::time::advance(Duration::from_millis(100)).await;
            }
            let_other_tasks_run().await;
            drop(done);
        });
        finished.recv().unwrap_err();
    }

    /// A paused server starts no job until the result is dropped.
    pub fn hold_pool(&self) -> mpsc::Sender<()> {
        occupy_a_blocking_thread(&self.runtime)
    }

    pub fn send(&self, request: Request) -> Response {
        request.send_to(self.address)
    }

    pub fn ask_to_stop(&mut self) {
        self.stop.take().unwrap().send(()).unwrap();
    }

    pub fn has_stopped(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn metric(&self, series: &str) -> Option<u64> {
        let (page, prefix) = (self.send(get("/metrics")).body, format!("snake_judge_{series} "));
        page.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok())
    }

    pub fn await_metric(&self, series: &str, value: u64) {
        eventually(&format!("{series} is {value}"), || {
            (self.metric(series)? == value).then_some(())
        });
    }
}

fn occupy_a_blocking_thread(runtime: &Handle) -> mpsc::Sender<()> {
    let (holder, released) = mpsc::channel();
    runtime.spawn_blocking(move || released.recv());
    holder
}

async fn let_other_tasks_run() {
    for _ in 0..20 {
        tokio::task::yield_now().await;
    }
}
