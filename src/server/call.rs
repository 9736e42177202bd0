//! A request as a route's function sees it, on the pool, and the reply that it makes.

use std::fmt::Display;
use std::io::Write;

use axum::body::Body;
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;

use super::budget::Share;
use super::query::Query;
use super::{Service, multipart, problem};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Part;

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

pub struct Call<'a> {
    pub(super) service: &'a Service,
    /// Set if the body is multipart.
    pub(super) content_type: Option<String>,
    pub(super) prefers_text: bool,
    pub(super) query: Query,
    pub(super) body: Bytes,
    pub(super) has_left: &'a dyn Fn() -> bool,
}

impl Call<'_> {
    pub(super) fn parts(&self) -> Result<Option<Vec<Part>>, Diagnostic> {
        self.content_type.as_ref().map(|value| multipart::parts(value, &self.body)).transpose()
    }

    /// The body, or its only part if it is multipart.
    pub(super) fn file(&self) -> Result<Bytes, Diagnostic> {
        match self.parts()?.as_deref() {
            None => Ok(self.body.clone()),
            Some([part]) => Ok(part.bytes.clone()),
            Some(parts) => Err(Code::BadRequest.because(format!(
                "expected one multipart part, found {}; send the puzzle as the only part",
                parts.len()
            ))),
        }
    }

    /// Fails once the client has left. Long work calls it between cases.
    pub fn check_wanted(&self) -> Result<(), Diagnostic> {
        if (self.has_left)() {
            return Err(Code::RequestTimeout.because("the client has left"));
        }
        Ok(())
    }

    /// An empty reply with `bytes` of the memory budget set aside, for one that will be large.
    pub fn reserve(&self, bytes: usize) -> Result<Reply, Diagnostic> {
        let mut share = self.service.budget.empty_share();
        share.reserve(bytes)?;
        let buffer = Vec::with_capacity(bytes + 128);
        Ok(Reply { content_type: JSON, prefers_text: self.prefers_text, buffer, share })
    }

    pub fn reply(&self) -> Result<Reply, Diagnostic> {
        self.reserve(0)
    }
}

pub struct Reply {
    content_type: &'static str,
    prefers_text: bool,
    buffer: Vec<u8>,
    share: Share,
}

impl Reply {
    pub fn json(mut self, report: &impl Serialize) -> Result<Self, Diagnostic> {
        serde_json::to_writer(&mut self.buffer, report).map_err(|_| problem::internal())?;
        self.buffer.push(b'\n');
        Ok(self)
    }

    pub(super) fn json_or_text(
        mut self,
        report: &(impl Serialize + Display),
    ) -> Result<Self, Diagnostic> {
        if !self.prefers_text {
            return self.json(report);
        }
        write!(self.buffer, "{report}").map_err(|_| problem::internal())?;
        Ok(Self { content_type: TEXT, ..self })
    }

    /// Trades what was reserved for the reply's true size.
    pub(super) fn settle(mut self) -> Result<Self, Diagnostic> {
        self.buffer.shrink_to(1024);
        self.share.resize(self.buffer.len())?;
        Ok(self)
    }
}

/// The reply keeps its share of the budget until the socket has taken its last byte.
impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let mut response = respond(self.content_type, self.share.attach_to(self.buffer));
        response.headers_mut().insert(VARY, HeaderValue::from_static("accept"));
        response
    }
}

pub fn respond(content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
