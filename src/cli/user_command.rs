//! A solution that is given as a command, and runs with the user's rights.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::up_to;
use super::command_hint;
use crate::grader::process::{Limits, LimitsFrom, Program, RunError};
use crate::grader::runner::{OwnNames, Solution};

#[derive(clap::Args)]
pub struct LimitArgs {
    /// Wall-clock time for one run
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    /// Resident memory for one run [default: no limit]
    #[arg(long, value_name = "MIB", value_parser = up_to(1 << 24))]
    memory_limit: Option<usize>,
}

pub fn solution(command: &[OsString], limits: &LimitArgs) -> Result<Solution> {
    let (program, rest) = command.split_first().context("give a command after `--`")?;
    let memory_bytes = limits.memory_limit.map(|mebibytes| (mebibytes as u64) << 20);
    let limits =
        Limits { memory_bytes, from: LimitsFrom::Flags, ..Limits::of_wall_time(limits.time_limit) };
    let program = Program { path: program.clone(), args: rest.to_vec(), limits };
    Ok(Solution::new(program, None, OwnNames::default()))
}

/// If `command` could not be started, the error may say what to give to `subcommand` instead.
pub fn explain(error: RunError, subcommand: &str, command: &[OsString]) -> anyhow::Error {
    let cannot_start = matches!(error, RunError::Start { .. });
    let hint = cannot_start.then(|| command_hint::explain(subcommand, command)).flatten();
    hint.map_or(error.into(), anyhow::Error::msg)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400, such as 0.5")
}
