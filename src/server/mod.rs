//! The HTTP service: an axum [`router`] whose [`handlers`] do their work on the [`pool`].

mod budget;
mod connection;
mod error;
mod extract;
mod handlers;
mod media;
mod metrics;
mod middleware;
mod pace;
mod pool;
mod reply;
mod request_id;
mod request_log;
mod router;
mod settings;
mod state;
mod swagger_ui;

use std::io;

use axum::Router;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::machine::cores;

pub use connection::listen;
pub use error::ApiError;
pub use middleware::cors::CorsOrigins;
pub use router::{route_list, routes};
pub use settings::Settings;
pub use state::AppState;

/// The runtime that [`run`] needs. Half the cores serve sockets, which leaves the rest for the pool.
pub fn runtime(settings: &Settings) -> io::Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores().div_ceil(2))
        .max_blocking_threads(pool::max_threads(settings.workers))
        .enable_all()
        .build()
}

/// Serves `routes` until `stop` resolves, then lets the requests in flight finish.
pub async fn run(
    listener: TcpListener,
    settings: Settings,
    routes: Router<AppState>,
    stop: impl Future,
) {
    let state = AppState::new(settings);
    let app = router::with_middleware(routes, &state);
    let cut_off = tokio::select! {
        cut_off = connection::accept_until(stop, listener, &state, &app) => cut_off,
        () = state.request_log.keep_writing() => 0,
    };
    state.request_log.flush();
    match cut_off {
        0 => tracing::info!("stopped"),
        _ => tracing::warn!(cut_off, "stopped at the deadline"),
    }
}
