//! Runs blocking work. Each [`Size`] has its own workers, so a request never waits for a larger one.

mod queue;
mod slices;

use std::sync::Arc;

use super::error::Refusal;
use super::{ApiError, Size};
use queue::Queue;
use slices::SlicedWorkers;

pub use slices::Slices;

/// Jobs in progress for each worker. They hold their parsed cases, so their number is bounded.
const ORDINARY_JOBS: usize = 8;
const LARGE_JOBS: usize = 2;

pub struct Pool {
    small: Arc<Queue>,
    ordinary: SlicedWorkers,
    large: SlicedWorkers,
}

pub struct Load {
    pub running: usize,
    pub waiting: usize,
}

/// Every job in progress has a thread, though only `workers` of each size run at once.
pub fn max_threads(workers: usize) -> usize {
    workers * (1 + ORDINARY_JOBS + LARGE_JOBS)
}

impl Pool {
    pub fn new(workers: usize, queue: usize) -> Self {
        Self {
            small: Queue::new(workers, queue),
            ordinary: SlicedWorkers::new(workers, workers * ORDINARY_JOBS, queue),
            large: SlicedWorkers::new(workers, workers * LARGE_JOBS, queue),
        }
    }

    /// Runs `job` in one piece, unless this future is dropped first, as when the client leaves.
    pub async fn run<T: Send + 'static>(
        &self,
        size: Size,
        job: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        match size {
            Size::Small => self.small.run(job).await,
            Size::Ordinary | Size::Large => self.run_in_slices(size, |_| job()).await,
        }
    }

    /// Runs a job of many cases, which calls [`Slices::checkpoint`] between them.
    pub async fn run_in_slices<T: Send + 'static>(
        &self,
        size: Size,
        job: impl FnOnce(&mut Slices) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        match size {
            Size::Small | Size::Ordinary => self.ordinary.run(job).await,
            Size::Large => self.large.run(job).await,
        }
    }

    pub fn load(&self) -> Load {
        let loads = [self.small.load(), self.ordinary.load(), self.large.load()];
        Load {
            running: loads.iter().map(|load| load.running).sum(),
            waiting: loads.iter().map(|load| load.waiting).sum(),
        }
    }
}

fn queue_is_full(length: usize) -> ApiError {
    Refusal::Busy.because(format!("the queue of {length} jobs is full; try again shortly"))
}
