use std::path::{Path, PathBuf};

use clap::value_parser;

use super::{CommandResult, ERROR, SUCCESS, console};
use crate::input::{Reading, Source};
use crate::report::{Simulation, TracePage, TraceRange};

/// Print the second at which the snake dies, one line a puzzle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  snake-judge solve 1.in 2.in
  echo '{\"size\": 6, \"turns\": [[3, \"D\"]]}' | snake-judge solve --json
  snake-judge solve --trace-from 9990 long.in")]
pub struct SolveArgs {
    /// Text or JSON; a text may hold several puzzles, in up to 64 MiB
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
    /// Print at most this many steps [default: 10000]
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(i64).range(1..))]
    trace_limit: Option<i64>,
}

pub fn run(args: &SolveArgs) -> CommandResult {
    let mut code = SUCCESS;
    for path in &args.files {
        match read_checked(path) {
            Ok(bytes) => {
                Source::new(&bytes).read_each(usize::MAX, |reading| solve(args, path, reading))?;
            }
            Err(error) => {
                console::print_error(&error);
                code = ERROR;
            }
        }
    }
    Ok(code)
}

/// Reads the file's puzzles once without keeping them, so that a faulty file gets no answers.
fn read_checked(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = console::read(path)?;
    let checked = Source::new(&bytes).read_each(usize::MAX, |_| Ok(()));
    checked.map_err(|error| console::locate_error(path, &error))?;
    Ok(bytes)
}

fn solve(args: &SolveArgs, path: &Path, reading: Reading) -> anyhow::Result<()> {
    console::warn(path, &reading.warnings);
    let Some(range) = TraceRange::requested(args.trace, args.trace_from, args.trace_limit) else {
        let simulation = Simulation::play(reading);
        return if args.json {
            console::print_json(&simulation)
        } else {
            console::print(&simulation)
        };
    };
    let page =
        if args.json { TracePage::json(reading, range) } else { TracePage::text(reading, range) };
    let next_page = page.next_page;
    console::print_pieces(page)?;
    if let Some(TraceRange { from: next, .. }) = next_page {
        let name = console::name(path);
        console::print_stderr(&format!(
            "{name}: warning: the trace goes on; use --trace-from {next}"
        ));
    }
    Ok(())
}
