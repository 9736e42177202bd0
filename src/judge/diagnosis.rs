//! What may be behind one output.

use super::clues::clues_of_one;
use super::suspects::suspects_of_one;
use super::{Clue, Suspect, Trial};

#[derive(Clone, Default)]
pub struct Diagnosis {
    pub suspects: Vec<Suspect>,
    pub clues: Vec<Clue>,
}

impl Diagnosis {
    /// For an output that stands alone, and not in a batch.
    pub fn of(trial: &Trial) -> Self {
        Self { suspects: suspects_of_one(trial), clues: clues_of_one(trial) }
    }
}
