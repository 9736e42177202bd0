//! Why a request gets no answer, and the RFC 9457 problem document that says so.

use axum::http::header::{ACCEPT_ENCODING, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::budget::OutOfMemory;
use super::media::negotiated;
use crate::diagnostic::{Code, Diagnostic, Place};

/// The status that nginx records for a client that left before its reply.
pub const CLIENT_LEFT_STATUS: u16 = 499;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    /// The puzzle or the case is at fault.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    #[error("{1}")]
    Refused(Refusal, String),
    #[error("the client has left")]
    ClientLeft,
    /// The pool deals with it, so it never reaches a client.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// The cause goes to the log, and not to the client.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

#[derive(Debug, thiserror::Error)]
#[error("the job was interrupted")]
pub struct Interrupted;

impl From<OutOfMemory> for ApiError {
    fn from(error: OutOfMemory) -> Self {
        Refusal::Busy.because(error.to_string())
    }
}

/// Why a request is refused, whatever puzzle it holds. Once released, a name keeps its spelling.
#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    BadRequest,
    Unauthorized,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    BodyTooLarge,
    UnsupportedEncoding,
    Busy,
}

impl Refusal {
    pub fn because(self, detail: impl Into<String>) -> ApiError {
        ApiError::Refused(self, detail.into())
    }

    fn status(self) -> StatusCode {
        match self {
            Self::BadRequest => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::RequestTimeout => StatusCode::REQUEST_TIMEOUT,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::UnsupportedEncoding => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

/// `None` for the codes that only warnings and violations have.
fn input_status(code: Code) -> Option<StatusCode> {
    match code {
        Code::BadRequest | Code::BadJson => Some(StatusCode::BAD_REQUEST),
        Code::EmptyInput
        | Code::BadValue
        | Code::CountMismatch
        | Code::LineBreaksLost
        | Code::SeveralPuzzles
        | Code::AppleOffBoard
        | Code::AppleOnStart
        | Code::TurnOrder
        | Code::OverLimit
        | Code::AnswerMismatch => Some(StatusCode::UNPROCESSABLE_ENTITY),
        Code::SkippedNote
        | Code::SkippedKey
        | Code::DuplicateApple
        | Code::RReadAsRight
        | Code::Format
        | Code::Bounds => None,
    }
}

/// It is also an extension of the response, for the log, the metrics and the text form.
#[derive(Clone, Serialize)]
pub struct Problem {
    title: &'static str,
    status: u16,
    pub code: String,
    pub detail: String,
    #[serde(flatten)]
    place: Place,
    /// Of a 500. It is for the log alone.
    #[serde(skip)]
    pub cause: Option<String>,
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        match self {
            Self::Input(fault) => match input_status(fault.code) {
                Some(status) => {
                    let fault = fault.for_http().with_place_in_detail();
                    problem(status, fault.code, fault.detail, fault.place)
                }
                None => internal(&fault.into()),
            },
            Self::Refused(refusal, detail) => {
                let mut response = problem(refusal.status(), refusal, detail, Place::default());
                let header = match refusal {
                    Refusal::Busy => Some((RETRY_AFTER, "1")),
                    Refusal::Unauthorized => {
                        Some((WWW_AUTHENTICATE, r#"Bearer realm="snake-judge""#))
                    }
                    Refusal::UnsupportedEncoding => Some((ACCEPT_ENCODING, "identity")),
                    _ => None,
                };
                if let Some((name, value)) = header {
                    response.headers_mut().insert(name, HeaderValue::from_static(value));
                }
                response
            }
            // Nobody is there to read it.
            Self::ClientLeft => {
                StatusCode::from_u16(CLIENT_LEFT_STATUS).unwrap_or_default().into_response()
            }
            Self::Interrupted(cause) => internal(&cause.into()),
            Self::Internal(cause) => internal(&cause),
        }
    }
}

fn internal(cause: &anyhow::Error) -> Response {
    let detail = "the judge has a bug; please report it, with the reply's X-Request-Id".to_owned();
    let mut response =
        problem(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail, Place::default());
    if let Some(problem) = response.extensions_mut().get_mut::<Problem>() {
        problem.cause = Some(format!("{cause:#}"));
    }
    response
}

fn problem(status: StatusCode, code: impl ToString, detail: String, place: Place) -> Response {
    let (title, code) = (status.canonical_reason().unwrap_or_default(), code.to_string());
    let problem = Problem { title, status: status.as_u16(), code, detail, place, cause: None };
    // Strings and numbers always serialise.
    let json = serde_json::to_string(&problem).unwrap_or_default() + "\n";
    (status, axum::Extension(problem), negotiated("application/problem+json", json)).into_response()
}
