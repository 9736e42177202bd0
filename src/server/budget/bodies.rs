//! The memory for request bodies of one size, and the queue in which they wait for it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::OutOfMemory;
use super::counter::Counter;

/// The bytes that one permit stands for. tokio takes at most 2³² permits at once.
const UNIT: usize = 1024;
/// How long a body may wait behind others. A client that has stalled is noticed only once its body
/// has memory, so many such clients would otherwise hold up the queue for a very long time.
const MAX_WAIT: Duration = Duration::from_secs(30);

pub struct BodyMemory {
    units: usize,
    free: Arc<Semaphore>,
    waiting: Counter,
    /// Held by the body at the front of the queue. tokio's mutex serves in order of arrival.
    first_in_line: Mutex<()>,
}

/// A body's memory, given back when dropped.
pub struct BodyShare(OwnedSemaphorePermit);

impl BodyMemory {
    pub fn new(bytes: usize, max_waiting: usize) -> Self {
        let units = bytes.div_ceil(UNIT);
        Self {
            units,
            free: Arc::new(Semaphore::new(units)),
            waiting: Counter::new(max_waiting),
            first_in_line: Mutex::new(()),
        }
    }

    /// Bodies are served in the order of arrival, so that small ones can't starve a large one.
    pub async fn take(&self, bytes: usize) -> Result<BodyShare, OutOfMemory> {
        const REFUSAL: OutOfMemory = OutOfMemory("bodies");
        let units = bytes.div_ceil(UNIT) as u32;
        if !self.is_needed()
            && let Ok(permit) = Arc::clone(&self.free).try_acquire_many_owned(units)
        {
            return Ok(BodyShare(permit));
        }
        let _waiting = self.waiting.try_add(1).ok_or(REFUSAL)?;
        // Only the wait for the front is limited. At the front, a large body needs several others to
        // finish, and a limit there would refuse large bodies whenever the server is busy.
        let _first = timeout(MAX_WAIT, self.first_in_line.lock()).await.or(Err(REFUSAL))?;
        let permit = Arc::clone(&self.free).acquire_many_owned(units).await;
        permit.map(BodyShare).or(Err(REFUSAL))
    }

    /// Whether some body waits for this memory.
    pub fn is_needed(&self) -> bool {
        self.waiting.value() > 0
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
        let memory = BodyMemory::new(10 * UNIT, 9);
        let mut holder = memory.take(8 * UNIT).now_or_never().unwrap().unwrap();
        assert!(!memory.is_needed());

        let (mut large, mut small) = (pin!(memory.take(9 * UNIT)), pin!(memory.take(2 * UNIT)));
        assert!((&mut large).now_or_never().is_none() && (&mut small).now_or_never().is_none());
        assert!(memory.is_needed());

        holder.shrink_to(1);
        let large = large.now_or_never().unwrap().unwrap();
        assert!((&mut small).now_or_never().is_none());
        drop(holder);
        drop(large);
        assert!(small.now_or_never().unwrap().is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn only_the_body_at_the_front_waits_past_the_limit() {
        let memory = BodyMemory::new(UNIT, 9);
        let holder = memory.take(1).await.unwrap();
        let mut front = pin!(memory.take(1));
        assert!((&mut front).now_or_never().is_none());
        assert!(memory.take(1).await.is_err());
        drop(holder);
        assert!(front.await.is_ok());
    }

    #[test]
    fn a_full_queue_refuses() {
        let memory = BodyMemory::new(UNIT, 0);
        let _holder = memory.take(1).now_or_never().unwrap().unwrap();
        assert!(memory.take(1).now_or_never().unwrap().is_err());
    }
}
