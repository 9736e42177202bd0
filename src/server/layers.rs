//! What happens around every route: request id, log line, metrics, token and panic recovery.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderName, HeaderValue};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use subtle::ConstantTimeEq;
use tower::{ServiceBuilder, ServiceExt};
use tower_http::catch_panic::{CatchPanic, ResponseForPanic};
use tower_http::request_id::PropagateRequestIdLayer;
use tower_http::trace::TraceLayer;
use tracing::Span;

use super::{ROUTES, Route, Service, accept_header, problem};
use crate::diagnostic::{Code, Diagnostic};
use crate::quote::excerpt;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID: usize = 128;
/// The status that nginx records for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;

/// The layers are stacked here and not with `Router::layer`, which boxes and clones each of them
/// for every request.
pub fn handle(
    service: &Service,
    router: &Router,
    request: Request,
) -> impl Future<Output = Response> + Send {
    let log = TraceLayer::new_for_http()
        .make_span_with(request_span)
        .on_request(())
        .on_response(|response: &Response, latency, _: &Span| {
            let code = response.extensions().get::<Diagnostic>().map(|refusal| refusal.code);
            log_request(response.status().as_u16(), code, latency);
        })
        .on_body_chunk(())
        .on_eos(())
        .on_failure(());
    let stack = ServiceBuilder::new()
        .layer(PropagateRequestIdLayer::new(REQUEST_ID))
        .layer(log)
        .service_fn(|request| guard_and_count(service, router, request).never_error());
    stack.oneshot(ensure_request_id(request)).map(|Ok(response)| response.map(Body::new))
}

/// Keeps the caller's id if it is fit for a log, and otherwise makes one.
fn ensure_request_id(mut request: Request) -> Request {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(0).into());

    let is_fit = |id: &HeaderValue| {
        (1..=MAX_REQUEST_ID).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic)
    };
    if !request.headers().get(REQUEST_ID).is_some_and(is_fit)
        && let Ok(id) = HeaderValue::try_from(format!("{:016x}", NEXT.fetch_add(1, Relaxed)))
    {
        request.headers_mut().insert(REQUEST_ID, id);
    }
    request
}

/// The query stays out of the log, since a careless client may put a token there.
fn request_span(request: &Request) -> Span {
    tracing::info_span!(
        "request",
        request_id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()),
        method = &*excerpt(request.method().as_str()),
        path = &*excerpt(request.uri().path()),
    )
}

fn log_request(status: u16, code: Option<Code>, latency: Duration) {
    tracing::info!(
        status,
        code = code.map(|code| code.to_string()),
        micros = latency.as_micros() as u64
    );
}

async fn guard_and_count(service: &Service, router: &Router, request: Request) -> Response {
    let route = ROUTES.iter().find(|route| route.matches(request.uri().path()));
    let mut tally = Tally { service, route, started: Instant::now(), status: CLIENT_LEFT };
    let prefers_text = accept_header::prefers_text(request.headers());

    let mut response = match check_token(service.settings.token.as_deref(), &request) {
        Ok(()) => {
            CatchPanic::custom(router.clone(), Apology).oneshot(request).await.into_response()
        }
        Err(refusal) => refusal.into_response(),
    };

    tally.status = response.status().as_u16();
    if let Some(refusal) = response.extensions().get::<Diagnostic>() {
        service.metrics.count_refusal(refusal.code);
    }
    if prefers_text {
        problem::rewrite_as_text(&mut response);
    }
    response
}

#[derive(Clone)]
struct Apology;

impl ResponseForPanic for Apology {
    type ResponseBody = Body;

    fn response_for_panic(&mut self, _: Box<dyn Any + Send>) -> Response {
        problem::internal().into_response()
    }
}

/// Counts a request when dropped, so that one whose client left is counted too.
struct Tally<'a> {
    service: &'a Service,
    route: Option<&'static Route>,
    started: Instant,
    status: u16,
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        let (route, latency) =
            (self.route.map_or("unmatched", |route| route.path), self.started.elapsed());
        self.service.metrics.count_request(route, self.status, latency);
        if self.status == CLIENT_LEFT {
            log_request(CLIENT_LEFT, None, latency);
        }
    }
}

fn check_token(token: Option<&str>, request: &Request) -> Result<(), Diagnostic> {
    let path = request.uri().path();
    let Some(token) = token.filter(|_| path.starts_with("/v1/") || path == "/metrics") else {
        return Ok(());
    };
    let offered = (request.headers().get(AUTHORIZATION))
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let found = match offered {
        Some((_, offered)) if offered.trim().as_bytes().ct_eq(token.as_bytes()).into() => {
            return Ok(());
        }
        Some(_) => "the token is wrong",
        None => "this server needs a token",
    };
    Err(Code::Unauthorized.because(format!("{found}; send `Authorization: Bearer TOKEN`")))
}
