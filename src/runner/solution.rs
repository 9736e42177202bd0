//! Runs a local solution on one puzzle.

use crate::judge::{Attempt, Failure, MissingFile, Output, Trial, Verdict};
use crate::process::{CUT_MARK, Process, Program, RunError};
use crate::puzzle::Puzzle;
use crate::sandbox::{Sandbox, Scratch};

/// A program that reads a puzzle and prints its answer.
#[derive(Clone)]
pub struct Solution {
    pub program: Program,
    pub sandbox: Option<Sandbox>,
    /// Each scratch path that its standard error may have, and what its author calls that.
    pub own_names: Vec<(String, String)>,
}

/// A trial that was run here, with what is known of its process.
#[derive(Clone)]
pub struct Run {
    pub trial: Trial,
    pub process: Process,
    /// Without the middle, if it is long. It gets the same verdict as the whole.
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
    pub async fn run(&self, puzzle: Puzzle) -> Result<Run, RunError> {
        // In a shared folder, one run could hand its input to the next.
        let scratch = self.sandbox.as_ref().map(Scratch::new).transpose()?;
        let (stdout, mut process) = self.program.run(&puzzle.to_string(), scratch.as_ref()).await?;
        if !self.own_names.is_empty() {
            process.stderr = with_own_names(&process.stderr, &self.own_names);
        }
        let output = Output::read(&stdout);
        let attempt = match process.failure() {
            Some(failure) => Attempt::Failed(failure, Some(output)),
            None => Attempt::Finished(output),
        };
        let mut trial = Trial::new(puzzle, attempt);
        trial.has_waited = process.has_waited();
        trial.missing_file = MissingFile::in_stderr(&process.stderr);
        Ok(Run { trial, process, stdout: Output::shorten(&stdout) })
    }
}

fn with_own_names(stderr: &str, own_names: &[(String, String)]) -> String {
    // The lines beside a cut may hold a part of a path, which can't be replaced.
    let whole_lines = match stderr.split_once(&format!("\n{CUT_MARK}\n")) {
        Some((start, end)) => {
            let start = start.rsplit_once('\n').map_or(start, |(whole, _)| whole);
            let end = end.trim_end().split_once('\n').map_or(end, |(_, whole)| whole);
            format!("{start}\n{CUT_MARK}\n{end}")
        }
        None => stderr.to_owned(),
    };
    own_names.iter().fold(whole_lines, |text, (path, own_name)| text.replace(path, own_name))
}
