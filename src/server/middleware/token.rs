//! Guards the API and the metrics with the bearer token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use subtle::ConstantTimeEq;

use crate::server::ApiError;
use crate::server::error::Refusal;

pub async fn require(
    State(token): State<Arc<str>>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let path = request.uri().path();
    if path.starts_with("/v1/") || path == "/metrics" {
        check(&token, request.headers())?;
    }
    Ok(next.run(request).await)
}

fn check(token: &str, headers: &HeaderMap) -> Result<(), ApiError> {
    let fault = match bearer_token(headers) {
        Some(offered) if offered.as_bytes().ct_eq(token.as_bytes()).into() => return Ok(()),
        Some(_) => "the token is wrong",
        None => "this server needs a token",
    };
    Err(Refusal::Unauthorized.because(format!("{fault}; send `Authorization: Bearer TOKEN`")))
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
