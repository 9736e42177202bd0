use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::protocol::{JURY_FAULT, KATTIS_ACCEPT, KATTIS_REJECT, Protocol};
use super::{NEGATIVE, SUCCESS, console};
use crate::diagnostic::Diagnostic;
use crate::judge::{Attempt, Diagnosis, Output, Reason, Trial, check_expected};
use crate::quote::escape;
use crate::report::Judgement;

const TESTLIB_WRONG_FORMAT: u8 = 2;

/// Judge one output, as a testlib checker or a Kattis output validator
#[derive(clap::Args)]
#[command(
    override_usage = "snake-judge check INPUT OUTPUT [ANSWER [REPORT]]\n       \
                      snake-judge check --protocol kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT",
    after_help = "\
Exit codes:
  testlib  0 accepted, 1 a different number, 2 any other wrong output, 3 the jury's fault
  kattis   42 accepted, 43 wrong, 3 the jury's fault

Examples:
  python3 snake.py < 1.in | snake-judge check 1.in -
  oj test --command 'python3 snake.py' --judge-command 'snake-judge check'"
)]
pub struct Args {
    /// How the files are given and what the exit code means
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
    /// The files, in the protocol's order; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

struct Files<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: Option<&'a Path>,
    report: Option<PathBuf>,
}

pub fn run(args: &Args) -> u8 {
    let files = match arrange(args) {
        Ok(files) => files,
        Err(error) => return fail(&error),
    };
    let (code, message, warnings) = match judge(&files) {
        Ok((judgement, warnings)) => {
            (exit_code(args.protocol, &judgement), message(&judgement), warnings)
        }
        Err(fault) => (JURY_FAULT, format!("FAIL {fault:#}"), Vec::new()),
    };
    if let Some(path) = &files.report
        && let Err(error) =
            fs::write(path, escape(&message) + "\n").with_context(|| console::cannot_write(path))
    {
        return fail(&error);
    }
    // Judges read the verdict from the start of standard error, so warnings come after it.
    console::print_stderr(&message);
    console::warn(files.input, &warnings);
    code
}

/// Reports a fault that is not the contestant's.
pub fn fail(error: &anyhow::Error) -> u8 {
    console::print_stderr(&format!("FAIL {error:#}"));
    JURY_FAULT
}

fn arrange(args: &Args) -> Result<Files<'_>> {
    let files = match (args.protocol, args.files.as_slice()) {
        (Protocol::Testlib, [input, output, rest @ ..]) if rest.len() <= 2 => {
            let answer = rest.first().map(PathBuf::as_path);
            Files { input, output, answer, report: rest.get(1).cloned() }
        }
        (Protocol::Kattis, [input, answer, feedback, _flags @ ..]) => {
            let report = Some(feedback.join("judgemessage.txt"));
            Files { input, output: Path::new(console::STDIN), answer: Some(answer), report }
        }
        (Protocol::Testlib, _) => bail!("expected INPUT OUTPUT [ANSWER [REPORT]]"),
        (Protocol::Kattis, _) => bail!("expected INPUT ANSWER FEEDBACK_DIR"),
    };
    let paths = [files.input, files.output].into_iter().chain(files.answer);
    if paths.filter(|&path| path == console::STDIN).count() > 1 {
        bail!("only one of the files can be standard input");
    }
    Ok(files)
}

fn judge(files: &Files) -> Result<(Judgement, Vec<Diagnostic>)> {
    let reading = console::read_puzzle(files.input)?;
    let output = Output::read(&console::read(files.output)?);
    let trial = Trial::new(reading.puzzle, Attempt::Finished(output));
    if let Some(path) = files.answer {
        let mismatch = |fault| console::locate_error(path, &fault);
        check_expected(&console::read(path)?, trial.answer).map_err(mismatch)?;
    }
    Ok((Judgement::new(&trial, Vec::new(), Diagnosis::of(&trial)), reading.warnings))
}

fn exit_code(protocol: Protocol, judgement: &Judgement) -> u8 {
    match (protocol, judgement.reason) {
        (Protocol::Testlib, None) => SUCCESS,
        (Protocol::Testlib, Some(Reason::DifferentNumber)) => NEGATIVE,
        (Protocol::Testlib, Some(_)) => TESTLIB_WRONG_FORMAT,
        (Protocol::Kattis, None) => KATTIS_ACCEPT,
        (Protocol::Kattis, Some(_)) => KATTIS_REJECT,
    }
}

/// One line in testlib's form. Only the top suspect is explained, to keep it short.
fn message(judgement: &Judgement) -> String {
    let opening = match judgement.reason {
        None => "ok",
        Some(Reason::DifferentNumber) => "wrong answer",
        Some(_) => "wrong output format",
    };
    let mut line = format!("{opening} {}", judgement.message);
    if let [top, others @ ..] = judgement.suspects.as_slice() {
        line += &format!("; suspect {}: {}", top.id, top.explanation);
        if !others.is_empty() {
            let ids: Vec<_> = others.iter().map(|suspect| suspect.id).collect();
            line += &format!(" Alternatives: {}.", ids.join(", "));
        }
    }
    line
}
