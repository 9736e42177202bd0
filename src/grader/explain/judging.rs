//! Judges a solution's runs together.

use std::convert::Infallible;
use std::io;

use crate::grader::process::RunError;
use crate::grader::runner::Run;
use crate::judge::{Batch, Trial};

/// The search for suspects can take a second. It has a thread of its own, so that other programs
/// are watched meanwhile.
pub async fn judge(tests: &[Run], other_runs: &[Run]) -> Result<Batch, RunError> {
    let trials = |runs: &[Run]| runs.iter().map(|run| run.trial.clone()).collect::<Vec<Trial>>();
    let (tests, other_runs) = (trials(tests), trials(other_runs));
    let judging = tokio::task::spawn_blocking(move || {
        let tests: Vec<_> = tests.iter().map(Some).collect();
        let other_runs: Vec<_> = other_runs.iter().collect();
        let Ok(batch) = Batch::judge(&tests, &other_runs, || Ok::<_, Infallible>(()));
        batch
    });
    Ok(judging.await.map_err(io::Error::from)?)
}
