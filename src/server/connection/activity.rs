//! What a connection is doing. Its socket and its bodies report here, and its task reads it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::server::pace::Pace;

/// A full socket accepts more only after the client has read much of what is buffered, so a slow
/// reader looks stopped meanwhile. This is the time that the slowest allowed reader needs for 1 MB.
const MAX_READING_CREDIT: Duration = Duration::from_secs(60);

/// A connection goes round these in order. A refusal may go from `Receiving` straight to `Replying`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Waiting for a request, or for the rest of its head.
    Idle { since: Instant },
    /// The handler has the request, and has not read all of its body.
    Receiving,
    /// The handler has read the body.
    Working,
    /// hyper is taking the reply's body.
    Replying,
    /// hyper has all of the reply, and the socket has not.
    Flushing,
}

#[derive(Clone)]
pub struct Activity(Arc<Mutex<State>>);

struct State {
    phase: Phase,
    /// Since when the socket has taken no bytes. It is no phase, because a client that pipelines
    /// may have its next request handled meanwhile.
    blocked_since: Option<Instant>,
    reading: Pace,
}

impl Activity {
    pub fn new() -> Self {
        let phase = Phase::Idle { since: Instant::now() };
        let reading = Pace::start(MAX_READING_CREDIT);
        Self(Arc::new(Mutex::new(State { phase, blocked_since: None, reading })))
    }

    pub fn phase(&self) -> Phase {
        self.lock().phase
    }

    pub fn enter(&self, phase: Phase) {
        self.lock().phase = phase;
    }

    /// Enters `next` only if the connection is still in `current`.
    pub fn advance(&self, current: Phase, next: Phase) {
        let mut state = self.lock();
        if state.phase == current {
            state.phase = next;
        }
    }

    pub fn note_blocked_write(&self) {
        self.lock().blocked_since.get_or_insert_with(Instant::now);
    }

    pub fn note_written(&self, bytes: usize) {
        let mut state = self.lock();
        state.blocked_since = None;
        state.reading.record(bytes);
    }

    pub fn has_idled_for(&self, duration: Duration) -> bool {
        matches!(self.phase(), Phase::Idle { since } if since.elapsed() >= duration)
    }

    /// Whether the client has taken nothing for `duration`, and has had time to read what it took before.
    pub fn has_stopped_reading_for(&self, duration: Duration) -> bool {
        let state = self.lock();
        state.blocked_since.is_some_and(|since| since.elapsed() >= duration)
            && state.reading.stalls_at <= Instant::now()
    }

    pub fn has_unsent_reply(&self) -> bool {
        let state = self.lock();
        matches!(state.phase, Phase::Replying | Phase::Flushing) || state.blocked_since.is_some()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
