//! The memory that bodies and replies take. Each has an ordinary part and a large part.

mod bodies;
mod counter;
mod stall;

use bytes::Bytes;

use super::error::Refusal;
use super::{ApiError, Settings, Size};
use counter::{Counted, Counter};

pub use bodies::{BodyMemory, BodyShare};
pub use stall::StallTimer;

pub struct Budget {
    ordinary_bodies: BodyMemory,
    large_bodies: BodyMemory,
    ordinary_replies: Counter,
    large_replies: Counter,
}

impl Budget {
    pub fn new(settings: &Settings) -> Self {
        let memory = settings.memory;
        let large_body_bytes = memory.largest_bodies * settings.max_body_bytes;
        Self {
            ordinary_bodies: BodyMemory::new(memory.ordinary_body_bytes, settings),
            large_bodies: BodyMemory::new(large_body_bytes, settings),
            ordinary_replies: Counter::new(memory.ordinary_reply_bytes),
            large_replies: Counter::new(memory.large_reply_bytes),
        }
    }

    pub fn for_body(&self, bytes: usize) -> &BodyMemory {
        match Size::of_body(bytes) {
            Size::Small | Size::Ordinary => &self.ordinary_bodies,
            Size::Large => &self.large_bodies,
        }
    }

    /// A reply never waits for memory: it has been made already, and only sending it frees any.
    pub fn take_for_reply(&self, bytes: usize) -> Result<Counted, ApiError> {
        let replies = match Size::of_reply(bytes) {
            Size::Small | Size::Ordinary => &self.ordinary_replies,
            Size::Large => &self.large_replies,
        };
        replies.try_add(bytes).ok_or_else(|| {
            Refusal::Busy
                .because("the memory for replies of this size is in use; try again shortly")
        })
    }

    /// Resolves when replies hold over half of either of their parts.
    pub fn replies_need_memory(&self) -> impl Future<Output = ()> + Send + use<> {
        let over_half = |replies: &Counter| replies.exceeds(replies.limit / 2);
        let (ordinary, large) = (over_half(&self.ordinary_replies), over_half(&self.large_replies));
        async {
            tokio::select! {
                () = ordinary => {}
                () = large => {}
            }
        }
    }

    pub fn used(&self) -> usize {
        let bodies = self.ordinary_bodies.used() + self.large_bodies.used();
        bodies + self.ordinary_replies.value() + self.large_replies.value()
    }

    pub fn limit(&self) -> usize {
        let bodies = self.ordinary_bodies.limit() + self.large_bodies.limit();
        bodies + self.ordinary_replies.limit + self.large_replies.limit
    }
}

/// Bytes that keep `share` for exactly as long as anything refers to them.
pub fn attach(share: impl Send + 'static, bytes: Bytes) -> Bytes {
    struct WithShare<S> {
        bytes: Bytes,
        _share: S,
    }

    impl<S> AsRef<[u8]> for WithShare<S> {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }

    Bytes::from_owner(WithShare { bytes, _share: share })
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    const MIB: usize = 1 << 20;

    #[tokio::test]
    async fn large_bodies_and_replies_leave_the_ordinary_parts_alone() {
        let budget = Budget::new(&Settings::default());
        let take_body = |bytes| budget.for_body(bytes).take(bytes).now_or_never();
        let bodies: Vec<_> = std::iter::from_fn(|| take_body(MIB)).collect();
        let replies: Vec<_> = std::iter::from_fn(|| budget.take_for_reply(MIB).ok()).collect();
        assert_eq!((bodies.len(), replies.len(), budget.used()), (40, 32, 72 * MIB));

        assert!(take_body(MIB / 2).is_some_and(|share| share.is_ok()));
        assert!(budget.take_for_reply(MIB / 8).is_ok());
    }

    #[test]
    fn replies_need_memory_once_half_is_used() {
        let budget = Budget::new(&Settings::default());
        let _half = budget.take_for_reply(16 * MIB).unwrap();
        assert_eq!(budget.replies_need_memory().now_or_never(), None);
        let _more = budget.take_for_reply(MIB).unwrap();
        assert_eq!(budget.replies_need_memory().now_or_never(), Some(()));
    }

    #[test]
    fn a_share_lasts_as_long_as_any_slice_of_its_bytes() {
        let budget = Budget::new(&Settings::default());
        let slice = attach(budget.take_for_reply(MIB).unwrap(), vec![0; MIB].into()).slice(..1);
        assert_eq!(budget.used(), MIB);
        drop(slice);
        assert_eq!(budget.used(), 0);
    }
}
