//! Judges all the runs of one program together.

use super::clues::{clues_of_many, clues_of_one, unstable};
use super::search::fitting_models;
use super::{Clue, Diagnosis, Findings, Trial, Verdict};

pub struct Batch {
    pub verdict: Verdict,
    pub passed: usize,
    pub findings: Findings,
    pub clues: Vec<Clue>,
    /// A case's suspects are those of the batch that have a part in its output.
    pub by_case: Vec<Diagnosis>,
}

impl Batch {
    /// A case without a trial is a broken test. `checkpoint` is called between short steps, and
    /// its error ends the work.
    pub fn judge<E>(
        trials: &[Option<&Trial>],
        mut checkpoint: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let runs: Vec<_> = trials.iter().copied().flatten().collect();
        let wrong_outputs = runs.iter().filter(|run| run.needs_explaining());
        let findings =
            Findings::new(&fitting_models(&runs, &mut checkpoint)?, wrong_outputs.count());
        let clues = clues_of_many(&runs, findings.top_model().is_some(), &mut checkpoint)?;

        let mut by_case = Vec::new();
        for trial in trials {
            checkpoint()?;
            let diagnose = |trial| Diagnosis {
                suspects: findings.suspects_for(trial),
                clues: clues_of_one(trial),
            };
            by_case.push(trial.map(diagnose).unwrap_or_default());
        }

        let verdicts = || runs.iter().map(|run| run.verdict());
        let verdict = if trials.iter().any(Option::is_none) {
            Verdict::Error
        } else {
            verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
        };
        let passed = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        Ok(Self { verdict, passed, findings, clues, by_case })
    }

    /// When `unrepeated` failures don't repeat, the inputs did not cause them, so nothing that was
    /// concluded from the inputs holds.
    pub fn mark_unstable(&mut self, unrepeated: usize) {
        self.findings = Findings::default();
        self.by_case.iter_mut().for_each(|diagnosis| diagnosis.suspects.clear());
        self.clues = vec![unstable(unrepeated, self.by_case.len() - self.passed)];
    }
}
