//! The verdict on a run that the judge has made itself.

use serde::Serialize;

use crate::grader::process::ProcessRecord;
use crate::grader::runner::Run;
use crate::judge::{Batch, LikelyCauses, Trial};
use crate::report::Judgement;
use crate::suite::Test;

/// A case of a `/v1/judge/batch` reply, with how its run went.
#[derive(Serialize)]
pub struct RunCase {
    pub name: String,
    /// A reply has this field, and it is null here, since every test can be read.
    error: (),
    #[serde(flatten)]
    pub judgement: Judgement,
    #[serde(flatten)]
    pub process: ProcessRecord,
}

impl RunCase {
    pub fn new(test: &Test, Run { trial, process, .. }: Run, batch: &Batch) -> Self {
        let judgement = judgement(&trial, &process, batch.causes_of(&trial));
        Self { name: test.name.clone(), error: (), judgement, process }
    }
}

/// The judgement's message says how the program failed, if it did.
pub fn judgement(trial: &Trial, process: &ProcessRecord, causes: LikelyCauses) -> Judgement {
    let mut judgement = Judgement::new(trial, Vec::new(), causes);
    if let Some(failure) = process.describe_failure() {
        judgement.message = format!("expected {}, but the program {failure}", trial.answer);
    }
    judgement
}
