//! What `test` found: the batch's verdict, and the smallest failing input.

use std::fmt;

use serde::Serialize;

use super::board::Board;
use super::{Judgement, JudgementBatch};
use crate::game::Game;
use crate::judge::{Trial, Verdict};
use crate::quote::escape;

const LINE_WIDTH: usize = 80;

#[derive(Serialize)]
pub struct TestRun {
    #[serde(flatten)]
    pub batch: JudgementBatch,
    pub counterexample: Option<Counterexample>,
}

#[derive(Serialize)]
pub struct Counterexample {
    input: String,
    expected: i64,
    found: Option<String>,
    /// Where the top suspect goes astray, else the end second.
    second: i64,
    stderr: String,
    #[serde(skip)]
    message: String,
    #[serde(skip)]
    board: Board,
}

impl Counterexample {
    pub fn new(trial: &Trial, stderr: String, game: &Game, second: i64) -> Self {
        let Judgement { expected, found, message, .. } =
            Judgement::new(trial, Vec::new(), Vec::new());
        let (input, board) = (trial.puzzle.to_string(), Board::new(&trial.puzzle, game, second));
        Self { input, expected, found, second, stderr, message, board }
    }
}

impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let JudgementBatch { verdict, passed, total, suspects, results, .. } = &self.batch;
        write!(f, "{}: {passed} of {total} tests passed", verdict)?;
        match results
            .iter()
            .find(|case| *verdict != Verdict::Accepted && case.verdict() == *verdict)
        {
            Some(first) => writeln!(f, "; the first to fail is {}", escape(&first.result.name))?,
            None => writeln!(f)?,
        }
        let Some(example) = &self.counterexample else { return Ok(()) };

        writeln!(
            f,
            "\nThe smallest failing input found:\n\n{}\n{}",
            example.input, example.message
        )?;
        if !example.stderr.is_empty() {
            writeln!(f, "\nThe end of its standard error:\n")?;
            for line in example.stderr.lines() {
                writeln!(f, "  {}", escape(&line.replace('\t', "    ")))?;
            }
        }
        if suspects.is_empty() {
            writeln!(f, "\nNo known mistake fits these outputs.")?;
        }
        for suspect in suspects {
            let (id, explains, failed) = (suspect.id, suspect.explains, total - passed);
            writeln!(f, "\nSuspect: {id} (explains {explains} of {failed} failures)")?;
            write_wrapped(f, suspect.explanation)?;
        }
        write!(f, "\n{}", example.board)
    }
}

fn write_wrapped(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    let options = textwrap::Options::new(LINE_WIDTH).initial_indent("  ").subsequent_indent("  ");
    writeln!(f, "{}", textwrap::fill(text, options))
}
