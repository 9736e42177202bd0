//! The verdict on one output, and on a batch of them.

use serde::Serialize;

use super::CaseResult;
use crate::diagnostic::Diagnostic;
use crate::input::Named;
use crate::judge::{
    Batch, Clue, FailedLesson, Failure, LikelyCauses, Reason, Suspect, Trial, Verdict,
};

#[derive(Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    pub expected: i64,
    pub found: Option<String>,
    pub message: String,
    warnings: Vec<Diagnostic>,
    pub suspects: Vec<Suspect>,
    pub clues: Vec<Clue>,
}

impl Judgement {
    pub fn new(
        trial: &Trial,
        warnings: Vec<Diagnostic>,
        LikelyCauses { suspects, clues }: LikelyCauses,
    ) -> Self {
        Self {
            verdict: trial.verdict(),
            reason: trial.reason(),
            expected: trial.answer,
            found: trial.output().map(|output| output.shown.clone()),
            message: message(trial),
            warnings,
            suspects,
            clues,
        }
    }
}

fn message(trial: &Trial) -> String {
    let (expected, found) = (trial.answer, trial.output().map_or("", |output| &output.shown));
    let but = |what| format!("expected {expected}, but the program {what}");
    match (trial.verdict(), trial.reason()) {
        (Verdict::Failed(Failure::RuntimeError), _) => but("crashed"),
        (Verdict::Failed(Failure::TimeLimitExceeded), _) => but("ran out of time"),
        (Verdict::Failed(Failure::OutputLimitExceeded), _) => but("printed too much"),
        (Verdict::Failed(Failure::MemoryLimitExceeded), _) => but("ran out of memory"),
        (Verdict::Failed(Failure::CompileError), _) => but("did not compile"),
        (_, Some(Reason::Empty)) => but("printed nothing"),
        (_, Some(Reason::ExtraOutput)) => format!("expected {expected} alone, found `{found}`"),
        (_, Some(Reason::NotANumber)) => {
            format!("expected {expected}, found `{found}`, which is not a plain integer")
        }
        (_, Some(Reason::DifferentNumber)) => format!("expected {expected}, found {found}"),
        (_, None) => format!("the answer is {expected}"),
    }
}

/// `test` has cases with further fields.
#[derive(Serialize)]
pub struct JudgementBatch<Case = JudgedCase> {
    pub verdict: Verdict,
    /// Why the verdict is `error`, although every case has passed.
    pub error: Option<Diagnostic>,
    pub passed: usize,
    pub total: usize,
    pub suspects: Vec<Suspect>,
    pub clues: Vec<Clue>,
    pub lesson: Option<FailedLesson>,
    pub results: Vec<Case>,
}

#[derive(Serialize)]
pub struct JudgedCase {
    #[serde(flatten)]
    pub result: CaseResult<Judgement>,
    /// A case with an error has no judgement to carry its verdict.
    #[serde(rename = "verdict", skip_serializing_if = "Option::is_none")]
    error_verdict: Option<Verdict>,
}

impl JudgedCase {
    /// A case that was sent to the judge, with the reader's warnings.
    fn of_request((name, case): Named<(Trial, Vec<Diagnostic>)>, batch: &Batch) -> Self {
        let judgement =
            case.map(|(trial, warnings)| Judgement::new(&trial, warnings, batch.causes_of(&trial)));
        let error_verdict = judgement.is_err().then_some(Verdict::Error);
        Self { result: CaseResult::new((name, judgement)), error_verdict }
    }

    pub fn verdict(&self) -> Verdict {
        self.result.answer.as_ref().map_or(Verdict::Error, |judgement| judgement.verdict)
    }
}

impl JudgementBatch {
    /// `cases` are the trials that `batch` judged, each with the reader's warnings. An error from
    /// `checkpoint` ends the work.
    pub fn new<E>(
        cases: Vec<Named<(Trial, Vec<Diagnostic>)>>,
        batch: &Batch,
        mut checkpoint: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut results = Vec::new();
        for case in cases {
            checkpoint()?;
            results.push(JudgedCase::of_request(case, batch));
        }
        Ok(Self::of(results, batch))
    }
}

impl<Case> JudgementBatch<Case> {
    pub fn of(results: Vec<Case>, batch: &Batch) -> Self {
        Self {
            verdict: batch.verdict,
            error: None,
            passed: batch.passed,
            total: results.len(),
            suspects: batch.findings.suspects(),
            clues: batch.clues.clone(),
            lesson: batch.lesson.clone(),
            results,
        }
    }
}
