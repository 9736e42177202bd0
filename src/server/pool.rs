//! Runs blocking work on a fixed number of threads, behind a queue that refuses when full.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

use super::problem;
use crate::diagnostic::{Code, Diagnostic};

/// Under load the next job is microseconds away, which is less than it takes to sleep and wake.
const LOOKS_BEFORE_SLEEP: usize = 100;

type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    workers: usize,
    queue: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Job>,
    /// Threads that are taking jobs from the queue.
    working: usize,
}

/// Calls a worker when dropped, so that a job is taken off the queue even if its client leaves.
struct Summons<'a>(&'a Arc<Pool>);

impl Drop for Summons<'_> {
    fn drop(&mut self) {
        self.0.add_worker();
    }
}

impl Pool {
    pub fn new(workers: usize, queue: usize) -> Arc<Self> {
        Arc::new(Self { workers, queue, state: Mutex::default() })
    }

    /// Runs `job`, unless this future is dropped first, as it is when the client disconnects.
    /// The job gets a function that tells whether that has happened since.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let (sender, outcome) = oneshot::channel();
        let span = tracing::Span::current();
        self.push(Box::new(move || {
            if !sender.is_closed() {
                let outcome = span.in_scope(|| job(&|| sender.is_closed()));
                let _ = sender.send(outcome);
            }
        }))?;
        // Waking a thread costs more than a small job, so let the other ready requests queue
        // theirs first.
        let summons = Summons(self);
        tokio::task::yield_now().await;
        drop(summons);
        outcome.await.unwrap_or_else(|_panicked| Err(problem::internal()))
    }

    /// How many jobs are running, and how many wait.
    pub fn load(&self) -> (usize, usize) {
        let state = self.lock();
        (state.working, state.waiting.len())
    }

    fn push(&self, job: Job) -> Result<(), Diagnostic> {
        let mut state = self.lock();
        if state.working + state.waiting.len() >= self.workers + self.queue {
            let queue = self.queue;
            let detail = format!("the queue of {queue} jobs is full; try again shortly");
            return Err(Code::Busy.because(detail));
        }
        state.waiting.push_back(job);
        Ok(())
    }

    fn add_worker(self: &Arc<Self>) {
        let mut state = self.lock();
        if state.working < self.workers && !state.waiting.is_empty() {
            state.working += 1;
            drop(state);
            let pool = Arc::clone(self);
            tokio::task::spawn_blocking(move || {
                while let Some(job) = pool.next_job() {
                    // The job's sender is dropped, and its caller answers 500.
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            });
        }
    }

    /// On `None` the calling thread has signed off.
    fn next_job(&self) -> Option<Job> {
        for _ in 0..LOOKS_BEFORE_SLEEP {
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
