//! Facts about a program's runs that point to its bug, whether or not that is a known mistake.

mod outputs;
mod shared_trait;
mod traits;

use serde::Serialize;

use super::{Failure, Trial, Verdict};

#[derive(Clone, Serialize)]
pub struct Clue {
    pub code: ClueCode,
    /// A fact with its counts, and then what to look at.
    pub explanation: String,
}

/// Once released, a code keeps its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ClueCode {
    Unstable,
    NoOutput,
    SameOutput,
    ExtraText,
    GameLength,
    BoardSize,
    AppleCount,
    TurnCount,
    TurnSecond,
    SnakeLength,
    Ending,
    TurnMade,
    AfterLastTurn,
}

pub(super) fn unstable(unrepeated: usize, failures: usize) -> Clue {
    let explanation = format!(
        "Of the {failures} tests that failed, {unrepeated} passed when run again, alone both times. \
         Look for an uninitialised variable, a read past the end of an array, or anything else that \
         differs from run to run."
    );
    Clue { code: ClueCode::Unstable, explanation }
}

pub fn clues_of_one(trial: &Trial) -> Vec<Clue> {
    outputs::extra_text(&[trial]).into_iter().collect()
}

/// The likeliest cause comes first.
pub(super) fn clues_of_many<E>(
    trials: &[&Trial],
    has_suspects: bool,
    checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Vec<Clue>, E> {
    let has_run = |trial: &&Trial| trial.verdict() != Verdict::Failed(Failure::CompileError);
    let runs: Vec<_> = trials.iter().copied().filter(has_run).collect();
    if let Some(clue) = outputs::no_output(&runs) {
        return Ok(vec![clue]);
    }
    let same_output = outputs::same_output(&runs);
    let is_explained = has_suspects || same_output.is_some();
    let shared_trait = if is_explained { None } else { shared_trait::find(&runs, checkpoint)? };
    Ok([same_output, outputs::extra_text(&runs), shared_trait].into_iter().flatten().collect())
}
