//! How a game ended.

use std::fmt;

use serde::Serialize;

use super::{CaseResult, error_line};
use crate::diagnostic::Diagnostic;
use crate::game::{Ending, Game};
use crate::input::{Named, Reading};

#[derive(Serialize)]
pub struct Simulation {
    #[serde(flatten)]
    pub ending: Ending,
    pub warnings: Vec<Diagnostic>,
}

impl Simulation {
    pub fn play(reading: Reading) -> Self {
        Self { ending: Game::play(&reading.puzzle).ending, warnings: reading.warnings }
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.ending.end_second)
    }
}

#[derive(Serialize)]
pub struct SimulationBatch {
    results: Vec<CaseResult<Simulation>>,
}

impl SimulationBatch {
    pub fn new(cases: Vec<Named<Simulation>>) -> Self {
        Self { results: cases.into_iter().map(CaseResult::new).collect() }
    }
}

/// One line a case: the answer, or `error: …`.
impl fmt::Display for SimulationBatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for result in &self.results {
            result.answer.iter().try_for_each(|simulation| simulation.fmt(f))?;
            result
                .error
                .iter()
                .try_for_each(|error| f.write_str(&error_line(error.code, &error.detail)))?;
        }
        Ok(())
    }
}
