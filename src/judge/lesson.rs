//! Finds the first lesson that a program fails.

use serde::Serialize;

use super::Trial;
use crate::suite::lessons::LADDER;

#[derive(Clone, Serialize)]
pub struct FailedLesson {
    pub id: &'static str,
    pub explanation: String,
    input: String,
    expected: i64,
    found: Option<String>,
}

/// It is known only if `trials` hold every game of the lessons before it.
pub fn first_failed(trials: &[&Trial]) -> Option<FailedLesson> {
    for (lesson, games) in LADDER.iter() {
        let mut is_complete = true;
        for game in games {
            let mut tries = trials
                .iter()
                .copied()
                .filter(|trial| trial.puzzle == *game && trial.has_played())
                .peekable();
            is_complete &= tries.peek().is_some();
            if let Some(trial) = tries.find(|trial| !trial.passes_a_lesson()) {
                return Some(FailedLesson {
                    id: lesson.id,
                    explanation: lesson.explanation(),
                    input: game.to_string(),
                    expected: trial.answer,
                    found: trial.output().map(|output| output.shown.clone()),
                });
            }
        }
        if !is_complete {
            break;
        }
    }
    None
}
