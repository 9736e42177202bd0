//! The command line: a file for each command.

mod allocator;
mod args;
mod case_folder;
mod check;
mod command_hint;
mod console;
mod generate;
mod grade;
mod healthcheck;
mod logging;
mod programs;
mod protocol;
mod run;
mod serve;
mod signals;
mod solve;
mod suite_document;
mod test;
mod token;
mod usage;
mod user_command;
mod validate;

use std::ffi::OsString;

use clap::Parser;

use crate::grader::process::watchdog;
use crate::grader::sandbox::{cover, launcher};

const SUCCESS: u8 = 0;
const NEGATIVE: u8 = 1;
/// Bad usage or unreadable input.
const ERROR: u8 = 2;

/// A command's exit code, or why it could not do its job.
type CommandResult = anyhow::Result<u8>;

/// A judge for the Snake puzzle (Baekjoon 3190).
#[derive(Parser)]
#[command(
    version,
    propagate_version = true,
    after_help = "\
Examples:
  snake-judge serve                      answer on http://127.0.0.1:8080
  snake-judge solve 1.in                 print the second at which the snake dies
  snake-judge check 1.in 1.out           judge an output, and name the likely mistake
  snake-judge test -- python3 snake.py   find the bug in a solution
  snake-judge grade class --out grades   grade every submission in a folder"
)]
enum Command {
    Serve(serve::ServeArgs),
    Solve(solve::SolveArgs),
    Check(check::CheckArgs),
    Validate(validate::ValidateArgs),
    Generate(generate::GenerateArgs),
    Test(test::TestArgs),
    Run(run::RunArgs),
    Grade(grade::GradeArgs),
    Healthcheck(healthcheck::HealthcheckArgs),
}

/// Runs the command that `args` names, and returns the exit code.
pub fn run(args: Vec<OsString>) -> u8 {
    // The judge starts these itself, one before every confined run, and clap would slow that down.
    let hidden_command = match args.get(1).and_then(|command| command.to_str()) {
        Some(launcher::NAME) => Some(launcher::run(&args[2..])),
        Some(cover::NAME) => Some(cover::run(&args[2..])),
        Some(watchdog::NAME) => Some(watchdog::run(&args[2..])),
        _ => None,
    };
    if let Some(result) = hidden_command {
        return result.inspect_err(console::print_error).map_or(ERROR, |()| SUCCESS);
    }
    let is_check = protocol::is_check(&args);
    let command = Command::try_parse_from(protocol::without_foreign_flags(args));
    // `serve`, `test` and `grade` handle the signals themselves, because they have work to finish or programs to stop.
    if !matches!(command, Ok(Command::Serve(_) | Command::Test(_) | Command::Grade(_))) {
        signals::end_on_signals_as_process_1();
    }
    let outcome = match command {
        Ok(Command::Serve(args)) => serve::run(args),
        Ok(Command::Solve(args)) => solve::run(&args),
        Ok(Command::Check(args)) => Ok(check::run(&args)),
        Ok(Command::Validate(args)) => Ok(validate::run(&args)),
        Ok(Command::Generate(args)) => generate::run(&args),
        Ok(Command::Test(args)) => test::run(&args),
        Ok(Command::Run(args)) => run::run(&args),
        Ok(Command::Grade(args)) => grade::run(&args),
        Ok(Command::Healthcheck(args)) => healthcheck::run(&args),
        Err(error) => usage::explain(&error),
    };
    outcome.unwrap_or_else(|error| {
        // From a checker, exit code 2 would blame the contestant.
        if is_check {
            return check::fail(&error);
        }
        console::print_stderr(&format!("error: {error:#}"));
        ERROR
    })
}
