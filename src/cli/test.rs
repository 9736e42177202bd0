use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::signal::unix::SignalKind;

use super::args::{SuiteArgs, up_to};
use super::{NEGATIVE, Outcome, SUCCESS, case_folder, console, signals};
use crate::judge::Verdict;
use crate::machine::cores;
use crate::report::TestRun;
use crate::runner::{self, Options, Orphans, Progress, Solution};
use crate::suite;

/// Run a local solution on the suite; on failure, shrink the input and name the mistake
#[derive(clap::Args)]
#[command(after_help = "\
This is no sandbox: COMMAND runs with your rights, so run only code that you trust.

Examples:
  snake-judge test -- python3 snake.py
  snake-judge test --count 1000 --time-limit 0.5 -- ./a.out
  snake-judge test --cases tests --json -- java Main")]
pub struct Args {
    #[command(flatten)]
    suite: SuiteArgs,
    /// Use this folder's *.in, input1.txt or name.in.1 files in place of the suite
    #[arg(long, value_name = "DIR", conflicts_with_all = ["suite", "seed", "count"])]
    cases: Option<PathBuf>,
    /// Wall-clock time for one run
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    /// How many runs at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = up_to(1024))]
    jobs: Option<usize>,
    /// Stop at the first confirmed failure
    #[arg(long)]
    fail_fast: bool,
    /// Print a /v1/judge/batch reply, with how each run went and `counterexample` added
    #[arg(long)]
    json: bool,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The solution: it reads a puzzle on standard input and prints the answer
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Outcome {
    let (tests, seed) = match &args.cases {
        Some(folder) => (case_folder::read(folder)?, None),
        None => {
            let seed = args.suite.choose_seed()?;
            (suite::generate(args.suite.suite, seed, args.suite.count).collect(), Some(seed))
        }
    };
    // Emptied now, so that a bad path shows at once and an old report is never taken for this run's.
    write_junit(args, "")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("cannot start")?;

    let (program, rest) = args.command.split_first().context("give a command after `--`")?;
    let solution =
        Solution { program: program.clone(), args: rest.to_vec(), time_limit: args.time_limit };
    let options = Options { jobs: args.jobs.unwrap_or_else(cores), fail_fast: args.fail_fast };
    let bar = progress_bar(tests.len());
    let show_progress = move |progress| match progress {
        Progress::TestFinished => bar.inc(1),
        Progress::RestartingWithOneJob => {
            bar.suspend(|| {
                console::print_stderr(
                    "a failure did not repeat when run alone; testing again with --jobs 1",
                )
            });
            bar.reset();
        }
        Progress::Shrinking => bar.set_message("shrinking"),
    };

    let _orphans = Orphans::adopt();
    runtime.block_on(async {
        let stop = [
            SignalKind::interrupt(),
            SignalKind::terminate(),
            SignalKind::hangup(),
            SignalKind::quit(),
        ];
        let report = tokio::select! {
            signal = signals::first_of(&stop)? => return Ok(128 + signal as u8),
            report = runner::test(&solution, tests, options, show_progress) => TestRun { seed, ..report? },
        };
        write_junit(args, &report.junit().to_string()?)?;
        if args.json { console::print_json(&report) } else { console::print(&report) }?;
        Ok(if report.batch.verdict == Verdict::Accepted { SUCCESS } else { NEGATIVE })
    })
}

fn write_junit(args: &Args, xml: &str) -> anyhow::Result<()> {
    let Some(path) = &args.junit else { return Ok(()) };
    fs::write(path, xml).with_context(|| console::cannot_write(path))
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400, such as 0.5")
}
