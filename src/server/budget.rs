//! The memory that bodies and replies share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;

use crate::diagnostic::{Code, Diagnostic};

/// Any official puzzle is far below this, and so is any reply but a trace or a batch.
pub const SMALL: usize = 64 << 10;

pub struct Budget {
    pub limit: usize,
    used: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicUsize::new(0) })
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn empty_share(self: &Arc<Self>) -> Share {
        Share { budget: Arc::clone(self), bytes: 0 }
    }
}

/// A part of the budget, given back when dropped.
pub struct Share {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Share {
    pub fn resize(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.resize_within(bytes, self.budget.limit)
    }

    /// Claims memory ahead of need. A large claim has to leave a third of the budget free, so
    /// that clients who then stall can't shut the others out.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        let limit = self.budget.limit;
        self.resize_within(bytes, if bytes > SMALL { limit / 3 * 2 } else { limit })
    }

    fn resize_within(&mut self, bytes: usize, ceiling: usize) -> Result<(), Diagnostic> {
        let Budget { limit, used } = &*self.budget;
        let resized = |used: usize| Some(used - self.bytes + bytes).filter(|&used| used <= ceiling);
        used.fetch_update(Relaxed, Relaxed, resized).map_err(|_| {
            Code::Busy.because(format!(
                "the {limit} bytes of memory for bodies and replies are in use; try again shortly"
            ))
        })?;
        self.bytes = bytes;
        Ok(())
    }

    /// Holds this share for exactly as long as anything refers to `buffer`.
    pub fn attach_to(self, buffer: Vec<u8>) -> Bytes {
        struct Paid {
            buffer: Vec<u8>,
            _share: Share,
        }

        impl AsRef<[u8]> for Paid {
            fn as_ref(&self) -> &[u8] {
                &self.buffer
            }
        }

        Bytes::from_owner(Paid { buffer, _share: self })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
