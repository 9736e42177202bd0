//! Chooses what to show of the right game beside a failing run.

use super::board::Board;
use super::counterexample::{Counterexample, RightGame};
use crate::game::Game;
use crate::grader::runner::Run;
use crate::judge::{Batch, ClueCode, Reason};

/// A longer game is too much to read second by second.
const MAX_LISTED_SECONDS: i64 = 30;

pub fn describe(run: Run, batch: &Batch) -> Counterexample {
    let has_timed_out = run.has_timed_out();
    let Run { trial, process, .. } = run;
    let trial = batch.answer_at.read(&trial);
    let comes_first = has_timed_out || batch.never_answers || batch.is_unexplained_crash(&trial);
    let model = batch.findings.top_model().filter(|model| model.explains(&trial));
    let second = model.map_or(trial.answer, |model| model.first_difference(&trial));

    let has_clue = |code| batch.clues.iter().any(|clue| clue.code == code);
    let plays_a_game =
        ![ClueCode::ReadsAFile, ClueCode::NoOutput, ClueCode::SameOutput, ClueCode::NoAnswer]
            .into_iter()
            .any(has_clue);
    if !plays_a_game || trial.has_right_number() || trial.has_unclear_answer() || trial.has_waited {
        return Counterexample::new(&trial, process, second, RightGame::default(), comes_first);
    }

    let game = Game::play(&trial.puzzle);
    let listed_seconds = if trial.answer <= MAX_LISTED_SECONDS { trial.answer } else { 0 };
    // Without a suspect, the best place to look is the second at which the program stopped.
    let is_too_early = |number: &i64| (1..trial.answer).contains(number);
    let early_end = trial.given_number().filter(|number| model.is_none() && is_too_early(number));
    let board_helps = match model {
        Some(model) => model.changes_the_game(),
        None => {
            early_end.is_some()
                || trial.reason() == Some(Reason::DifferentNumber)
                || has_clue(ClueCode::Ending)
        }
    };
    let right_game = RightGame {
        steps: (1..=listed_seconds).map(|second| game.step(second)).collect(),
        early_end,
        board: board_helps.then(|| Board::new(&trial.puzzle, &game, early_end.unwrap_or(second))),
    };
    Counterexample::new(&trial, process, second, right_game, comes_first)
}
