//! Finds the first lesson that a program fails.

use serde::Serialize;

use super::search::{keep_fitting, singles};
use super::{Findings, Suspect, Trial};
use crate::puzzle::Puzzle;
use crate::suite::lessons::LADDER;

#[derive(Clone, Serialize)]
pub struct FailedLesson {
    pub id: &'static str,
    pub explanation: String,
    input: String,
    expected: i64,
    found: Option<String>,
    /// The known mistakes that predict the outputs of this lesson's games. No other run rules them out.
    pub possibilities: Vec<Possibility>,
    #[serde(skip)]
    games: &'static [Puzzle],
    #[serde(skip)]
    pub game: &'static Puzzle,
    /// The lesson's games that have not been played.
    #[serde(skip)]
    pub unplayed: Vec<&'static Puzzle>,
}

#[derive(Clone, Serialize)]
pub struct Possibility {
    pub id: &'static str,
    pub explanation: &'static str,
}

/// How far up the lessons some trials show a program to get.
pub enum Standing {
    Fails(FailedLesson),
    /// It passes all that come before this game.
    HasNotPlayed(&'static Puzzle),
    /// It passes them all, or a run says nothing about how it plays.
    NoFailure,
}

impl Standing {
    pub fn of(trials: &[&Trial]) -> Self {
        // Without an answer anywhere, a crash or a time-out may have come before the game began.
        let gets_to_the_game = trials.iter().any(|trial| trial.has_answered());
        let fails = |trial: &&Trial| {
            let is_evidence = gets_to_the_game && trial.has_played() && !trial.has_unclear_answer();
            is_evidence && !trial.passes_a_lesson()
        };
        let is_played = |game: &Puzzle| trials.iter().any(|trial| trial.puzzle == *game);
        for (lesson, games) in LADDER.iter() {
            let mut unplayed = None;
            for game in games {
                let tries = || trials.iter().copied().filter(|trial| trial.puzzle == *game);
                if let Some(trial) = tries().find(fails) {
                    return Self::Fails(FailedLesson {
                        id: lesson.id,
                        explanation: lesson.explanation(),
                        input: game.to_string(),
                        expected: trial.answer,
                        found: trial.output().map(|output| output.shown.clone()),
                        possibilities: Vec::new(),
                        games,
                        game,
                        unplayed: games.iter().filter(|game| !is_played(game)).collect(),
                    });
                } else if !is_played(game) {
                    unplayed = unplayed.or(Some(game));
                } else if !tries().any(Trial::passes_a_lesson) {
                    return Self::NoFailure;
                }
            }
            if let Some(game) = unplayed {
                return Self::HasNotPlayed(game);
            }
        }
        Self::NoFailure
    }
}

/// Whether the trials pass one of a rule's lessons, and fail none of them.
pub(super) fn is_rule_cleared(lesson_ids: &[&str], trials: &[&Trial]) -> bool {
    let mut has_passed_one = false;
    for (_, games) in LADDER.iter().filter(|(lesson, _)| lesson_ids.contains(&lesson.id)) {
        let mut tries = trials.iter().filter(|trial| games.contains(&trial.puzzle));
        if !tries.all(|trial| trial.passes_a_lesson()) {
            return false;
        }
        has_passed_one |= games.iter().all(|game| trials.iter().any(|trial| trial.puzzle == *game));
    }
    has_passed_one
}

impl FailedLesson {
    /// An error from `checkpoint` ends the work.
    pub(super) fn find_possibilities<E>(
        &mut self,
        trials: &[&Trial],
        checkpoint: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let mut trials = trials.to_vec();
        trials.retain(|trial| trial.is_comparable());
        let in_the_lesson = |trial: &Trial| self.games.contains(&trial.puzzle);
        if !trials.iter().any(|trial| in_the_lesson(trial) && trial.needs_explaining()) {
            return Ok(());
        }
        // A second bug can change a wrong answer, but a right one shows that the mistake is not there.
        trials.retain(|trial| in_the_lesson(trial) || trial.has_right_number());
        trials.sort_by_key(|trial| (trial.has_right_number(), trial.answer));
        let models = keep_fitting(singles(), &trials, i64::MAX, checkpoint)?;
        let suspects = Findings::new(&models, 0).suspects().into_iter();
        self.possibilities = suspects
            .map(|Suspect { id, explanation, .. }| Possibility { id, explanation })
            .collect();
        Ok(())
    }
}
