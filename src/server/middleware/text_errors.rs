//! Rewrites a problem document as one line, for a client that prefers text.

use std::task::{Context, Poll};

use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::Response;
use futures_util::future::{MapOk, TryFutureExt};
use tower::Service;

use crate::report::error_line;
use crate::server::error::Problem;
use crate::server::extract::Format;
use crate::server::media::TEXT;

/// A plain `Service`, since `from_fn` would box and clone the layers below it for every request.
#[derive(Clone)]
pub struct TextErrors<S>(pub S);

impl<S: Service<Request, Response = Response>> Service<Request> for TextErrors<S> {
    type Response = Response;
    type Error = S::Error;
    type Future = MapOk<S::Future, fn(Response) -> Response>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let rewrite = match Format::preferred_by(request.headers()) {
            Format::Text => problem_as_text,
            Format::Json => std::convert::identity,
        };
        self.0.call(request).map_ok(rewrite)
    }
}

fn problem_as_text(mut response: Response) -> Response {
    if let Some(problem) = response.extensions().get::<Problem>() {
        *response.body_mut() = error_line(&problem.code, &problem.detail).into();
        response.headers_mut().remove(CONTENT_LENGTH);
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT));
    }
    response
}
