//! Facts about a program's runs that point to its bug, whether or not that is a known mistake.

mod endings;
mod missing_file;
mod outputs;
mod shared_trait;
mod traits;

use serde::Serialize;

use super::Trial;
use super::evidence::Evidence;
use super::search::Fit;
use shared_trait::Sought;

pub use missing_file::MissingFile;

pub(super) use endings::unstable;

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
    ReadsAFile,
    NoOutput,
    SameOutput,
    NoAnswer,
    ExtraText,
    ExitCode,
    Crashes,
    AnswersTooLarge,
    AnswersTooSmall,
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

impl ClueCode {
    /// Such a clue is more specific than a lesson.
    pub fn names_one_rule(self) -> bool {
        matches!(self, Self::TurnMade | Self::Ending | Self::AfterLastTurn)
    }
}

pub fn clues_of_one(trial: &Trial) -> Vec<Clue> {
    outputs::extra_text(&[trial]).into_iter().chain(endings::exit_code(&[trial])).collect()
}

/// The likeliest cause comes first.
pub(super) fn clues_of_many<E>(
    evidence: &Evidence,
    fit: &Fit,
    checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Vec<Clue>, E> {
    let evidence = evidence.filter(Trial::has_played);
    let before_the_game =
        [missing_file::reads_a_file(&evidence.all()), outputs::no_output(&evidence)];
    if before_the_game.iter().any(Option::is_some) {
        return Ok(before_the_game.into_iter().flatten().collect());
    }
    let has_suspects = !fit.models.is_empty();
    let exit_code = endings::exit_code(&evidence.tests);
    // Such a program plays no game, so advice on its prints or on any rule would mislead.
    let plays_no_game = outputs::same_output(&evidence).or_else(|| outputs::no_answer(&evidence));
    if let Some(clue) = plays_no_game.filter(|_| !has_suspects) {
        return Ok(vec![clue]);
    }
    let extra_text = outputs::extra_text(&evidence.tests);

    // Debug prints make long games flood or time out, and the game's code is not to blame.
    let is_from_prints = |trial: &Trial| extra_text.is_some() && outputs::may_print_too_much(trial);
    let of_the_game =
        evidence.filter(|trial| !is_from_prints(trial) && !trial.has_unclear_answer());
    let mut in_the_game = Vec::new();
    if fit.leaves_crashes {
        let shared = shared_trait::find(&of_the_game, Sought::Crashes, checkpoint)?;
        in_the_game.extend(shared.or_else(|| endings::crashes(&evidence.tests)));
    } else if !has_suspects {
        in_the_game.extend(shared_trait::find(&of_the_game, Sought::Failures, checkpoint)?);
        in_the_game.extend(outputs::one_sided(&evidence));
    }
    Ok([extra_text, exit_code].into_iter().flatten().chain(in_the_game).collect())
}
