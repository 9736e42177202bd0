//! Bounds the memory that request bodies and replies hold.
//!
//! Each [`Size`] has one part of the budget for bodies and one for replies. A body waits for its
//! memory, because the rest of it can stay in the socket meanwhile. A reply exists already, so it
//! can't wait without holding memory, and is refused instead.

mod bodies;
mod counter;
mod size;

use bytes::Bytes;

use super::Settings;
use counter::Counter;

pub use bodies::{BodyMemory, BodyShare};
pub use counter::Counted;
pub use size::{MAX_UNCOUNTED_BYTES, Size};

const SMALL_BODIES_BYTES: usize = 8 << 20;
const MEDIUM_BODIES_BYTES: usize = 16 << 20;
/// How many bodies of the largest allowed length fit at once.
const LARGEST_BODIES: usize = 5;

#[derive(Debug, thiserror::Error)]
#[error("the memory for {0} of this size is in use; try again shortly")]
pub struct OutOfMemory(pub &'static str);

/// Both arrays are indexed by [`Size`].
pub struct Budget {
    bodies: [BodyMemory; 3],
    replies: [Counter; 3],
}

impl Budget {
    pub fn new(settings: &Settings) -> Self {
        let large_bodies_bytes = LARGEST_BODIES * settings.max_body_bytes;
        Self {
            bodies: [SMALL_BODIES_BYTES, MEDIUM_BODIES_BYTES, large_bodies_bytes]
                .map(|bytes| BodyMemory::new(bytes, settings.queue)),
            replies: settings.reply_bytes.map(Counter::new),
        }
    }

    pub fn for_body(&self, bytes: usize) -> &BodyMemory {
        &self.bodies[Size::of(bytes) as usize]
    }

    /// The reply's share, or `None` if it is too small to count.
    pub fn take_for_reply(&self, bytes: usize) -> Result<Option<Counted>, OutOfMemory> {
        if bytes <= MAX_UNCOUNTED_BYTES {
            return Ok(None);
        }
        let share = self.replies[Size::of(bytes) as usize].try_add(bytes);
        share.map(Some).ok_or(OutOfMemory("replies"))
    }

    pub fn used(&self) -> usize {
        let bodies = self.bodies.iter().map(BodyMemory::used);
        bodies.chain(self.replies.iter().map(Counter::value)).sum()
    }

    pub fn limit(&self) -> usize {
        let bodies = self.bodies.iter().map(BodyMemory::limit);
        bodies.chain(self.replies.iter().map(|replies| replies.limit)).sum()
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
    async fn large_bodies_and_replies_leave_the_other_parts_alone() {
        let budget = Budget::new(&Settings::default());
        let take_body = |bytes| budget.for_body(bytes).take(bytes).now_or_never();
        let bodies: Vec<_> = std::iter::from_fn(|| take_body(MIB)).collect();
        let replies: Vec<_> = std::iter::from_fn(|| budget.take_for_reply(MIB).ok()).collect();
        assert_eq!((bodies.len(), replies.len(), budget.used()), (40, 32, 72 * MIB));

        for bytes in [MIB / 8, MIB / 2] {
            assert!(take_body(bytes).is_some_and(|share| share.is_ok()));
            assert!(budget.take_for_reply(bytes).is_ok());
        }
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
