//! One queue of jobs, and the blocking threads that take them in order.
//!
//! Most jobs take less time than waking a thread does, so a thread takes job after job until the
//! queue is empty.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tokio::sync::oneshot;

use super::Load;

type Job = Box<dyn FnOnce() + Send>;

pub struct Queue {
    workers: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Job>,
    /// Threads that are taking jobs from the queue.
    working: usize,
    is_about_to_start_workers: bool,
}

impl Queue {
    pub fn new(workers: usize) -> Arc<Self> {
        Arc::new(Self { workers, state: Mutex::default() })
    }

    /// `job` is given a way to ask whether its result is still wanted.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
    ) -> anyhow::Result<T> {
        let (sender, outcome) = oneshot::channel();
        self.push(Box::new(move || {
            let is_wanted = || !sender.is_closed();
            if is_wanted() {
                let result = job(&is_wanted);
                let _ = sender.send(result);
            }
        }));
        outcome.await.context("the job panicked")
    }

    pub fn has_room(&self, max_waiting: usize) -> bool {
        let Load { running, waiting } = self.load();
        running + waiting < self.workers + max_waiting
    }

    pub fn load(&self) -> Load {
        let state = self.lock();
        Load { running: state.working, waiting: state.waiting.len() }
    }

    fn push(self: &Arc<Self>, job: Job) {
        let mut state = self.lock();
        state.waiting.push_back(job);
        if state.working < self.workers && !state.is_about_to_start_workers {
            state.is_about_to_start_workers = true;
            drop(state);
            tokio::spawn(Arc::clone(self).start_workers());
        }
    }

    async fn start_workers(self: Arc<Self>) {
        // The other ready requests queue their jobs first, so that one wake-up serves them all.
        tokio::task::yield_now().await;
        let mut state = self.lock();
        let count = state.waiting.len().min(self.workers - state.working);
        state.working += count;
        state.is_about_to_start_workers = false;
        drop(state);
        for _ in 0..count {
            let queue = Arc::clone(&self);
            tokio::task::spawn_blocking(move || queue.work());
        }
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            // The job's sender is dropped, and its caller answers 500.
            let _ = catch_unwind(AssertUnwindSafe(job));
        }
    }

    /// On `None` the calling thread no longer counts as working.
    fn next_job(&self) -> Option<Job> {
        let mut state = self.lock();
        let job = state.waiting.pop_front();
        if job.is_none() {
            state.working -= 1;
        }
        job
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_job_that_is_no_longer_wanted_is_skipped() {
        static HAS_RUN: AtomicBool = AtomicBool::new(false);
        let queue = Queue::new(1);
        assert!(queue.run(|_| HAS_RUN.store(true, Relaxed)).now_or_never().is_none());
        assert!(!queue.run(|_| HAS_RUN.load(Relaxed)).await.unwrap());
    }
}
