//! Memory for request bodies. They wait for it in the order of arrival, so a large one gets its turn.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::counter::Counter;
use crate::server::Settings;
use crate::server::error::{ApiError, Refusal};

/// The bytes that one permit stands for. tokio takes at most 2³² permits at once.
const UNIT: usize = 1024;

pub struct BodyMemory {
    units: usize,
    free: Arc<Semaphore>,
    waiting: Counter,
    front_of_queue: Mutex<()>,
    max_wait: Duration,
}

/// A body's memory, given back when dropped.
pub struct BodyShare(OwnedSemaphorePermit);

impl BodyMemory {
    pub fn new(bytes: usize, settings: &Settings) -> Self {
        let units = bytes.div_ceil(UNIT);
        Self {
            units,
            free: Arc::new(Semaphore::new(units)),
            waiting: Counter::new(settings.queue),
            front_of_queue: Mutex::new(()),
            max_wait: settings.deadlines.upload,
        }
    }

    pub async fn take(&self, bytes: usize) -> Result<BodyShare, ApiError> {
        let units = bytes.div_ceil(UNIT) as u32;
        if self.waiting.value() == 0
            && let Ok(permit) = Arc::clone(&self.free).try_acquire_many_owned(units)
        {
            return Ok(BodyShare(permit));
        }
        let busy = || {
            Refusal::Busy.because("too many bodies of this size wait for memory; try again shortly")
        };
        let _waiting = self.waiting.try_add(1).ok_or_else(busy)?;
        // The body at the front has no time limit. The larger it is, the longer it stays there.
        let _front =
            timeout(self.max_wait, self.front_of_queue.lock()).await.map_err(|_| busy())?;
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

    #[tokio::test]
    async fn a_small_body_does_not_pass_a_large_one_that_waits() {
        let memory = BodyMemory::new(10 * UNIT, &Settings::default());
        let mut holder = memory.take(8 * UNIT).now_or_never().unwrap().unwrap();
        assert_eq!(memory.is_needed().now_or_never(), None);

        let (mut large, mut small) = (pin!(memory.take(9 * UNIT)), pin!(memory.take(2 * UNIT)));
        assert!((&mut large).now_or_never().is_none() && (&mut small).now_or_never().is_none());
        assert_eq!(memory.is_needed().now_or_never(), Some(()));

        holder.shrink_to(1);
        let large = large.now_or_never().unwrap().unwrap();
        assert!((&mut small).now_or_never().is_none());
        drop(holder);
        drop(large);
        assert!(small.now_or_never().unwrap().is_ok());
    }

    #[tokio::test]
    async fn only_the_body_at_the_front_waits_past_the_limit() {
        let mut settings = Settings::default();
        settings.deadlines.upload = Duration::from_millis(1);
        let memory = BodyMemory::new(UNIT, &settings);
        let holder = memory.take(1).await.unwrap();
        let mut front = pin!(memory.take(1));
        assert!((&mut front).now_or_never().is_none());
        assert!(memory.take(1).await.is_err());
        drop(holder);
        assert!(front.await.is_ok());
    }

    #[test]
    fn a_full_queue_refuses() {
        let memory = BodyMemory::new(UNIT, &Settings { queue: 0, ..Settings::default() });
        let _holder = memory.take(1).now_or_never().unwrap().unwrap();
        let refused = memory.take(1).now_or_never().unwrap();
        assert!(matches!(refused, Err(ApiError::Refused(Refusal::Busy, _))));
    }
}
