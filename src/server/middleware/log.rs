//! One log line for each request, in a span that has its id.

use std::time::Duration;

use axum::extract::Request;
use axum::response::Response;
use tower_http::trace::{HttpMakeClassifier, TraceLayer};
use tracing::Span;

use super::request_id::REQUEST_ID;
use crate::quote::excerpt;
use crate::server::error::Problem;

/// An extension of a response that is not worth a line.
#[derive(Clone)]
pub struct Unlogged;

type MakeSpan = fn(&Request) -> Span;
type OnResponse = fn(&Response, Duration, &Span);

pub fn layer() -> TraceLayer<HttpMakeClassifier, MakeSpan, (), OnResponse, (), (), ()> {
    TraceLayer::new_for_http()
        .make_span_with(make_span as MakeSpan)
        .on_request(())
        .on_response(on_response as OnResponse)
        .on_body_chunk(())
        .on_eos(())
        .on_failure(())
}

/// The query stays out of the log, since a careless client may put a token there.
fn make_span(request: &Request) -> Span {
    tracing::info_span!(
        "request",
        request_id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()),
        method = &*excerpt(request.method().as_str()),
        path = &*excerpt(request.uri().path()),
    )
}

fn on_response(response: &Response, latency: Duration, _: &Span) {
    if response.extensions().get::<Unlogged>().is_some() {
        return;
    }
    let code = response.extensions().get::<Problem>().map(|problem| problem.code.as_str());
    log_outcome(response.status().as_u16(), code, latency);
}

pub fn log_outcome(status: u16, code: Option<&str>, latency: Duration) {
    tracing::info!(status, code, micros = latency.as_micros() as u64);
}
