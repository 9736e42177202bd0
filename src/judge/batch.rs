//! Judges all the runs of one program together.

use std::borrow::Cow;

use super::clues::{self, clues_of_many, clues_of_one};
use super::evidence::Evidence;
use super::search::{Fit, fitting_models};
use super::{
    AnswerAt, Clue, ClueCode, FailedLesson, Findings, LikelyCauses, Standing, Trial, Verdict,
};

pub struct Batch {
    pub verdict: Verdict,
    pub passed: usize,
    pub findings: Findings,
    pub clues: Vec<Clue>,
    pub lesson: Option<FailedLesson>,
    pub answer_at: AnswerAt,
    /// No run got as far as printing a number.
    pub never_answers: bool,
    fit: Fit,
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

        let all_trials = evidence.all();
        let mut fit = fitting_models(&all_trials, &mut checkpoint)?;
        let leaves_crashes = fit.leaves_crashes;
        let explained =
            evidence.tests.iter().filter(|trial| is_explained(trial, leaves_crashes)).count();
        if explained == 0 {
            fit = Fit::default();
        }
        let clues = clues_of_many(&evidence, &fit, &mut checkpoint)?;
        // Without its input, a program's outputs say nothing about how it plays.
        let has_clue = |code| clues.iter().any(|clue| clue.code == code);
        if has_clue(ClueCode::ReadsAFile) {
            fit = Fit::default();
        }
        let may_lack_input = has_clue(ClueCode::ReadsAFile) || has_clue(ClueCode::SameOutput);
        let findings = Findings::new(&fit.models, explained);
        let lesson = match Standing::of(&all_trials) {
            Standing::Fails(mut lesson) if !may_lack_input => {
                lesson.find_possibilities(&all_trials, &mut checkpoint)?;
                Some(lesson)
            }
            _ => None,
        };
        let may_have_answered = |trial: &&Trial| trial.has_answered() || trial.has_unclear_answer();
        let never_answers = !all_trials.iter().any(may_have_answered);

        let verdicts = || runs.iter().map(|run| run.verdict());
        let verdict = if trials.iter().any(Option::is_none) {
            Verdict::Error
        } else {
            verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
        };
        let passed = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        Ok(Self { verdict, passed, findings, clues, lesson, answer_at, never_answers, fit })
    }

    /// For one of the batch's trials. Its suspects are those of the batch that have a part in its output.
    pub fn causes_of(&self, trial: &Trial) -> LikelyCauses {
        let trial = &*self.answer_at.read(trial);
        let mut causes = LikelyCauses { suspects: Vec::new(), clues: clues_of_one(trial) };
        if is_explained(trial, self.fit.leaves_crashes) {
            causes.suspects = self.findings.suspects_for(trial);
        }
        causes
    }

    pub fn is_unexplained_crash(&self, trial: &Trial) -> bool {
        trial.has_crashed() && (self.fit.leaves_crashes || self.findings.top_model().is_none())
    }

    /// Whether the suspects predict this further run, so that judging again would find the same.
    pub fn predicts(&self, trial: &Trial) -> bool {
        let trial = &*self.answer_at.read(trial);
        let Fit { models, leaves_crashes } = &self.fit;
        let can_be_checked = !models.is_empty() && !leaves_crashes && trial.is_comparable();
        can_be_checked && models.iter().all(|model| model.check(trial).fits)
    }

    /// When `unrepeated` failures don't repeat, the inputs did not cause them, so nothing that was
    /// concluded from the inputs holds.
    pub fn mark_unstable(&mut self, unrepeated: usize, jobs: usize) {
        self.findings = Findings::default();
        self.lesson = None;
        self.clues = vec![clues::unstable(unrepeated, jobs)];
    }
}

fn is_explained(trial: &Trial, leaves_crashes: bool) -> bool {
    trial.needs_explaining() && !(leaves_crashes && trial.has_crashed())
}
