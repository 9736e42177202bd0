//! Finds the first lesson that a program fails.

use serde::Serialize;

use super::Trial;
use crate::puzzle::Puzzle;
use crate::suite::lessons::LADDER;

#[derive(Clone, Serialize)]
pub struct FailedLesson {
    pub id: &'static str,
    pub explanation: String,
    input: String,
    expected: i64,
    found: Option<String>,
    #[serde(skip)]
    pub game: &'static Puzzle,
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
                        game,
                    });
                } else if tries().next().is_none() {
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
