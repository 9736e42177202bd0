//! A bounded count that can be watched.

use tokio::sync::watch;

pub struct Counter {
    pub limit: usize,
    value: watch::Sender<usize>,
}

/// An amount that is taken off its counter when dropped.
pub struct Counted {
    amount: usize,
    value: watch::Sender<usize>,
}

impl Counter {
    pub fn new(limit: usize) -> Self {
        Self { limit, value: watch::Sender::new(0) }
    }

    pub fn value(&self) -> usize {
        *self.value.borrow()
    }

    /// Fails at the limit. Below it any amount is taken, so a large one has the same chance as a
    /// small one, and the limit may be passed once.
    pub fn try_add(&self, amount: usize) -> Option<Counted> {
        let was_added = self.value.send_if_modified(|value| {
            let has_room = *value < self.limit;
            if has_room {
                *value += amount;
            }
            has_room
        });
        was_added.then(|| Counted { amount, value: self.value.clone() })
    }

    pub fn exceeds(&self, threshold: usize) -> impl Future<Output = ()> + Send + use<> {
        let sender = self.value.clone();
        async move {
            // It fails only when every sender is gone, and one is here.
            let _ = sender.subscribe().wait_for(|&value| value > threshold).await;
        }
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.value.send_modify(|value| *value -= self.amount);
    }
}
