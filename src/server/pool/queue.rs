//! The workers for small jobs: blocking threads that take job after job from one queue.
//!
//! A small job takes less time than waking a thread does. With `spawn_blocking` for each job behind
//! a `Semaphore`, the server answers 0.60 as many requests a second; with `spawn_blocking` alone, 0.81.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tokio::sync::oneshot;

use super::{Load, queue_is_full};
use crate::server::ApiError;

/// Under load the next job is microseconds away, which is less than it takes to sleep and wake.
const POLLS_BEFORE_SLEEP: usize = 100;

type Job = Box<dyn FnOnce() + Send>;

pub struct Queue {
    workers: usize,
    max_waiting: usize,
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
    pub fn new(workers: usize, max_waiting: usize) -> Arc<Self> {
        Arc::new(Self { workers, max_waiting, state: Mutex::default() })
    }

    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let (sender, outcome) = oneshot::channel();
        let span = tracing::Span::current();
        self.push(Box::new(move || {
            if !sender.is_closed() {
                let _ = sender.send(span.in_scope(job));
            }
        }))?;
        outcome.await.context("the job panicked")?
    }

    pub fn load(&self) -> Load {
        let state = self.lock();
        Load { running: state.working, waiting: state.waiting.len() }
    }

    fn push(self: &Arc<Self>, job: Job) -> Result<(), ApiError> {
        let mut state = self.lock();
        if state.working + state.waiting.len() >= self.workers + self.max_waiting {
            return Err(queue_is_full(self.max_waiting));
        }
        state.waiting.push_back(job);
        if state.working < self.workers && !state.is_about_to_start_workers {
            state.is_about_to_start_workers = true;
            drop(state);
            tokio::spawn(Arc::clone(self).start_workers());
        }
        Ok(())
    }

    async fn start_workers(self: Arc<Self>) {
        // Waking a thread costs more than a job, so let the other ready requests queue theirs first.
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
        for _ in 0..POLLS_BEFORE_SLEEP {
            if let Some(job) = self.lock().waiting.pop_front() {
                return Some(job);
            }
            std::thread::yield_now();
        }
        let mut state = self.lock();
        let job = state.waiting.pop_front();
        state.working -= usize::from(job.is_none());
        job
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
