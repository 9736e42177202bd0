//! Logs and counts what goes wrong before a request reaches the router, or after its reply has left it.

use std::time::Duration;

use axum::http::HeaderValue;

use crate::server::AppState;
use crate::server::metrics::NO_ROUTE;

/// Why a reply was not sent whole.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cut {
    Stalled,
    ClientLeft,
    /// A piece of it could not be made.
    Internal,
}

pub fn record_cut_reply(state: &AppState, request_id: Option<&HeaderValue>, cut: Cut) {
    let (request_id, cause): (_, &str) = (request_id.and_then(|id| id.to_str().ok()), cut.into());
    let _span = tracing::warn_span!("request", request_id).entered();
    tracing::warn!(cause, "the reply was cut");
    state.metrics.count_cut_reply(cause);
}

/// hyper has refused the request itself. Its error holds none of the client's text.
pub fn record_bad_head(state: &AppState, error: &hyper::Error) {
    let (status, code) = if error.is_parse_too_large() {
        (431, "head_too_large")
    } else {
        (400, "malformed_request")
    };
    tracing::warn!(status, code, cause = error.to_string());
    state.metrics.count_request(NO_ROUTE, status, Duration::ZERO);
    state.metrics.count_refusal(code);
}
