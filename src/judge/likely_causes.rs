//! What may be behind one output.

use super::clues::clues_of_one;
use super::suspects::suspects_of_one;
use super::{AnswerAt, Clue, Suspect, Trial};

#[derive(Clone, Default)]
pub struct LikelyCauses {
    pub suspects: Vec<Suspect>,
    pub clues: Vec<Clue>,
}

impl LikelyCauses {
    /// For an output that stands alone, and not in a batch. An error from `checkpoint` ends the work.
    pub fn of<E>(trial: &Trial, checkpoint: impl FnMut() -> Result<(), E>) -> Result<Self, E> {
        let trial = &*AnswerAt::of(&[trial]).read(trial);
        Ok(Self { suspects: suspects_of_one(trial, checkpoint)?, clues: clues_of_one(trial) })
    }
}
