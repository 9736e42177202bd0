//! Runs a local solution on one puzzle.

use std::sync::OnceLock;

use super::{OwnNames, imports};
use crate::grader::process::{ProcessRecord, Program, RunError};
use crate::grader::sandbox::{Sandbox, Scratch};
use crate::judge::{Attempt, Failure, InputUse, MissingFile, Output, Trial, Verdict};
use crate::puzzle::Puzzle;

/// A program that reads a puzzle and prints its answer.
#[derive(Clone)]
pub struct Solution {
    pub program: Program,
    sandbox: Option<Sandbox>,
    own_names: OwnNames,
    /// It is looked up after the first run that leaves its input unread.
    opens_files: OnceLock<bool>,
}

/// A trial that was run here, with what is known of its process.
#[derive(Clone)]
pub struct Run {
    pub trial: Trial,
    pub process: ProcessRecord,
    /// The output, without its middle if it is long. That gets the same verdict as the whole.
    pub stdout: String,
}

impl Run {
    pub fn has_failed(&self) -> bool {
        self.trial.verdict() != Verdict::Accepted
    }

    pub fn has_timed_out(&self) -> bool {
        self.trial.verdict() == Verdict::Failed(Failure::TimeLimitExceeded)
    }
}

impl Solution {
    pub fn new(program: Program, sandbox: Option<Sandbox>, own_names: OwnNames) -> Self {
        Self { program, sandbox, own_names, opens_files: OnceLock::new() }
    }

    pub async fn run(&self, puzzle: Puzzle) -> Result<Run, RunError> {
        // In a shared folder, one run could hand its input to the next.
        let scratch = self.sandbox.as_ref().map(Scratch::new).transpose()?;
        let (stdout, mut process) = self.program.run(&puzzle.to_string(), scratch.as_ref()).await?;
        process.stderr = self.own_names.put_into(&process.stderr);
        let output = Output::read(&stdout);
        let attempt = match process.failure() {
            Some(failure) => Attempt::Failed(failure, Some(output)),
            None => Attempt::Finished(output),
        };
        let mut trial = Trial::new(puzzle, attempt);
        trial.has_waited = process.has_waited();
        if !process.has_read_input {
            let opens_files = *self.opens_files.get_or_init(|| imports::opens_files(&self.program));
            trial.input_use = if opens_files { InputUse::OpensAFile } else { InputUse::Unread };
        }
        trial.missing_file = MissingFile::in_stderr(&process.stderr);
        Ok(Run { trial, process, stdout: Output::shorten(&stdout) })
    }
}
