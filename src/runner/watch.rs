//! Watches a running program until it ends or passes a limit.

use std::io;
use std::pin::pin;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use super::capture::Capture;
use super::group::{Group, Usage};
use crate::judge::Failure;
use crate::machine::own_peak_bytes;
use crate::report::Limits;

const SAMPLING_INTERVAL: Duration = Duration::from_millis(20);
/// How long to wait for pipes that the program's children still hold open after it has ended.
const PIPE_GRACE: Duration = Duration::from_millis(200);
/// The same when nothing has been printed, and the answer may still be on its way through a child.
const PIPE_GRACE_WITHOUT_OUTPUT: Duration = Duration::from_secs(1);

pub struct Ending {
    /// `None` if the judge stopped the program.
    pub status: Option<ExitStatus>,
    pub failure: Option<Failure>,
    pub elapsed: Duration,
    pub usage: Usage,
}

pub async fn watch(mut group: Group, capture: &mut Capture, limits: Limits) -> io::Result<Ending> {
    let started = Instant::now();
    let (mut deadline, mut sampled) = (pin!(sleep(limits.time)), Usage::default());
    let mut next_sample = tokio::time::interval(SAMPLING_INTERVAL);
    let is_over_memory_limit = |bytes| limits.memory_bytes.is_some_and(|limit| bytes > limit);
    let ended_or_stopped = loop {
        tokio::select! {
            biased;
            ended = group.wait() => break Ok(ended?),
            () = &mut deadline => break Err(Failure::TimeLimitExceeded),
            // A limit on address space would be simpler, but Java and Node don't start under one.
            _ = next_sample.tick(), if limits.memory_bytes.is_some() => {
                if is_over_memory_limit(group.sample().memory_bytes) {
                    break Err(Failure::MemoryLimitExceeded);
                }
                next_sample.reset();
            }
            read = capture.read(), if !capture.is_finished() => {
                read?;
                if capture.is_too_long() {
                    break Err(Failure::OutputLimitExceeded);
                }
            }
        }
    };
    let elapsed = started.elapsed();

    let ended = match ended_or_stopped {
        Ok(ended) => ended,
        Err(_) => {
            sampled = group.sample();
            group.kill();
            // It may have left its group.
            let _ = group.leader.kill();
            group.wait().await?
        }
    };
    read_the_rest(capture, ended_or_stopped.is_ok()).await?;

    let usage = Usage {
        cpu_time: sampled.cpu_time.max(ended.rusage.utime + ended.rusage.stime),
        memory_bytes: sampled.memory_bytes.max(ended.rusage.maxrss),
    };
    // Linux starts a child's peak at its parent's, so a peak below the judge's own proves nothing.
    let has_peaked_over =
        is_over_memory_limit(usage.memory_bytes) && Some(usage.memory_bytes) > own_peak_bytes();
    let failure = match ended_or_stopped {
        _ if capture.is_too_long() => Some(Failure::OutputLimitExceeded),
        _ if has_peaked_over => Some(Failure::MemoryLimitExceeded),
        Err(failure) => Some(failure),
        Ok(_) if !ended.status.success() => Some(Failure::RuntimeError),
        Ok(_) => None,
    };
    Ok(Ending { status: ended_or_stopped.ok().map(|ended| ended.status), failure, elapsed, usage })
}

/// A child may still be passing the output on, as in `./a.out > >(cat)`.
async fn read_the_rest(capture: &mut Capture, has_ended_by_itself: bool) -> io::Result<()> {
    timeout(PIPE_GRACE, capture.read()).await.unwrap_or(Ok(()))?;
    if has_ended_by_itself && capture.stdout.is_empty() {
        timeout(PIPE_GRACE_WITHOUT_OUTPUT, capture.read()).await.unwrap_or(Ok(()))?;
    }
    Ok(())
}
