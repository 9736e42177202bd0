//! A count with a limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Counter {
    pub limit: usize,
    value: Arc<AtomicUsize>,
}

/// An amount that is taken off its counter when dropped.
pub struct Counted {
    amount: usize,
    value: Arc<AtomicUsize>,
}

impl Counter {
    pub fn new(limit: usize) -> Self {
        Self { limit, value: Arc::default() }
    }

    pub fn value(&self) -> usize {
        self.value.load(Relaxed)
    }

    /// Fails only if the limit has been reached already. So one amount may pass the limit, and a
    /// large amount is refused no more often than a small one.
    pub fn try_add(&self, amount: usize) -> Option<Counted> {
        let add = |value| (value < self.limit).then_some(value + amount);
        self.value.fetch_update(Relaxed, Relaxed, add).ok()?;
        Some(Counted { amount, value: Arc::clone(&self.value) })
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.value.fetch_sub(self.amount, Relaxed);
    }
}
