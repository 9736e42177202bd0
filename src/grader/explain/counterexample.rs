//! A failing input, and the right game on it.

use std::fmt;

use serde::Serialize;

use super::board::Board;
use super::case::judgement;
use crate::game::{Cause, Event, Step};
use crate::grader::process::ProcessRecord;
use crate::judge::{Failure, LikelyCauses, Trial};
use crate::quote::escaped_lines;
use crate::report::Judgement;

#[derive(Serialize)]
pub struct Counterexample {
    pub(super) input: String,
    expected: i64,
    found: Option<String>,
    /// Where the top suspect's game first differs from the right one, else the end second.
    second: i64,
    stderr: String,
    #[serde(skip)]
    message: String,
    /// How the run ended, as the end of a sentence that starts with "the program".
    #[serde(skip)]
    ending: String,
    /// How the run ended is the best evidence, so the report starts with it.
    #[serde(skip)]
    pub(super) comes_first: bool,
    #[serde(skip)]
    game: RightGame,
}

/// As much of the right game as helps with this failure.
#[derive(Default)]
pub struct RightGame {
    pub steps: Vec<Step>,
    /// The second that the program printed, if the right game goes on after it.
    pub early_end: Option<i64>,
    pub board: Option<Board>,
}

impl Counterexample {
    pub fn new(
        trial: &Trial,
        process: ProcessRecord,
        second: i64,
        game: RightGame,
        comes_first: bool,
    ) -> Self {
        let Judgement { expected, found, message, .. } =
            judgement(trial, &process, LikelyCauses::default());
        let mut ending = process.describe_failure().unwrap_or_else(|| match &found {
            Some(output) if !output.is_empty() => {
                format!("printed `{output}`, which is no plain integer")
            }
            _ => "ended normally, but printed nothing".to_owned(),
        });
        if process.failure() == Some(Failure::TimeLimitExceeded) {
            ending += &format!(", on a game that ends at second {expected}");
        }
        Self {
            ending,
            input: trial.puzzle.to_string(),
            expected,
            found,
            second,
            stderr: process.stderr,
            message,
            comes_first,
            game,
        }
    }

    pub(super) fn write_ending(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\nThe program {}.", self.ending)?;
        self.write_stderr(f)
    }

    fn write_stderr(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.stderr.is_empty() {
            writeln!(f, "\nIts standard error:\n")?;
        }
        escaped_lines(&self.stderr).try_for_each(|line| writeln!(f, "  {line}"))
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n{}", self.input, self.message)?;
        if !self.comes_first {
            self.write_stderr(f)?;
        }
        if !self.game.steps.is_empty() {
            writeln!(f, "\nThe right game, to compare with a debug print:\n")?;
            writeln!(f, "  second  head        tail        length")?;
            self.game.steps.iter().try_for_each(|step| write_step(f, step))?;
        }
        if let Some(second) = self.game.early_end {
            writeln!(
                f,
                "\nYour program ends the game at second {second}, but the snake lives on."
            )?;
        }
        self.game.board.iter().try_for_each(|board| write!(f, "\n{board}"))
    }
}

fn write_step(f: &mut fmt::Formatter, step: &Step) -> fmt::Result {
    let Step { second, head, tail, length, .. } = step;
    let event = match step.event {
        Event::Move => None,
        Event::Apple => Some("eats".to_owned()),
        Event::Crash(Cause::Wall) => Some("hits the wall".to_owned()),
        Event::Crash(Cause::Body) => Some("hits itself".to_owned()),
    };
    let turn = step
        .turn
        .map(|turn| format!("turns {} to head {}", turn.letter(), step.heading.turned(turn)));
    let remarks: Vec<_> = event.into_iter().chain(turn).collect();
    let (head, tail, remarks) = (head.to_string(), tail.to_string(), remarks.join(", then "));
    writeln!(
        f,
        "{}",
        format!("  {second:>6}  {head:<12}{tail:<12}{length:>6}  {remarks}").trim_end()
    )
}
