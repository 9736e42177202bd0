//! Runs every test, and confirms the failures.

use std::cell::Cell;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, future, stream};

use super::confirm::confirm;
use super::{Run, Solution};
use crate::grader::process::RunError;
use crate::suite::Test;

/// Each time-out costs the whole time limit, so no test is started after this many.
pub const MAX_TIME_OUTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: usize,
    /// The tests after the first run for which this holds are left out.
    pub stops_at: fn(&Run) -> bool,
    /// After a failure, the lessons are played in order.
    pub plays_lessons: bool,
    /// No run of the shrinking starts after this, so a slow program still gets its report.
    pub shrinking_time: Duration,
}

pub enum Progress {
    TestFinished,
    NewTotal(usize),
    RunningLessons,
    Shrinking,
}

/// One run of each test, up to where the testing stopped.
#[derive(Default)]
pub struct Round {
    /// In the order of the tests.
    pub runs: Vec<Run>,
    /// How many failures did not repeat.
    pub unrepeated: usize,
}

impl Round {
    fn time_outs(&self) -> usize {
        self.runs.iter().filter(|run| run.has_timed_out()).count()
    }

    fn has_stopped(&self, options: Options) -> bool {
        self.time_outs() >= MAX_TIME_OUTS || self.runs.iter().any(options.stops_at)
    }
}

pub async fn run_tests(
    solution: &Solution,
    tests: &[Test],
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Round, RunError> {
    let mut round = Round::default();
    // The testing goes on if the time-outs that stopped it are forgiven.
    while round.runs.len() < tests.len() && !round.has_stopped(options) {
        let mut runs = run_together(solution, tests, &round, options, on_progress).await?;
        round.unrepeated += confirm_failures(solution, &mut runs).await?;
        round.runs.append(&mut runs);
    }
    // Runs that were already under way are dropped, so that the number of jobs changes no report.
    if let Some(last) = round.runs.iter().position(options.stops_at) {
        round.runs.truncate(last + 1);
    }
    Ok(round)
}

/// Runs the tests that `round` lacks, until one of them stops the testing.
async fn run_together(
    solution: &Solution,
    tests: &[Test],
    round: &Round,
    options: Options,
    on_progress: &impl Fn(Progress),
) -> Result<Vec<Run>, RunError> {
    let (must_stop, mut time_outs) = (Cell::new(false), round.time_outs());
    let mut runs: Vec<(usize, Run)> = stream::iter(tests.iter().enumerate().skip(round.runs.len()))
        .take_while(|_| future::ready(!must_stop.get()))
        .map(|(position, test)| async move {
            solution.run(test.puzzle.clone()).await.map(|run| (position, run))
        })
        .buffer_unordered(options.jobs)
        .inspect_ok(|(_, run)| {
            on_progress(Progress::TestFinished);
            time_outs += usize::from(run.has_timed_out());
            if time_outs >= MAX_TIME_OUTS || (options.stops_at)(run) {
                must_stop.set(true);
            }
        })
        .try_collect()
        .await?;
    runs.sort_by_key(|&(position, _)| position);
    Ok(runs.into_iter().map(|(_, run)| run).collect())
}

/// Returns how many of the failures did not repeat.
async fn confirm_failures(solution: &Solution, runs: &mut [Run]) -> Result<usize, RunError> {
    let mut failures: Vec<_> = runs.iter_mut().filter(|run| run.has_failed()).collect();
    // A time-out on a short game is the likeliest to be the machine's fault.
    failures.sort_by_key(|run| run.trial.answer);

    let (mut unrepeated, mut has_time_out_repeated) = (0, false);
    for run in failures {
        // Confirming a time-out takes the whole time limit, and one is enough for the verdict.
        if run.has_timed_out() && has_time_out_repeated {
            continue;
        }
        let is_stable = confirm(solution, run).await?;
        unrepeated += usize::from(!is_stable);
        has_time_out_repeated |= run.has_timed_out();
    }
    Ok(unrepeated)
}
