//! Watches a running program until it ends or passes a limit.

use std::io;
use std::pin::pin;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use super::capture::Capture;
use super::group::{Group, Usage};
use super::process_table::{ProcessInfo, SAMPLING_INTERVAL};
use super::stopwatch::Stopwatch;
use super::{Limit, Limits, unlinked};
use crate::grader::sandbox::Scratch;
use crate::machine::own_peak_bytes;

/// How long to wait for pipes that the program's children still hold open after it has ended.
const PIPE_GRACE: Duration = Duration::from_millis(200);
/// The wait is longer if nothing has been printed, since a child may still be passing the answer on.
const PIPE_GRACE_WITHOUT_OUTPUT: Duration = Duration::from_secs(1);

pub struct WatchedRun {
    /// `None` if the judge stopped the program.
    pub status: Option<ExitStatus>,
    pub exceeded: Option<Limit>,
    pub elapsed: Duration,
    pub usage: Usage,
}

/// Kills whatever is left of the group when it returns.
pub async fn watch(
    mut group: Group,
    capture: &mut Capture,
    limits: Limits,
    scratch: Option<&Scratch>,
) -> io::Result<WatchedRun> {
    let started = Instant::now();
    let mut deadline = pin!(sleep(limits.wall_time));
    // Where the limit is on CPU time, the clock is there only to end a program that waits.
    let mut stopwatch = limits.cpu_time.map(|_| Stopwatch::start());
    let mut next_sample = pin!(sleep(SAMPLING_INTERVAL));
    // A limit on address space would be simpler, but Java and Node don't start under one.
    let needs_samples =
        limits.cpu_time.is_some() || limits.memory_bytes.is_some() || limits.threads.is_some();
    let has_one_process = scratch.is_some_and(Scratch::has_one_process);
    let ended_or_stopped = loop {
        tokio::select! {
            biased;
            ended = group.wait() => break Ok(ended?),
            () = &mut deadline, if stopwatch.is_none() => break Err(Limit::WallTime),
            () = &mut next_sample, if needs_samples => {
                let members = group.members(has_one_process);
                let exceeded = first_exceeded(limits, Usage::of(&members));
                if let Some(limit) = exceeded.or_else(|| full_scratch(scratch, &members)) {
                    break Err(limit);
                }
                if let Some(stopwatch) = &mut stopwatch {
                    stopwatch.add_sample();
                    if stopwatch.has_passed(limits.wall_time, &members) {
                        break Err(Limit::WallTime);
                    }
                }
                next_sample.set(sleep(SAMPLING_INTERVAL));
            }
            read = capture.read(), if !capture.is_finished() => {
                read?;
                if capture.is_too_long() {
                    break Err(Limit::Output);
                }
            }
        }
    };
    let elapsed = started.elapsed();

    let (ended, last_sample) = match ended_or_stopped {
        Ok(ended) => (ended, Usage::default()),
        Err(_) => {
            let last_sample = Usage::of(&group.members(has_one_process));
            group.kill();
            // The leader may have left its group, so it is killed by itself too.
            let _ = group.leader.kill();
            (group.wait().await?, last_sample)
        }
    };
    read_the_rest(capture, ended_or_stopped.is_ok()).await?;

    let usage = Usage {
        cpu_time: last_sample.cpu_time.max(ended.rusage.utime + ended.rusage.stime),
        memory_bytes: last_sample.memory_bytes.max(ended.rusage.maxrss),
        ..last_sample
    };
    // Linux starts a child's peak at its parent's, so a peak below the judge's own proves nothing.
    let is_proven =
        |&limit: &Limit| limit != Limit::Memory || Some(usage.memory_bytes) > own_peak_bytes();
    // The program may have passed a limit after the last sample.
    let exceeded = if capture.is_too_long() {
        Some(Limit::Output)
    } else {
        first_exceeded(limits, usage)
            .filter(is_proven)
            .or(ended_or_stopped.err())
            .or_else(|| full_scratch(scratch, &[]))
    };
    Ok(WatchedRun {
        status: ended_or_stopped.ok().map(|ended| ended.status),
        exceeded,
        elapsed,
        usage,
    })
}

fn first_exceeded(limits: Limits, usage: Usage) -> Option<Limit> {
    if limits.cpu_time.is_some_and(|limit| usage.cpu_time > limit) {
        Some(Limit::CpuTime)
    } else if limits.memory_bytes.is_some_and(|limit| usage.memory_bytes > limit) {
        Some(Limit::Memory)
    } else if limits.threads.is_some_and(|limit| usage.threads > limit) {
        Some(Limit::Threads)
    } else {
        None
    }
}

fn full_scratch(scratch: Option<&Scratch>, members: &[ProcessInfo]) -> Option<Limit> {
    let scratch = scratch?;
    scratch.is_over_limit(&unlinked::sizes(members, scratch.path())).then_some(Limit::Scratch)
}

/// A child may still be passing the output on, as in `./a.out > >(cat)`.
async fn read_the_rest(capture: &mut Capture, has_ended_by_itself: bool) -> io::Result<()> {
    timeout(PIPE_GRACE, capture.read()).await.unwrap_or(Ok(()))?;
    if has_ended_by_itself && capture.stdout.is_empty() {
        timeout(PIPE_GRACE_WITHOUT_OUTPUT, capture.read()).await.unwrap_or(Ok(()))?;
    }
    Ok(())
}
