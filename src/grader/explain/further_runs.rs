//! Chooses the runs that a student's explanation needs beside the tests. Each costs as much as a test.

use crate::grader::process::{Limit, RunError};
use crate::grader::runner::{Round, Run, Solution, confirm};
use crate::judge::{AnswerAt, ExpectedLesson};
use crate::suite::{SAMPLES, Test};

/// A short try gets one of this many parts of the limit on CPU time.
const SHORT_TRIES_PER_LIMIT: u32 = 5;

/// The samples, up to the first that fails. `known` are the runs of the first ones, if there are any.
/// There are none for a program that seems never to end.
pub async fn samples(solution: &Solution, tests: &[Run], known: &[Run]) -> Result<Round, RunError> {
    let (mut round, mut known) = (Round::default(), known.to_vec());
    // An endless loop would take the whole limit once more.
    if known.is_empty() && tests.iter().all(Run::has_timed_out) {
        let run = short_try(solution, &SAMPLES[0]).await?;
        if run.process.exceeded == Some(Limit::CpuTime) {
            return Ok(round);
        }
        known.push(run);
    }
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

async fn short_try(solution: &Solution, test: &Test) -> Result<Run, RunError> {
    let mut solution = solution.clone();
    let cpu_time = &mut solution.program.limits.cpu_time;
    *cpu_time = cpu_time.map(|limit| limit / SHORT_TRIES_PER_LIMIT);
    solution.run(test.puzzle.clone()).await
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
