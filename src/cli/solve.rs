use std::path::{Path, PathBuf};

use clap::value_parser;

use super::{ERROR, Outcome, SUCCESS, console};
use crate::input::{Reading, Source};
use crate::report::{Simulation, TraceRange};

/// Print the second at which the snake dies, one line a puzzle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  snake-judge solve 1.in 2.in
  echo '{\"size\": 6, \"turns\": [[3, \"D\"]]}' | snake-judge solve --json
  snake-judge solve --trace-from 9990 long.in")]
pub struct Args {
    /// Text or JSON; a text may hold several puzzles
    #[arg(value_name = "FILE", default_value = console::STDIN)]
    files: Vec<PathBuf>,
    /// Print each result as /v1/simulate does
    #[arg(long)]
    json: bool,
    /// Print the state after each second
    #[arg(long)]
    trace: bool,
    /// Start the trace at this second [default: 1]
    #[arg(long, value_name = "SECOND", value_parser = value_parser!(i64).range(TraceRange::FROM))]
    trace_from: Option<i64>,
    /// Print at most this many steps [default and most: 10000]
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(i64).range(TraceRange::LIMIT))]
    trace_limit: Option<i64>,
}

pub fn run(args: &Args) -> Outcome {
    let mut code = SUCCESS;
    for path in &args.files {
        match read_all(path) {
            Ok(readings) => {
                readings.into_iter().try_for_each(|reading| solve(args, path, reading))?
            }
            Err(message) => {
                console::print_stderr(&message);
                code = ERROR;
            }
        }
    }
    Ok(code)
}

fn read_all(path: &Path) -> Result<Vec<Reading>, String> {
    let bytes = console::read(path)?;
    Source::new(&bytes).read_all(usize::MAX).map_err(|error| console::locate_error(path, &error))
}

fn solve(args: &Args, path: &Path, reading: Reading) -> Result<(), String> {
    let page = TraceRange::requested(args.trace, args.trace_from, args.trace_limit);
    let simulation = Simulation::new(reading, page);
    console::warn(path, &simulation.warnings);
    if args.json { console::print_json(&simulation) } else { console::print(&simulation) }?;
    if let Some(next) = simulation.next_page() {
        let name = console::name(path);
        console::print_stderr(&format!(
            "{name}: warning: the trace goes on; use --trace-from {next}"
        ));
    }
    Ok(())
}
