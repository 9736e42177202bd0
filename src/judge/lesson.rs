//! Finds the first lesson that a program fails.

use serde::Serialize;

use super::model::Model;
use super::search::singles;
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
    /// The known mistakes that predict the outputs of this lesson's games. Other runs may rule them out.
    pub possibilities: Vec<Possibility>,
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
                        possibilities: possibilities(trials, games),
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

fn possibilities(trials: &[&Trial], games: &[Puzzle]) -> Vec<Possibility> {
    let mut trials = trials.to_vec();
    trials.retain(|trial| games.contains(&trial.puzzle) && trial.is_comparable());
    let explains_them = |model: &Model| {
        trials.iter().any(|trial| trial.needs_explaining())
            && trials.iter().all(|trial| model.check(trial).fits)
    };
    let models: Vec<_> = singles().filter(explains_them).collect();
    let suspects = Findings::new(&models, 0).suspects().into_iter();
    suspects.map(|Suspect { id, explanation, .. }| Possibility { id, explanation }).collect()
}
