//! A request's body, as bytes. It is parsed later, on the pool.

use std::time::Duration;

use axum::extract::{FromRequest, Request};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_ENCODING;
use bytes::Bytes;

use super::{body, multipart};
use crate::input::Part;
use crate::quote::quote;
use crate::server::error::Refusal;
use crate::server::{ApiError, AppState};

const NANOS_PER_BYTE: u64 = 30;

pub struct Upload {
    pub bytes: Bytes,
    /// The `Content-Type`, if it is multipart.
    multipart_type: Option<String>,
}

impl FromRequest<AppState> for Upload {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, ApiError> {
        check_encoding(request.headers())?;
        let multipart_type = multipart::content_type(request.headers());
        let bytes = body::receive(state, request.into_body()).await?;
        Ok(Self { bytes, multipart_type })
    }
}

impl Upload {
    /// About how long it takes to read and play, if it asks for nothing more.
    pub fn estimated_work(&self) -> Duration {
        Duration::from_nanos(NANOS_PER_BYTE * self.bytes.len() as u64)
    }

    pub fn is_multipart(&self) -> bool {
        self.multipart_type.is_some()
    }

    /// The parts, if the body is multipart.
    pub fn parts(&self) -> Result<Option<Vec<Part>>, ApiError> {
        self.multipart_type.as_ref().map(|value| multipart::parts(value, &self.bytes)).transpose()
    }

    /// The body, or its only part if it is multipart.
    pub fn file(&self) -> Result<Bytes, ApiError> {
        match self.parts()?.as_deref() {
            None => Ok(self.bytes.clone()),
            Some([part]) => Ok(part.bytes.clone()),
            Some(parts) => Err(Refusal::BadRequest.because(format!(
                "expected one multipart part, found {}; send the puzzle as the only part",
                parts.len()
            ))),
        }
    }
}

fn check_encoding(headers: &HeaderMap) -> Result<(), ApiError> {
    let mut encodings = headers.get_all(CONTENT_ENCODING).iter().map(|value| value.as_bytes());
    match encodings.find(|name| !name.is_empty() && !name.eq_ignore_ascii_case(b"identity")) {
        None => Ok(()),
        Some(name) => Err(Refusal::UnsupportedEncoding.because(format!(
            "Content-Encoding is {}; send the body uncompressed",
            quote(&String::from_utf8_lossy(name))
        ))),
    }
}
