//! Turns a refusal into an RFC 9457 problem document, or into one line of text.

use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, VARY, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::Route;
use super::call::{TEXT, respond};
use crate::diagnostic::{Code, Diagnostic};
use crate::quote::quote;
use crate::report::error_line;

#[derive(Serialize)]
struct Problem<'a> {
    title: &'static str,
    status: u16,
    #[serde(flatten)]
    cause: &'a Diagnostic,
}

/// The diagnostic also rides along as an extension, for the metrics and the text form.
impl IntoResponse for Diagnostic {
    fn into_response(self) -> Response {
        let cause = self.with_place_in_detail();
        let status = status(cause.code);
        let title = status.canonical_reason().unwrap_or_default();
        let problem = Problem { title, status: status.as_u16(), cause: &cause };
        let json = serde_json::to_string(&problem).unwrap_or_default() + "\n";

        let mut response = respond("application/problem+json", json);
        *response.status_mut() = status;
        let headers = response.headers_mut();
        headers.insert(VARY, HeaderValue::from_static("accept"));
        match cause.code {
            Code::Busy => headers.insert(RETRY_AFTER, HeaderValue::from_static("1")),
            Code::Unauthorized => {
                headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            _ => None,
        };
        response.extensions_mut().insert(cause);
        response
    }
}

/// Rewrites a refusal as text, and leaves any other response alone.
pub fn rewrite_as_text(response: &mut Response) {
    if let Some(line) = response.extensions().get().map(error_line) {
        *response.body_mut() = line.into();
        response.headers_mut().remove(CONTENT_LENGTH);
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT));
    }
}

pub fn not_found(uri: &Uri) -> Diagnostic {
    let path = quote(uri.path());
    Code::NotFound.because(format!("there is no route {path}; /openapi.yaml lists the routes"))
}

pub fn wrong_method(route: &Route, method: &Method) -> Diagnostic {
    let (path, allowed, used) = (route.path, &route.method, quote(method.as_str()));
    Code::MethodNotAllowed.because(format!("{path} does not take {used}; use {allowed}"))
}

pub fn internal() -> Diagnostic {
    Code::Internal.because("the judge has a bug; please report it, with the reply's X-Request-Id")
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::BadRequest | Code::BadJson => StatusCode::BAD_REQUEST,
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::RequestTimeout => StatusCode::REQUEST_TIMEOUT,
        Code::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::UnsupportedEncoding => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}
