//! A report as bytes. Unlike `axum::Json`, it is serialised where it is made: on the pool.

use std::fmt::Display;

use anyhow::Context;
use axum::body::Body;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_TYPE, VARY};
use axum::response::Response;
use bytes::Bytes;
use serde::Serialize;

use super::budget::{self, Budget};
use super::extract::Format;
use super::{ApiError, Size};

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

pub struct Reply {
    content_type: &'static str,
    bytes: Vec<u8>,
}

impl Reply {
    pub fn json(report: &impl Serialize) -> Result<Self, ApiError> {
        let mut bytes = serde_json::to_vec(report).context("cannot serialise the reply")?;
        bytes.push(b'\n');
        Ok(Self::of_bytes(JSON, bytes))
    }

    pub fn new(format: Format, report: &(impl Serialize + Display)) -> Result<Self, ApiError> {
        match format {
            Format::Json => Self::json(report),
            Format::Text => Ok(Self::of_bytes(TEXT, report.to_string().into_bytes())),
        }
    }

    fn of_bytes(content_type: &'static str, mut bytes: Vec<u8>) -> Self {
        // The memory budget counts a reply's length, not its capacity.
        bytes.shrink_to(1024);
        Self { content_type, bytes }
    }

    /// The response counts against `budget` until the socket has taken its last byte.
    pub fn within(self, budget: &Budget) -> Result<Response, ApiError> {
        let mut bytes = Bytes::from(self.bytes);
        if Size::of_reply(bytes.len()) != Size::Small {
            bytes = budget::attach(budget.take_for_reply(bytes.len())?, bytes);
        }
        Ok(negotiated(self.content_type, bytes))
    }
}

/// A response whose form may depend on the `Accept` header.
pub fn negotiated(content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(VARY, HeaderValue::from_static("accept"));
    response
}
