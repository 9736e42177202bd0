//! Counts requests, refusals and verdicts.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Span;

use super::log::log_outcome;
use crate::server::AppState;
use crate::server::error::{CLIENT_LEFT_STATUS, Problem};
use crate::server::metrics::{NO_ROUTE, Verdicts};

pub async fn record(State(state): State<AppState>, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut guard =
        CountOnDrop { state, route, span: Span::current(), started: Instant::now(), status: None };
    let response = next.run(request).await;

    guard.status = Some(response.status().as_u16());
    if let Some(problem) = response.extensions().get::<Problem>() {
        guard.state.metrics.count_refusal(&problem.code);
    }
    if let Some(Verdicts(verdicts)) = response.extensions().get() {
        verdicts.iter().for_each(|&verdict| guard.state.metrics.count_verdict(verdict));
    }
    response
}

/// When a client leaves, its request's future is dropped and there is no response to count.
struct CountOnDrop {
    state: AppState,
    route: Option<MatchedPath>,
    /// A future is dropped outside its span.
    span: Span,
    started: Instant,
    status: Option<u16>,
}

impl Drop for CountOnDrop {
    fn drop(&mut self) {
        let route = self.route.as_ref().map_or(NO_ROUTE, MatchedPath::as_str);
        let latency = self.started.elapsed();
        self.state.metrics.count_request(route, self.status.unwrap_or(CLIENT_LEFT_STATUS), latency);
        if self.status.is_none() {
            self.span.in_scope(|| log_outcome(CLIENT_LEFT_STATUS, None, latency));
        }
    }
}
