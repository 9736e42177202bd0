use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::programs::{prepare_sandboxes, progress_bar, run_programs, start_watchdog};
use super::suite_document::SuiteDocument;
use super::user_command::{self, LimitArgs};
use super::{CommandResult, SUCCESS, console};
use crate::grader::explain::feedback;
use crate::grader::explain::for_student::{self, Explanation};
use crate::grader::fault::Fault;
use crate::grader::runner::{self, MAX_TIME_OUTS, Run};
use crate::grader::submission::{Choice, Listing, Project, Search, SubmissionPath, Tried};
use crate::grader::toolchain::Toolchains;
use crate::judge::Verdict;
use crate::quote::quote;

const SUBMISSION_FAULT: u8 = 3;

/// Run a solution on a reply of /v1/tests, and print the body for /v1/judge/batch
#[derive(clap::Args)]
#[command(
    override_usage = "snake-judge run [OPTIONS] <PATH>\n       snake-judge run [OPTIONS] -- <COMMAND>...",
    after_help = "\
The reply comes on standard input. PATH's program is found, built and confined as by `grade`, with its language's limits.
COMMAND runs with your rights, and with the two limits that the flags set.
Standard error explains a failure, as `grade`'s feedback does.
The exit code is 0 if the body is written, whatever the solution did. It is 3 if PATH can't be judged
through its own fault, and 2 for any other fault.

Examples:
  curl -fsS \"$URL/v1/tests?suite=hidden\" | snake-judge run snake.py | curl -fsS --json @- \"$URL/v1/judge/batch\"
  snake-judge run project.zip --main Main.java < tests.json
  snake-judge run --time-limit 0.5 -- ./a.out < tests.json"
)]
pub struct RunArgs {
    /// One source in C, C++, Java, Python or JavaScript, or a folder or zip
    #[arg(required_unless_present = "command", conflicts_with_all = ["command", "time_limit", "memory_limit"])]
    path: Option<PathBuf>,
    /// The file that alone counts in a folder or zip [default: the best of its programs]
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    main: Option<String>,
    /// Run PATH with your own rights, so that it could read your secrets or change your files
    #[arg(long, conflicts_with = "command")]
    no_sandbox: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// A solution that is ready to run: it reads a puzzle on standard input and prints the answer
    #[arg(value_name = "COMMAND", last = true)]
    command: Vec<OsString>,
}

pub fn run(args: &RunArgs) -> CommandResult {
    let suite = SuiteDocument::from_stdin()?;
    let _watchdog = start_watchdog()?;
    let work = async {
        match &args.path {
            Some(path) => run_submission(args, path, suite)
                .await
                .map_err(|fault| fault.context(format!("{}: cannot run it", path.display()))),
            None => run_command(args, suite).await.map_err(Fault::Machine),
        }
    };
    match run_programs(work)? {
        Ok(Ok(body)) => console::print_json(&body).map(|()| SUCCESS),
        Ok(Err(Fault::Submission(error))) => {
            console::print_error(&error);
            Ok(SUBMISSION_FAULT)
        }
        Ok(Err(Fault::Machine(error))) => Err(error),
        Err(interrupted) => Ok(interrupted.exit_code),
    }
}

async fn run_submission(args: &RunArgs, path: &Path, suite: SuiteDocument) -> Result<Value, Fault> {
    let path = SubmissionPath::resolve(path).map_err(Fault::machine)?;
    let project = read_project(&path, args.main.as_deref())?;
    let (sandboxes, _scratch) =
        prepare_sandboxes(&path.real, None, args.no_sandbox).map_err(Fault::Machine)?;
    let toolchains = Toolchains::new(sandboxes);

    let bar = progress_bar(suite.tests.len());
    let show_progress = |finished| bar.set_position(finished as u64);
    let no_spare_jobs = Semaphore::new(0);
    let Choice { best, doubt, .. } =
        Search::new(&project, &toolchains, &suite.tests, &no_spare_jobs, &show_progress)
            .run()
            .await?;
    bar.finish_and_clear();

    let Tried { build, hidden: runs, .. } = &best;
    if build.has_compiled() {
        print_count(&suite, runs);
    } else {
        print_lines(&feedback::compile_error_line(&build.compile));
    }
    print_lines(&feedback::counted_source(&project, &best));
    if best.verdict() != Verdict::Accepted {
        let toolchain = toolchains.get(build.language).await?;
        print_explanation(
            for_student::of_submission(&project, &best, toolchain, &suite.tests).await,
        );
    }
    match doubt {
        Some(reason) => Err(Fault::submission(reason)),
        None if build.has_compiled() => Ok(suite.with_runs(runs)),
        None => Ok(suite.with_compile_error()),
    }
}

fn read_project(path: &SubmissionPath, main_name: Option<&str>) -> Result<Project, Fault> {
    let project = Project::of(Listing::of(&path.content(None))?, main_name)?;
    if let Some(name) = main_name.filter(|_| !project.has_named_program()) {
        return Err(Fault::submission(format!("--main {} names no program in it", quote(name))));
    }
    Ok(project)
}

async fn run_command(args: &RunArgs, suite: SuiteDocument) -> Result<Value> {
    let solution = user_command::solution(&args.command, &args.limits)?;
    let bar = progress_bar(suite.tests.len());
    let round =
        runner::run_tests(&solution, &suite.tests, for_student::OPTIONS, &move |_| bar.inc(1))
            .await;
    let round = round.map_err(|error| user_command::explain(error, "run", &args.command))?;
    print_count(&suite, &round.runs);
    if round.runs.iter().any(Run::has_failed) {
        print_explanation(for_student::of_command(&solution, &suite.tests, &round).await);
    }
    Ok(suite.with_runs(&round.runs))
}

fn print_count(suite: &SuiteDocument, runs: &[Run]) {
    let (made, total) = (runs.len(), suite.tests.len());
    let reason = if made < total {
        format!(", and stopped after {MAX_TIME_OUTS} time-outs")
    } else {
        String::new()
    };
    console::print_stderr(&format!("ran {made} of {total} cases{reason}"));
}

/// The runs can be judged without their explanation, so a fault in it changes no exit code.
fn print_explanation(explanation: Result<Explanation>) {
    match explanation {
        Ok(Explanation { text, .. }) => print_lines(&format!("{text}\n")),
        Err(error) => console::print_error(&error.context(for_student::CANNOT_EXPLAIN)),
    }
}

fn print_lines(text: &str) {
    text.lines().for_each(console::print_stderr);
}
