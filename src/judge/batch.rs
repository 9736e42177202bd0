//! Judges all the runs of one program together.

use super::{Findings, Suspect, Trial, Verdict};

pub struct Batch {
    pub verdict: Verdict,
    pub passed: usize,
    pub findings: Findings,
    /// For each case, the batch's suspects that predict its output.
    pub suspects_by_case: Vec<Vec<Suspect>>,
}

impl Batch {
    /// A case without a trial is a broken test. `checkpoint` is called between short steps, and
    /// its error ends the work.
    pub fn judge<E>(
        trials: &[Option<&Trial>],
        mut checkpoint: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let findings = Findings::of_many(trials, &mut checkpoint)?;
        let mut suspects_by_case = Vec::new();
        for (position, trial) in trials.iter().enumerate() {
            checkpoint()?;
            let suspects = trial.map(|trial| findings.suspects_for(position, trial));
            suspects_by_case.push(suspects.unwrap_or_default());
        }

        let verdicts = || trials.iter().flatten().map(|trial| trial.verdict());
        let verdict = if trials.iter().any(Option::is_none) {
            Verdict::Error
        } else {
            verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
        };
        let passed = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        Ok(Self { verdict, passed, findings, suspects_by_case })
    }
}
