//! Routes about the service itself. They don't use the pool, so they answer however busy it is.

use anyhow::Context;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::server::extract::{NoParams, Query};
use crate::server::media::JSON;
use crate::server::{ApiError, AppState, metrics};

/// It ignores a query, which monitors add to defeat caches.
pub async fn health() -> impl IntoResponse {
    let body = concat!(r#"{"status":"ok","version":""#, env!("CARGO_PKG_VERSION"), "\"}\n");
    ([(CONTENT_TYPE, JSON)], body)
}

pub async fn metrics(
    State(state): State<AppState>,
    _: Query<NoParams>,
) -> Result<impl IntoResponse, ApiError> {
    let page = metrics::render(&state).context("cannot write the metrics")?;
    Ok(([(CONTENT_TYPE, metrics::CONTENT_TYPE)], page))
}

pub async fn openapi(_: Query<NoParams>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/yaml")], include_str!("../../../openapi.yaml"))
}
