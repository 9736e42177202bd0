//! Gives each request an id, and logs and counts it when it ends.

use std::task::{Context, Poll};
use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderValue, Method};
use axum::response::Response;
use futures_util::future::BoxFuture;
use tower::Service;

use crate::quote::excerpt;
use crate::server::AppState;
use crate::server::error::{CLIENT_LEFT_STATUS, Problem};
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
        let mut outcome = Outcome::new(self.state.clone(), &request);
        let response = self.inner.call(request);
        Box::pin(async move {
            let mut response = response.await?;
            outcome.note(&mut response);
            Ok(response)
        })
    }
}

/// Recorded when dropped, because a client that leaves drops its request's future.
struct Outcome {
    state: AppState,
    request_id: HeaderValue,
    method: Method,
    path: String,
    route: Option<MatchedPath>,
    started: Instant,
    status: u16,
    problem: Option<Box<Problem>>,
}

impl Outcome {
    fn new(state: AppState, request: &Request) -> Self {
        Self {
            state,
            request_id: request_id::keep_or_make(request.headers()),
            method: request.method().clone(),
            path: excerpt(request.uri().path()).into_owned(),
            route: request.extensions().get().cloned(),
            started: Instant::now(),
            status: CLIENT_LEFT_STATUS,
            problem: None,
        }
    }

    fn note(&mut self, response: &mut Response) {
        response.headers_mut().insert(REQUEST_ID, self.request_id.clone());
        self.status = response.status().as_u16();
        self.problem = response.extensions_mut().remove().map(Box::new);
        if let Some(Verdicts(verdicts)) = response.extensions().get() {
            verdicts.iter().for_each(|&verdict| self.state.metrics.count_verdict(verdict));
        }
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        let (status, latency) = (self.status, self.started.elapsed());
        let route = self.route.as_ref().map_or(NO_ROUTE, MatchedPath::as_str);
        self.state.metrics.count_request(route, status, latency);
        if let Some(problem) = &self.problem {
            self.state.metrics.count_refusal(&problem.code);
        }
        // A container checks its health every second.
        if (route, status) != ("/healthz", 200) {
            self.state.request_log.add(Line {
                request_id: self.request_id.clone(),
                method: self.method.clone(),
                path: std::mem::take(&mut self.path),
                status,
                problem: self.problem.take(),
                latency,
            });
        }
    }
}
