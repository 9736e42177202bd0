use std::convert::Infallible;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::console;
use super::protocol::{CheckOutcome, JURY_FAULT, Protocol};
use crate::diagnostic::Diagnostic;
use crate::input::Reading;
use crate::judge::{Attempt, Failure, LikelyCauses, Output, Trial, check_expected};
use crate::quote::escape;
use crate::report::Judgement;

const MAX_OUTPUT_BYTES: usize = 16 << 20;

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
pub struct CheckArgs {
    /// How the files are given and what the exit code means
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
    /// testlib's `-appes`: REPORT is XML
    #[arg(long, hide = true)]
    appes: bool,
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

pub fn run(args: &CheckArgs) -> u8 {
    let files = match arrange(args) {
        Ok(files) => files,
        Err(error) => return fail(&error),
    };
    let (outcome, message, warnings) = judge(&files)
        .unwrap_or_else(|fault| (CheckOutcome::Fail, format!("{fault:#}"), Vec::new()));
    let line = format!("{} {message}", outcome.opening());
    if let Some(path) = &files.report {
        let report =
            if args.appes { xml_report(outcome, &message) } else { (escape(&line) + "\n").into() };
        if let Err(error) = fs::write(path, report).with_context(|| console::cannot_write(path)) {
            return fail(&error);
        }
    }
    // Judges read the verdict from the start of standard error, so warnings come after it.
    console::print_stderr(&line);
    console::warn(files.input, &warnings);
    outcome.exit_code(args.protocol)
}

/// Reports a fault that is not the contestant's.
pub fn fail(error: &anyhow::Error) -> u8 {
    console::print_stderr(&format!("FAIL {error:#}"));
    JURY_FAULT
}

fn arrange(args: &CheckArgs) -> Result<Files<'_>> {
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

/// The outcome, its message, and the warnings about the input. An error is the jury's fault.
fn judge(files: &Files) -> Result<(CheckOutcome, String, Vec<Diagnostic>)> {
    let Reading { puzzle, warnings, .. } = console::read_puzzle(files.input)?;
    let attempt = read_attempt(files.output)?;
    let is_output_missing = attempt.is_none();
    let trial = Trial::new(puzzle, attempt.unwrap_or_else(|| Attempt::Finished(Output::read(b""))));
    if let Some(path) = files.answer {
        check_expected(&console::read(path)?, trial.answer)
            .map_err(|fault| console::locate_error(path, &fault))?;
    }
    if is_output_missing {
        let message = format!("there is no output file {}", files.output.display());
        return Ok((CheckOutcome::PresentationError, message, warnings));
    }
    let Ok(causes) = LikelyCauses::of(&trial, || Ok::<_, Infallible>(()));
    let judgement = Judgement::new(&trial, Vec::new(), causes);
    Ok((CheckOutcome::of(&judgement), message(&judgement), warnings))
}

/// `None` if there is no such file.
fn read_attempt(output: &Path) -> Result<Option<Attempt>> {
    match console::read_start(output, MAX_OUTPUT_BYTES + 1) {
        Ok(bytes) if bytes.len() > MAX_OUTPUT_BYTES => {
            Ok(Some(Attempt::Failed(Failure::OutputLimitExceeded, None)))
        }
        Ok(bytes) => Ok(Some(Attempt::Finished(Output::read(&bytes)))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context(console::cannot_read(output)),
    }
}

/// Only the top suspect is explained, to keep it to one short line.
fn message(judgement: &Judgement) -> String {
    let mut line = judgement.message.clone();
    if let [top, others @ ..] = judgement.suspects.as_slice() {
        line += &format!("; suspect {}: {}", top.id, top.explanation);
        if !others.is_empty() {
            let ids: Vec<_> = others.iter().map(|suspect| suspect.id).collect();
            line += &format!(" Alternatives: {}.", ids.join(", "));
        }
    }
    line
}

/// The encoder writes characters that windows-1251 lacks as numeric references, which XML reads.
fn xml_report(outcome: CheckOutcome, message: &str) -> Vec<u8> {
    let message = quick_xml::escape::escape(escape(message));
    let xml = format!(
        r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{message}</result>"#
    );
    encoding_rs::WINDOWS_1251.encode(&(xml + "\n")).0.into_owned()
}
