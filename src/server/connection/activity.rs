//! What a connection is doing, as its socket, its handler and its task all need to know.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct SharedActivity(Arc<Mutex<Activity>>);

pub struct Activity {
    /// From a request's whole head until its response is ready.
    pub is_handling: bool,
    pub is_body_unread: bool,
    /// The client has yet to take some of a reply.
    pub is_reply_blocked: bool,
    /// Read since the last request was handled.
    pub head_bytes: usize,
    pub had_long_head: bool,
    /// The connection's start, or the end of its last reply.
    pub idle_since: Instant,
}

impl SharedActivity {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Activity {
            is_handling: false,
            is_body_unread: false,
            is_reply_blocked: false,
            head_bytes: 0,
            had_long_head: false,
            idle_since: Instant::now(),
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Activity> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A head that is half sent, or a refused body that is still coming, counts as idle.
    pub fn has_idled_for(&self, duration: Duration) -> bool {
        let activity = self.lock();
        !activity.is_handling
            && !activity.is_reply_blocked
            && activity.idle_since.elapsed() >= duration
    }
}
