//! Receives a body within the size limit, the memory budget and the deadline.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use crate::server::budget::{self, BodyMemory, BodyShare, MAX_UNCOUNTED_BYTES, OutOfMemory, Size};
use crate::server::error::Refusal;
use crate::server::pace::Pace;
use crate::server::{ApiError, AppState};

/// Time spent waiting for memory is not counted.
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// Lets a client send in bursts of 64 KiB.
const MAX_CREDIT: Duration = Duration::from_secs(5);
/// How long a body may wait for memory while it holds something that others need.
const PATIENCE: Duration = Duration::from_secs(1);
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub async fn receive(state: &AppState, body: Body) -> Result<Bytes, ApiError> {
    let limit = state.settings.max_body_bytes;
    let announced = body.size_hint().exact().map(|length| length as usize);
    if announced > Some(limit) {
        return Err(too_large(limit));
    }

    let mut upload = Progress::start(state);
    let (mut chunks, mut buffer) = (body.into_data_stream(), Vec::new());
    // Asking for more after the announced length would cost every request a wait.
    while Some(buffer.len()) != announced {
        let chunk = tokio::select! {
            biased;
            chunk = chunks.next() => chunk,
            refusal = upload.timed_out() => return Err(refusal),
        };
        let Some(chunk) = chunk.transpose().map_err(broken)? else { break };
        upload.pace.record(chunk.len());

        let length = buffer.len() + chunk.len();
        if length > limit {
            return Err(too_large(limit));
        }
        if length > upload.room {
            // All of it is reserved at once, or many bodies would each get part of the way. A
            // chunked body has no announced length, so it takes the most that its size can have.
            upload.reserve(announced.unwrap_or(Size::of(length).max_bytes().min(limit))).await?;
            buffer.reserve_exact(upload.room - buffer.len());
        }
        buffer.extend_from_slice(&chunk);
    }

    let Some(mut share) = upload.share else { return Ok(buffer.into()) };
    buffer.shrink_to_fit();
    share.shrink_to(buffer.len());
    Ok(budget::attach(share, buffer.into()))
}

/// The time and the memory that an upload has.
struct Progress<'a> {
    state: &'a AppState,
    deadline: Instant,
    pace: Pace,
    room: usize,
    /// It starts without one, so that merely announcing a large body takes nothing from others.
    share: Option<BodyShare>,
}

impl<'a> Progress<'a> {
    fn start(state: &'a AppState) -> Self {
        let deadline = Instant::now() + TIME_LIMIT;
        Self {
            state,
            deadline,
            pace: Pace::start(MAX_CREDIT),
            room: MAX_UNCOUNTED_BYTES,
            share: None,
        }
    }

    async fn reserve(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let waiting_since = Instant::now();
        // Large bodies may wait for long, and must not keep smaller ones' memory meanwhile.
        let gives_up_memory = Size::of(bytes) == Size::Large;
        let share = tokio::select! {
            biased;
            share = self.state.budget.for_body(bytes).take(bytes) => share?,
            () = self.in_the_way(waiting_since + PATIENCE, gives_up_memory) => {
                return Err(OutOfMemory("bodies"));
            }
        };
        (self.room, self.share) = (bytes, Some(share));
        self.deadline += waiting_since.elapsed();
        self.pace.stalls_at += waiting_since.elapsed();
        Ok(())
    }

    async fn timed_out(&self) -> ApiError {
        let cause =
            match timeout_at(self.deadline, self.in_the_way(self.pace.stalls_at, true)).await {
                Ok(()) => "stalled while other clients waited".to_owned(),
                Err(_) => format!("did not arrive within {TIME_LIMIT:?}"),
            };
        Refusal::RequestTimeout.because(format!("the body {cause}; send it again"))
    }

    /// Resolves once, at or after `from`, another client needs the upload's connection or its memory.
    async fn in_the_way(&self, from: Instant, gives_up_memory: bool) {
        let memory = self
            .share
            .as_ref()
            .filter(|_| gives_up_memory)
            .map(|_| self.state.budget.for_body(self.room));
        let is_needed = || {
            self.state.is_connection_needed.load(Relaxed)
                || memory.is_some_and(BodyMemory::is_needed)
        };
        sleep_until(from).await;
        while !is_needed() {
            sleep(CHECK_INTERVAL).await;
        }
    }
}

/// hyper reports bad chunks as invalid data. Any other error means that the connection has ended.
fn broken(error: axum::Error) -> ApiError {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    match causes.find_map(|cause| cause.downcast_ref()).map(io::Error::kind) {
        Some(ErrorKind::InvalidData | ErrorKind::InvalidInput) => {
            Refusal::BadRequest.because("the body is badly chunked; send it again")
        }
        _ => ApiError::ClientLeft,
    }
}

fn too_large(limit: usize) -> ApiError {
    Refusal::BodyTooLarge.because(format!(
        "the body is over the limit of {limit} bytes; send less, or raise --max-body-bytes"
    ))
}
