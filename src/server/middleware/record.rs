//! Gives each request an id, and logs and counts it when it ends.

use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request};
use axum::response::Response;
use futures_util::future::BoxFuture;
use tower::Service;

use crate::quote::excerpt;
use crate::server::AppState;
use crate::server::error::CLIENT_LEFT_STATUS;
use crate::server::metrics::{NO_ROUTE, Verdicts};
use crate::server::request_id::{self, REQUEST_ID};
use crate::server::request_log::Line;

/// A plain `Service`, since `from_fn` would clone the layers below it for every request.
#[derive(Clone)]
pub struct Record<S> {
    pub state: AppState,
    pub inner: S,
}

impl<S: Service<Request, Response = Response, Future: Send + 'static>> Service<Request>
    for Record<S>
{
    type Response = Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let mut pending = Pending::new(self.state.clone(), &request);
        let response = self.inner.call(request);
        Box::pin(async move {
            let mut response = response.await?;
            pending.note(&mut response);
            Ok(response)
        })
    }
}

/// A request that is being served. It is recorded when this is dropped, because a client that leaves
/// drops its request's future.
struct Pending {
    state: AppState,
    route: Option<MatchedPath>,
    started: Instant,
    /// Until there is a reply, it says that the client has left.
    line: Option<Line>,
}

impl Pending {
    fn new(state: AppState, request: &Request) -> Self {
        let line = Line {
            request_id: request_id::keep_or_make(request.headers()),
            method: request.method().clone(),
            path: excerpt(request.uri().path()).into_owned(),
            status: CLIENT_LEFT_STATUS,
            problem: None,
            verdict: None,
            latency: Duration::ZERO,
        };
        Self {
            state,
            route: request.extensions().get().cloned(),
            started: Instant::now(),
            line: Some(line),
        }
    }

    fn note(&mut self, response: &mut Response) {
        let Some(line) = &mut self.line else { return };
        response.headers_mut().insert(REQUEST_ID, line.request_id.clone());
        line.status = response.status().as_u16();
        line.problem = response.extensions_mut().remove().map(Box::new);
        if let Some(Verdicts { overall, of_cases }) = response.extensions().get() {
            line.verdict = Some(*overall);
            of_cases.iter().for_each(|&verdict| self.state.metrics.count_verdict(verdict));
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let Some(mut line) = self.line.take() else { return };
        line.latency = self.started.elapsed();
        let route = self.route.as_ref().map_or(NO_ROUTE, MatchedPath::as_str);
        self.state.metrics.count_request(route, line.status, line.latency);
        if let Some(problem) = &line.problem {
            self.state.metrics.count_refusal(&problem.code);
        }
        // A container checks its health every few seconds.
        if (route, line.status) != ("/healthz", 200) {
            self.state.request_log.add(line);
        }
    }
}
