//! Judges all the runs of one program together.

use std::borrow::Cow;

use super::clues::{self, clues_of_many, clues_of_one};
use super::evidence::Evidence;
use super::search::{Fit, fitting_models};
use super::{AnswerAt, Clue, FailedLesson, Findings, LikelyCauses, Trial, Verdict, lesson};

pub struct Batch {
    pub verdict: Verdict,
    pub passed: usize,
    pub findings: Findings,
    pub clues: Vec<Clue>,
    pub lesson: Option<FailedLesson>,
    pub answer_at: AnswerAt,
    /// A case's suspects are those of the batch that have a part in its output.
    pub by_case: Vec<LikelyCauses>,
}

impl Batch {
    /// A case without a trial is a broken test. `other_runs` are evidence, and change neither the
    /// verdict nor a count. `checkpoint` is called between short steps, and its error ends the work.
    pub fn judge<E>(
        cases: &[Option<&Trial>],
        other_runs: &[&Trial],
        mut checkpoint: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let runs: Vec<_> = cases.iter().copied().flatten().collect();
        let answer_at = AnswerAt::of(&runs);
        let trials: Vec<_> =
            cases.iter().map(|case| case.map(|trial| answer_at.read(trial))).collect();
        let other_runs: Vec<_> = other_runs.iter().map(|trial| answer_at.read(trial)).collect();
        let evidence = Evidence {
            tests: trials.iter().flatten().map(Cow::as_ref).collect(),
            others: other_runs.iter().map(Cow::as_ref).collect(),
        };

        let mut fit = fitting_models(&evidence.all(), &mut checkpoint)?;
        let leaves_crashes = fit.leaves_crashes;
        let is_explained =
            |trial: &Trial| trial.needs_explaining() && !(leaves_crashes && trial.has_crashed());
        let explained = evidence.tests.iter().filter(|trial| is_explained(trial)).count();
        if explained == 0 {
            fit = Fit::default();
        }
        let findings = Findings::new(&fit.models, explained);
        let clues = clues_of_many(&evidence, &fit, &mut checkpoint)?;
        let lesson = lesson::first_failed(&evidence.all());

        let mut by_case = Vec::new();
        for trial in &trials {
            checkpoint()?;
            let diagnose = |trial| LikelyCauses {
                suspects: if is_explained(trial) {
                    findings.suspects_for(trial)
                } else {
                    Vec::new()
                },
                clues: clues_of_one(trial),
            };
            by_case.push(trial.as_deref().map(diagnose).unwrap_or_default());
        }

        let verdicts = || runs.iter().map(|run| run.verdict());
        let verdict = if trials.iter().any(Option::is_none) {
            Verdict::Error
        } else {
            verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
        };
        let passed = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        Ok(Self { verdict, passed, findings, clues, lesson, answer_at, by_case })
    }

    /// When `unrepeated` failures don't repeat, the inputs did not cause them, so nothing that was
    /// concluded from the inputs holds.
    pub fn mark_unstable(&mut self, unrepeated: usize) {
        self.findings = Findings::default();
        self.by_case.iter_mut().for_each(|causes| causes.suspects.clear());
        self.lesson = None;
        self.clues = vec![clues::unstable_alone(unrepeated)];
    }

    /// A failure did not repeat, but overlapping runs may have caused it, and this batch had none.
    pub fn mark_disturbed(&mut self) {
        self.clues.push(clues::unstable_beside_others());
    }
}
