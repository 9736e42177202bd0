//! Files and standard streams, as every command uses them.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::input::{Reading, Source};
use crate::quote::escape;

pub const STDIN: &str = "-";

/// Many of the largest puzzles fit. Without a limit, an endless input would take all memory.
const MAX_FILE_MIB: usize = 64;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let max_bytes = MAX_FILE_MIB << 20;
    let bytes = read_start(path, max_bytes + 1).with_context(|| cannot_read(path))?;
    ensure!(
        bytes.len() <= max_bytes,
        "{}: over_limit: it is larger than {MAX_FILE_MIB} MiB; split it",
        name(path)
    );
    Ok(bytes)
}

pub fn read_start(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let file: Box<dyn Read> =
        if path == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    file.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_puzzle(path: &Path) -> Result<Reading> {
    Source::new(&read(path)?).read().map_err(|fault| locate_error(path, &fault))
}

pub fn cannot_read(path: &Path) -> String {
    format!("{}: cannot read it", name(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}

/// `file:line: LABEL: detail`, which editors can follow.
fn locate(path: &Path, label: impl Display, diagnostic: &Diagnostic) -> String {
    let name = name(path);
    match diagnostic.place.line {
        Some(line) => format!("{name}:{line}: {label}: {}", diagnostic.detail),
        None => format!("{name}: {label}: {diagnostic}"),
    }
}

pub fn locate_error(path: &Path, error: &Diagnostic) -> anyhow::Error {
    anyhow!(locate(path, error.code, error))
}

pub fn warn(path: &Path, warnings: &[Diagnostic]) {
    for warning in warnings {
        print_stderr(&locate(path, "warning", warning));
    }
}

/// Writes one line to standard error. Unlike `eprintln!`, it survives a closed stream.
pub fn print_stderr(line: &str) {
    let _ = io::stderr().write_all((without_ci_commands(&escape(line)) + "\n").as_bytes());
}

/// CI systems obey `##[`, `##vso[` and `##teamcity[` anywhere in a line of their log, and `::` after
/// any spaces at its start.
fn without_ci_commands(line: &str) -> String {
    let words = line.trim_start();
    let mut text = line[..line.len() - words.len()].to_owned();
    if words.starts_with("::") {
        text.push('\\');
    }
    for character in words.chars() {
        let before_word = || text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        if character == '[' && before_word().ends_with("##") {
            text.push('\\');
        }
        text.push(character);
    }
    text
}

/// Writes an error and its causes as one line.
pub fn print_error(error: &anyhow::Error) {
    print_stderr(&format!("{error:#}"));
}

pub fn print(text: impl Display) -> Result<()> {
    write_out(|out| write!(out, "{text}"))
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    write_out(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

pub fn print_pieces(mut pieces: impl Iterator<Item = Vec<u8>>) -> Result<()> {
    write_out(|out| pieces.try_for_each(|piece| out.write_all(&piece)))
}

/// A closed pipe is no failure: the reader has what it wanted.
fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

pub fn name(path: &Path) -> String {
    if path == STDIN { "<stdin>".to_owned() } else { path.display().to_string() }
}
