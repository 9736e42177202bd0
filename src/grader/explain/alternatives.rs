//! Tells apart the suspects that all fit the tests.
//!
//! A real game starts with D or ends at once. So a program that goes wrong at its first D is seen to play
//! only on a mirrored puzzle.

use crate::grader::process::RunError;
use crate::grader::runner::{Run, Solution};
use crate::grader::shrink::Shrinker;
use crate::judge::Batch;
use crate::puzzle::{Cell, Puzzle, Turn};

/// Returns the runs that rule out a suspect. It returns none if they would rule out all, since a
/// further mistake has then shown, and the tests' own failures are still explained.
pub async fn tell_apart(
    solution: &Solution,
    tests: &[Run],
    batch: &Batch,
) -> Result<Vec<Run>, RunError> {
    let mut runs = Vec::new();
    // With one game, a further mistake could make one suspect look like the other.
    for swaps_axes in [false, true] {
        let games = tests.iter().filter_map(|run| mirrored(&run.trial.puzzle, swaps_axes));
        let telling = games.filter(|game| batch.findings.are_told_apart_by(game));
        if let Some(game) = telling.min_by_key(Shrinker::weight) {
            runs.push(solution.run(game).await?);
        }
    }
    let trials: Vec<_> = runs.iter().map(|run| batch.answer_at.read(&run.trial)).collect();
    let is_settled =
        batch.findings.has_one_that_predicts(&trials.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    Ok(if is_settled { runs } else { Vec::new() })
}

/// The puzzle with L and D swapped, and perhaps the apples' rows and columns too.
fn mirrored(puzzle: &Puzzle, swaps_axes: bool) -> Option<Puzzle> {
    let cell = |&Cell { row, col }: &Cell| {
        if swaps_axes { Cell { row: col, col: row } } else { Cell { row, col } }
    };
    let turn = |turn: &Turn| Turn { direction: turn.direction.opposite(), ..*turn };
    let apples: Vec<_> = puzzle.apples().iter().map(cell).collect();
    let turns: Vec<_> = puzzle.turns().iter().map(turn).collect();
    Puzzle::new(puzzle.size(), &apples, &turns)
}
