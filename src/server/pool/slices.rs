//! Workers that long jobs share in turn. tokio's `Semaphore` is first come, first served.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::Context;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Load, queue_is_full};
use crate::server::error::{ApiError, ClientLeft};

const SLICE: Duration = Duration::from_millis(2);

pub struct SlicedWorkers {
    worker_count: usize,
    queue_length: usize,
    /// Held from a job's arrival to its end.
    admitted: Arc<Semaphore>,
    /// Held from its first slice to its end.
    started: Arc<Semaphore>,
    /// Held during a slice.
    workers: Arc<Semaphore>,
}

impl SlicedWorkers {
    pub fn new(worker_count: usize, max_started: usize, queue_length: usize) -> Self {
        Self {
            worker_count,
            queue_length,
            admitted: Arc::new(Semaphore::new(worker_count + queue_length)),
            started: Arc::new(Semaphore::new(max_started)),
            workers: Arc::new(Semaphore::new(worker_count)),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Slices) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let admitted = Arc::clone(&self.admitted).try_acquire_owned();
        let admitted = admitted.map_err(|_| queue_is_full(self.queue_length))?;
        let started = Arc::clone(&self.started).acquire_owned().await.context("no pool")?;
        let worker = Arc::clone(&self.workers).acquire_owned().await.context("no pool")?;

        let request = Arc::new(());
        let mut slices = Slices {
            request: Arc::downgrade(&request),
            workers: Arc::clone(&self.workers),
            worker: Some(worker),
            slice_start: Instant::now(),
        };
        let span = tracing::Span::current();
        let thread = tokio::task::spawn_blocking(move || {
            // The thread outlives a dropped future, so the permits have to be in here.
            let _permits = (admitted, started);
            span.in_scope(|| job(&mut slices))
        });
        thread.await.context("the job failed")?
    }

    pub fn load(&self) -> Load {
        let running = self.worker_count - self.workers.available_permits();
        let admitted = self.worker_count + self.queue_length - self.admitted.available_permits();
        Load { running, waiting: admitted.saturating_sub(running) }
    }
}

/// A running job's hold on a worker.
pub struct Slices {
    /// Dangles once the request's future has been dropped.
    request: Weak<()>,
    workers: Arc<Semaphore>,
    worker: Option<OwnedSemaphorePermit>,
    slice_start: Instant,
}

impl Slices {
    /// If the slice is used up, blocks until every other job has had one.
    pub fn checkpoint(&mut self) -> Result<(), ClientLeft> {
        if self.slice_start.elapsed() >= SLICE {
            drop(self.worker.take());
            let next_turn = Arc::clone(&self.workers).acquire_owned();
            self.worker = Handle::current().block_on(next_turn).ok();
            self.slice_start = Instant::now();
        }
        if self.request.strong_count() == 0 { Err(ClientLeft) } else { Ok(()) }
    }
}
