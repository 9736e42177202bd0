//! The command line: a file for each command.

mod console;
mod healthcheck;
mod logging;
mod serve;
mod signals;
mod solve;
mod usage;

use std::ffi::OsString;

use clap::Parser;

const SUCCESS: u8 = 0;
const NEGATIVE: u8 = 1;
/// Bad usage or unreadable input.
const TROUBLE: u8 = 2;

/// A command's exit code, or the one line that says why it could not do its job.
type Outcome = Result<u8, String>;

/// A judge for the Snake puzzle (Baekjoon 3190).
#[derive(Parser)]
#[command(
    version,
    propagate_version = true,
    after_help = "\
Examples:
  snake-judge serve                      answer on http://127.0.0.1:8080
  snake-judge solve 1.in                 print the second at which the snake dies"
)]
enum Command {
    Serve(serve::Args),
    Solve(solve::Args),
    Healthcheck(healthcheck::Args),
}

/// Runs the command that `args` names, and returns the exit code.
pub fn run(args: Vec<OsString>) -> u8 {
    let outcome = match Command::try_parse_from(args) {
        Ok(Command::Serve(args)) => serve::run(args),
        Ok(Command::Solve(args)) => solve::run(&args),
        Ok(Command::Healthcheck(args)) => healthcheck::run(&args),
        Err(error) => usage::explain(&error),
    };
    outcome.unwrap_or_else(|message| {
        console::complain(&format!("error: {message}"));
        TROUBLE
    })
}
