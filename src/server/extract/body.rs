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
/// How long a body may wait for memory while another client needs its connection or its present share.
const MAX_WAIT_WHILE_NEEDED: Duration = Duration::from_secs(1);
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub async fn receive(state: &AppState, body: Body) -> Result<Bytes, ApiError> {
    let limit = state.settings.max_body_bytes;
    let announced = body.size_hint().exact().map(|length| length as usize);
    if announced > Some(limit) {
        return Err(too_large(limit));
    }

    let mut upload = Allowance::start(state);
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
            // Memory for the whole body is reserved at once, or bodies could each hold a part and wait
            // for each other. A chunked body announces no length, so it takes the most for its `Size`.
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
struct Allowance<'a> {
    state: &'a AppState,
    deadline: Instant,
    pace: Pace,
    room: usize,
    /// It starts without one, so that merely announcing a large body takes nothing from others.
    share: Option<BodyShare>,
}

impl<'a> Allowance<'a> {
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
        // A chunked body that has grown large still holds its medium share. Its wait may be long, so
        // it gives up if a medium body needs that share.
        let gives_up_memory = Size::of(bytes) == Size::Large;
        let share = tokio::select! {
            biased;
            share = self.state.budget.for_body(bytes).take(bytes) => share?,
            () = self.until_needed_by_others(waiting_since + MAX_WAIT_WHILE_NEEDED, gives_up_memory) => {
                return Err(OutOfMemory("bodies"));
            }
        };
        (self.room, self.share) = (bytes, Some(share));
        self.deadline += waiting_since.elapsed();
        self.pace.resume();
        Ok(())
    }

    async fn timed_out(&self) -> ApiError {
        let stalled = self.until_needed_by_others(self.pace.stalls_at, true);
        let cause = match timeout_at(self.deadline, stalled).await {
            Ok(()) => "stalled while other clients waited".to_owned(),
            Err(_) => format!("did not arrive within {TIME_LIMIT:?}"),
        };
        Refusal::RequestTimeout.because(format!("the body {cause}; send it again"))
    }

    /// Waits until `from`, and then until another client needs the upload's connection. With
    /// `gives_up_memory`, a client that needs its memory counts too.
    async fn until_needed_by_others(&self, from: Instant, gives_up_memory: bool) {
        let holds_memory = gives_up_memory && self.share.is_some();
        let memory = holds_memory.then(|| self.state.budget.for_body(self.room));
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
