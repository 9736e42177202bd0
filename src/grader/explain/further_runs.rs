//! Chooses the runs that a student's explanation needs beside the tests. Each costs as much as a test.

use crate::grader::process::RunError;
use crate::grader::runner::{Round, Run, Solution, confirm};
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
