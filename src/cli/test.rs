use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::Context;

use super::args::{SuiteArgs, up_to};
use super::programs::{progress_bar, run_programs};
use super::user_command::{self, LimitArgs};
use super::{CommandResult, NEGATIVE, SUCCESS, case_folder, console};
use crate::grader::explain::{self, TestRun};
use crate::grader::runner::{Options, Progress, Run};
use crate::judge::Verdict;
use crate::suite::{self, Test};

const SHRINKING_TIME: Duration = Duration::from_secs(10);

/// Run a local solution on the suite; on failure, shrink the input and name the mistake
#[derive(clap::Args)]
#[command(after_help = "\
Unless a flag chooses the tests, a program that passes the 50 public ones gets 50 hidden ones too.
This is no sandbox: COMMAND runs with your rights, so run only code that you trust.

Examples:
  snake-judge test -- python3 snake.py
  snake-judge test --count 1000 --time-limit 0.5 -- ./a.out
  snake-judge test --cases tests --json -- java Main")]
pub struct TestArgs {
    #[command(flatten)]
    suite: SuiteArgs,
    /// Use this folder's *.in, input1.txt or name.in.1 files in place of the suite
    #[arg(long, value_name = "DIR", conflicts_with_all = ["suite", "seed", "count"])]
    cases: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    /// How many runs at once; runs that share a file need 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = up_to(1024))]
    jobs: usize,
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

pub fn run(args: &TestArgs) -> CommandResult {
    let (tests, seed) = match &args.cases {
        Some(folder) => (case_folder::read(folder)?, None),
        None => {
            let seed = args.suite.choose_seed()?;
            (args.suite.generate(seed).collect(), Some(seed))
        }
    };
    // The public suite may never change, and it misses some bugs that `grade` catches.
    let further_seed = seed.filter(|_| !args.suite.has_any_flag());
    let further_tests = further_seed.into_iter().flat_map(hidden_tests);
    if let Some(path) = &args.junit {
        prepare_report_file(path).with_context(|| console::cannot_write(path))?;
    }

    let solution = user_command::solution(&args.command, &args.limits)?;
    let options = Options {
        jobs: args.jobs,
        stops_at: if args.fail_fast { Run::has_failed } else { |_| false },
        plays_lessons: true,
        shrinking_time: SHRINKING_TIME,
    };
    let show_progress = progress_display(tests.len());

    let testing = explain::test(&solution, tests, further_tests, options, show_progress);
    let report = match run_programs(testing)? {
        Ok(Ok(report)) => TestRun { seed, ..report },
        Ok(Err(error)) => return Err(user_command::explain(error, "test", &args.command)),
        Err(interrupted) => return Ok(interrupted.exit_code),
    };
    if let Some(path) = &args.junit {
        fs::write(path, report.junit().to_string()?)
            .with_context(|| console::cannot_write(path))?;
    }
    if args.json { console::print_json(&report) } else { console::print(&report) }?;
    Ok(if report.batch.verdict == Verdict::Accepted { SUCCESS } else { NEGATIVE })
}

/// The names differ from those of the public tests, since a JUnit report knows a test by its name.
fn hidden_tests(seed: i64) -> impl Iterator<Item = Test> {
    let tests = suite::hidden_tests(seed).into_iter();
    tests.map(|test| Test { name: format!("hidden-{}", test.name), ..test })
}

/// Shows a bad path before the tests are run, and leaves no file: an old report would be taken for
/// this run's, and CI servers count an empty one as a failure.
fn prepare_report_file(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match path.symlink_metadata() {
        // A link or a device, such as /dev/stdout, is not ours to remove.
        Ok(existing) if !existing.is_file() && !existing.is_dir() => Ok(()),
        _ => {
            fs::write(path, "")?;
            // A file that is mounted into a container can be written, but not removed.
            let _ = fs::remove_file(path);
            Ok(())
        }
    }
}

fn progress_display(tests: usize) -> impl Fn(Progress) {
    let bar = progress_bar(tests);
    move |progress| match progress {
        Progress::TestFinished => bar.inc(1),
        Progress::NewTotal(total) => bar.set_length(total as u64),
        Progress::RunningLessons => bar.set_message("lessons"),
        Progress::Shrinking => bar.set_message("shrinking"),
    }
}
