//! Memory for request bodies. They wait for it in the order of arrival, so a large one gets its turn.

use std::sync::Arc;

use anyhow::Context;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::counter::Counter;
use crate::server::error::{ApiError, Refusal};

/// The bytes that one permit stands for. tokio takes at most 2³² permits at once.
const UNIT: usize = 1024;

pub struct BodyMemory {
    units: usize,
    free: Arc<Semaphore>,
    waiting: Counter,
}

/// A body's memory, given back when dropped.
pub struct BodyShare(OwnedSemaphorePermit);

impl BodyMemory {
    pub fn new(bytes: usize, max_waiting: usize) -> Self {
        let units = bytes.div_ceil(UNIT);
        Self { units, free: Arc::new(Semaphore::new(units)), waiting: Counter::new(max_waiting) }
    }

    pub async fn take(&self, bytes: usize) -> Result<BodyShare, ApiError> {
        let units = bytes.div_ceil(UNIT) as u32;
        if let Ok(permit) = Arc::clone(&self.free).try_acquire_many_owned(units) {
            return Ok(BodyShare(permit));
        }
        let _waiting = self.waiting.try_add(1).ok_or_else(|| {
            Refusal::Busy.because("too many bodies of this size wait for memory; try again shortly")
        })?;
        let permit = Arc::clone(&self.free).acquire_many_owned(units).await;
        Ok(BodyShare(permit.context("the memory budget is closed")?))
    }

    /// Resolves when some body waits for this memory.
    pub fn is_needed(&self) -> impl Future<Output = ()> + Send + use<> {
        self.waiting.exceeds(0)
    }

    pub fn used(&self) -> usize {
        (self.units - self.free.available_permits()) * UNIT
    }

    pub fn limit(&self) -> usize {
        self.units * UNIT
    }
}

impl BodyShare {
    pub fn shrink_to(&mut self, bytes: usize) {
        let spare = self.0.num_permits().saturating_sub(bytes.div_ceil(UNIT));
        drop(self.0.split(spare));
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_small_body_does_not_pass_a_large_one_that_waits() {
        let memory = BodyMemory::new(10 * UNIT, 5);
        let mut holder = memory.take(8 * UNIT).now_or_never().unwrap().unwrap();
        assert_eq!(memory.is_needed().now_or_never(), None);

        let (mut large, mut small) = (pin!(memory.take(9 * UNIT)), pin!(memory.take(2 * UNIT)));
        assert!((&mut large).now_or_never().is_none() && (&mut small).now_or_never().is_none());
        assert_eq!(memory.is_needed().now_or_never(), Some(()));

        holder.shrink_to(1);
        let _large = large.now_or_never().unwrap().unwrap();
        assert!((&mut small).now_or_never().is_none());
        drop(holder);
        assert_eq!(memory.used(), memory.limit());
    }

    #[test]
    fn a_full_queue_refuses() {
        let memory = BodyMemory::new(UNIT, 0);
        let _holder = memory.take(1).now_or_never().unwrap().unwrap();
        let refused = memory.take(1).now_or_never().unwrap();
        assert!(matches!(refused, Err(ApiError::Refused(Refusal::Busy, _))));
    }
}
