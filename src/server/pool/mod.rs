//! Runs blocking work so that a cheap job never waits for a costly one.
//!
//! There are four queues, each with its own workers and its own allowance of CPU time for a job. A
//! job starts in the first queue whose allowance covers its estimate. If it uses up the allowance,
//! it is interrupted and starts again in the next queue. Starting again wastes a little time, but
//! a job that waits then holds nothing but its request.

mod meter;
mod queue;

use std::sync::Arc;
use std::time::Duration;

use super::ApiError;
use super::error::{Interrupted, Refusal};
use queue::Queue;

pub use meter::Meter;

const ALLOWANCES: [Duration; 4] = [
    // An official puzzle.
    Duration::from_micros(250),
    // The suspects for one output, or a piece of a trace.
    Duration::from_micros(2_500),
    // A suite of 50, or its judge batch.
    Duration::from_millis(40),
    Duration::MAX,
];
const QUEUE_FOR_PIECES: usize = 1;

pub struct Pool {
    queues: [Arc<Queue>; ALLOWANCES.len()],
    max_waiting: usize,
}

pub struct Load {
    pub running: usize,
    pub waiting: usize,
}

pub fn max_threads(workers: usize) -> usize {
    workers * ALLOWANCES.len()
}

impl Pool {
    pub fn new(workers: usize, max_waiting: usize) -> Self {
        Self { queues: ALLOWANCES.map(|_| Queue::new(workers)), max_waiting }
    }

    /// `job` calls [`Meter::checkpoint`] between its steps. If this future is dropped, as when the
    /// client leaves, the job is skipped or ends at its next checkpoint.
    pub async fn run<T: Send + 'static>(
        &self,
        estimate: Duration,
        mut job: impl Fn(&mut Meter) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let queues = self.queues.iter().zip(ALLOWANCES);
        for (queue, allowance) in queues.filter(|&(_, allowance)| estimate <= allowance) {
            if !queue.has_room(self.max_waiting) {
                let detail =
                    format!("the queue of {} jobs is full; try again shortly", self.max_waiting);
                return Err(Refusal::Busy.because(detail));
            }
            let outcome;
            (outcome, job) = queue
                .run(move |is_wanted| (job(&mut Meter::new(allowance, is_wanted)), job))
                .await?;
            if !matches!(outcome, Err(ApiError::Interrupted(_))) {
                return outcome;
            }
        }
        Err(Interrupted.into())
    }

    /// Makes the next piece of a reply. Its status has been sent, so a full queue can't refuse it.
    pub async fn run_piece<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        Ok(self.queues[QUEUE_FOR_PIECES].run(|_| job()).await?)
    }

    pub fn load(&self) -> Load {
        let loads = self.queues.each_ref().map(|queue| queue.load());
        Load {
            running: loads.iter().map(|load| load.running).sum(),
            waiting: loads.iter().map(|load| load.waiting).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[tokio::test]
    async fn a_job_starts_again_in_each_queue_whose_allowance_it_uses_up() {
        for (estimate, queues_tried) in [(Duration::ZERO, 4), (ALLOWANCES[2], 2)] {
            let starts = AtomicUsize::new(0);
            let job = move |meter: &mut Meter| {
                let start = starts.fetch_add(1, Relaxed) + 1;
                let until = meter::cpu_time() + 2 * ALLOWANCES[2];
                while meter::cpu_time() < until {
                    meter.checkpoint()?;
                }
                Ok(start)
            };
            assert_eq!(Pool::new(1, 1).run(estimate, job).await.unwrap(), queues_tried);
        }
    }
}
