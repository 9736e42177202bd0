//! Rewrites a problem document as one line, for a client that prefers text.

use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::Response;

use crate::report::error_line;
use crate::server::error::Problem;
use crate::server::extract::Format;
use crate::server::reply::TEXT;

pub async fn rewrite(request: Request, next: Next) -> Response {
    let format = Format::preferred_by(request.headers());
    let mut response = next.run(request).await;
    if let (Format::Text, Some(problem)) = (format, response.extensions().get::<Problem>()) {
        *response.body_mut() = error_line(&problem.code, &problem.detail).into();
        response.headers_mut().remove(CONTENT_LENGTH);
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT));
    }
    response
}
