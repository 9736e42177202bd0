//! Makes a handler's reply on the pool, and holds it within the memory budget until it is sent.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::body::Body;
use axum::response::{IntoResponse, IntoResponseParts, Response};
use bytes::Bytes;
use futures_util::{StreamExt, TryStream, stream};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::budget::{self, Counted};
use super::extract::Format;
use super::media::{JSON, TEXT, negotiated};
use super::pool::Meter;
use super::{ApiError, AppState};
use crate::report::TracePage;

/// Runs `job` on the pool, and sends what it makes. `estimate` is the CPU time that it should take.
/// A job that takes longer is interrupted and called again, so it must have no side effects.
pub async fn respond(
    state: &AppState,
    estimate: Duration,
    job: impl Fn(&mut Meter) -> Result<Reply, ApiError> + Send + 'static,
) -> Result<Response, ApiError> {
    let Reply { head, content } = state.pool.run(estimate, job).await?;
    let body = match content {
        Payload::Whole(bytes) => match state.budget.take_for_reply(bytes.len())? {
            Some(share) => budget::attach(share, bytes).into(),
            None => bytes.into(),
        },
        Payload::Trace { first_piece, rest } => {
            let share = state.budget.take_for_reply(rest.held_bytes())?;
            Body::from_stream(pieces(state.clone(), first_piece, rest, share))
        }
    };
    Ok(head.map(|_| body))
}

/// A report as bytes. Unlike `axum::Json`, it is serialised where it is made: on the pool.
pub struct Reply {
    head: Response,
    content: Payload,
}

enum Payload {
    Whole(Bytes),
    Trace { first_piece: Bytes, rest: Box<TracePage> },
}

impl Reply {
    pub fn json(report: &impl Serialize) -> Result<Self, ApiError> {
        let mut bytes = serde_json::to_vec(report).context("cannot serialise the reply")?;
        bytes.push(b'\n');
        Ok(Self::whole(Format::Json, bytes))
    }

    pub fn new(format: Format, report: &(impl Serialize + Display)) -> Result<Self, ApiError> {
        match format {
            Format::Json => Self::json(report),
            Format::Text => Ok(Self::whole(format, report.to_string().into_bytes())),
        }
    }

    pub fn trace(format: Format, mut page: TracePage) -> Self {
        let first_piece = page.next().unwrap_or_default();
        if page.is_finished() {
            return Self::whole(format, first_piece);
        }
        Self::of(format, Payload::Trace { first_piece: first_piece.into(), rest: Box::new(page) })
    }

    /// Adds headers or extensions.
    pub fn with(self, parts: impl IntoResponseParts) -> Self {
        Self { head: (parts, self.head).into_response(), ..self }
    }

    fn whole(format: Format, mut bytes: Vec<u8>) -> Self {
        // The memory budget counts a reply's length, not its capacity.
        bytes.shrink_to(1024);
        Self::of(format, Payload::Whole(bytes.into()))
    }

    fn of(format: Format, content: Payload) -> Self {
        let content_type = match format {
            Format::Json => JSON,
            Format::Text => TEXT,
        };
        Self { head: negotiated(content_type, Body::empty()), content }
    }
}

/// Each piece is made on the pool once the socket has taken the one before. So a slow client holds
/// one piece, and no worker waits for it.
fn pieces(
    state: AppState,
    first_piece: Bytes,
    rest: Box<TracePage>,
    share: Option<Counted>,
) -> impl TryStream<Ok = Bytes, Error = ApiError> {
    let one_piece = Arc::new(Semaphore::new(1));
    let first_piece = budget::attach(Arc::clone(&one_piece).try_acquire_owned(), first_piece);
    let later_pieces = stream::try_unfold((rest, share), move |(mut page, share)| {
        let (state, one_piece) = (state.clone(), Arc::clone(&one_piece));
        async move {
            if page.is_finished() {
                return Ok(None);
            }
            let permit = one_piece.acquire_owned().await;
            let (piece, page) = state.pool.run_piece(move || (page.next(), page)).await?;
            Ok(piece.map(|piece| (budget::attach(permit, piece.into()), (page, share))))
        }
    });
    stream::iter([Ok(first_piece)]).chain(later_pieces)
}
