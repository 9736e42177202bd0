//! Chooses the runs that a student's explanation needs beside the tests. Each costs as much as a test.

use crate::grader::process::RunError;
use crate::grader::runner::{Round, Run, Solution, confirm};
use crate::judge::{AnswerAt, ExpectedLesson};
use crate::suite::SAMPLES;

/// The samples, up to the first that fails. `known` are the runs of the first ones, if there are any.
pub async fn samples(solution: &Solution, known: &[Run]) -> Result<Round, RunError> {
    let mut round = Round::default();
    for (position, sample) in SAMPLES.iter().enumerate() {
        let mut run = match known.get(position) {
            Some(run) => run.clone(),
            None => solution.run(sample.puzzle.clone()).await?,
        };
        if run.has_failed() && !confirm(solution, &mut run).await? {
            round.unrepeated += 1;
        }
        round.runs.push(run);
        if round.runs.iter().any(Run::has_failed) {
            break;
        }
    }
    Ok(round)
}

/// If one known mistake predicts all the runs, plays only the first lesson that this mistake fails.
/// Returns that lesson's id and runs, if the mistake predicts those too.
pub async fn expected_lesson(
    solution: &Solution,
    tests: &[Run],
    samples: &[Run],
) -> Result<Option<(&'static str, Vec<Run>)>, RunError> {
    let answer_at = AnswerAt::of(&tests.iter().map(|run| &run.trial).collect::<Vec<_>>());
    let read = |run: &Run| answer_at.read(&run.trial).into_owned();
    let trials: Vec<_> = tests.iter().chain(samples).map(read).collect();
    let Some(lesson) = ExpectedLesson::of(&trials) else { return Ok(None) };

    let mut runs = Vec::new();
    for game in lesson.games {
        let run = solution.run(game.clone()).await?;
        if !lesson.mistake.predicts(&read(&run)) {
            return Ok(None);
        }
        runs.push(run);
    }
    Ok(Some((lesson.id, runs)))
}
