//! Receives a body within the size limit, the memory budget and the deadline.

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{Instant, sleep_until};

use crate::server::budget::{self, BodyShare, StallTimer};
use crate::server::error::Refusal;
use crate::server::size::{MAX_ORDINARY_BODY_BYTES, MAX_SMALL_BYTES};
use crate::server::{ApiError, AppState};

/// The memory that a body has been given.
struct Reservation {
    bytes: usize,
    share: BodyShare,
    stall: StallTimer,
}

pub async fn receive(state: &AppState, body: Body) -> Result<Bytes, ApiError> {
    let (limit, time_limit) = (state.settings.max_body_bytes, state.settings.deadlines.upload);
    let announced = body.size_hint().exact().map(|length| length as usize);
    if announced > Some(limit) {
        return Err(too_large(limit));
    }

    let mut chunks = body.into_data_stream();
    let mut buffer = Vec::new();
    // It starts without one, so that announcing a large body takes nothing from others.
    let mut reservation: Option<Reservation> = None;
    let mut deadline = Instant::now() + time_limit;
    // Asking for more after the announced length would cost every request a wait.
    while Some(buffer.len()) != announced {
        let chunk = tokio::select! {
            biased;
            chunk = chunks.next() => chunk,
            () = sleep_until(deadline) => return Err(Refusal::RequestTimeout
                .because(format!("the body did not arrive within {time_limit:?}; send it again"))),
            () = must_give_up(state, &reservation) => return Err(Refusal::RequestTimeout
                .because("the body stalled while others waited for its memory; send it again")),
        };
        let Some(chunk) = chunk else { break };
        let chunk = chunk.map_err(|_| {
            Refusal::BadRequest.because("the body is cut short or badly chunked; send it again")
        })?;

        let length = buffer.len() + chunk.len();
        if length > limit {
            return Err(too_large(limit));
        }
        if length > reservation.as_ref().map_or(MAX_SMALL_BYTES, |held| held.bytes) {
            // All of it is reserved at once, or many bodies would each get part of the way.
            let bytes = announced.unwrap_or_else(|| bound_of_chunked_body(length, limit));
            let waiting_since = Instant::now();
            reservation = Some(reserve(state, bytes, &reservation).await?);
            deadline += waiting_since.elapsed();
            buffer.reserve_exact(bytes - buffer.len());
        }
        buffer.extend_from_slice(&chunk);
        if let Some(held) = &mut reservation {
            held.stall.record(chunk.len());
        }
    }

    let Some(Reservation { mut share, .. }) = reservation else { return Ok(buffer.into()) };
    buffer.shrink_to_fit();
    share.shrink_to(buffer.len());
    Ok(budget::attach(share, buffer.into()))
}

fn bound_of_chunked_body(length_so_far: usize, limit: usize) -> usize {
    if length_so_far <= MAX_ORDINARY_BODY_BYTES {
        limit.min(MAX_ORDINARY_BODY_BYTES)
    } else {
        limit
    }
}

/// A chunked body that turns out to be large must not keep ordinary memory from others as it waits.
async fn reserve(
    state: &AppState,
    bytes: usize,
    held: &Option<Reservation>,
) -> Result<Reservation, ApiError> {
    let share = tokio::select! {
        biased;
        share = state.budget.for_body(bytes).take(bytes) => share?,
        () = must_give_up(state, held) => return Err(Refusal::Busy
            .because("the memory for large bodies is in use; try again shortly")),
    };
    Ok(Reservation { bytes, share, stall: StallTimer::start(state.settings.deadlines.stall) })
}

/// Resolves when the body has stalled and another waits for the memory that it holds.
async fn must_give_up(state: &AppState, reservation: &Option<Reservation>) {
    match reservation {
        Some(held) => held.stall.expired(state.budget.for_body(held.bytes).is_needed()).await,
        None => std::future::pending().await,
    }
}

fn too_large(limit: usize) -> ApiError {
    Refusal::BodyTooLarge.because(format!(
        "the body is over the limit of {limit} bytes; send less, or raise --max-body-bytes"
    ))
}
