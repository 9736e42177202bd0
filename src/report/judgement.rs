//! The verdict on one output, and on a batch of them.

use serde::Serialize;

use super::CaseResult;
use crate::diagnostic::Diagnostic;
use crate::input::Named;
use crate::judge::{Failure, Findings, Reason, Suspect, Trial, Verdict};

#[derive(Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    pub expected: i64,
    pub found: Option<String>,
    pub message: String,
    warnings: Vec<Diagnostic>,
    pub suspects: Vec<Suspect>,
}

impl Judgement {
    pub fn of_one(trial: &Trial, warnings: Vec<Diagnostic>) -> Self {
        Self::new(trial, warnings, Findings::of_one(trial).suspects_for(0, trial))
    }

    pub fn new(trial: &Trial, warnings: Vec<Diagnostic>, suspects: Vec<Suspect>) -> Self {
        Self {
            verdict: trial.verdict(),
            reason: trial.reason(),
            expected: trial.answer,
            found: trial.output().map(|output| output.shown.clone()),
            message: message(trial),
            warnings,
            suspects,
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
        (_, Some(Reason::Empty)) => but("printed nothing"),
        (_, Some(Reason::ExtraOutput)) => format!("expected {expected} alone, found `{found}`"),
        (_, Some(Reason::NotANumber)) => {
            format!("expected {expected}, found `{found}`, which is not a plain integer")
        }
        (_, Some(Reason::DifferentNumber)) => format!("expected {expected}, found {found}"),
        (_, None) => format!("the answer is {expected}"),
    }
}

#[derive(Serialize)]
pub struct JudgementBatch {
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub suspects: Vec<Suspect>,
    pub results: Vec<JudgedCase>,
    #[serde(skip)]
    pub findings: Findings,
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
    pub fn verdict(&self) -> Verdict {
        self.result.answer.as_ref().map_or(Verdict::Error, |judgement| judgement.verdict)
    }
}

impl JudgementBatch {
    /// `proceed` is asked between cases, and its error ends the work.
    pub fn new(
        cases: &[Named<(Trial, Vec<Diagnostic>)>],
        proceed: impl Fn() -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let trials: Vec<_> = cases.iter().map(|(_, case)| Some(&case.as_ref().ok()?.0)).collect();
        let findings = Findings::of_many(&trials, &proceed)?;

        let mut results = Vec::new();
        for (position, (name, case)) in cases.iter().enumerate() {
            proceed()?;
            let judgement = case.as_ref().map_err(Clone::clone).map(|(trial, warnings)| {
                Judgement::new(trial, warnings.clone(), findings.suspects_for(position, trial))
            });
            let error_verdict = judgement.is_err().then_some(Verdict::Error);
            results.push(JudgedCase {
                result: CaseResult::new((name.clone(), judgement)),
                error_verdict,
            });
        }

        let verdicts = || results.iter().map(JudgedCase::verdict);
        let verdict = if verdicts().any(|verdict| verdict == Verdict::Error) {
            Verdict::Error
        } else {
            verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
        };
        let passed = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        let (total, suspects) = (results.len(), findings.suspects());
        Ok(Self { verdict, passed, total, suspects, results, findings })
    }
}
