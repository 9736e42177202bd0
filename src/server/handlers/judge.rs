//! `/v1/judge` and its batch.

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use strum::VariantNames;

use crate::diagnostic::{Code, Diagnostic};
use crate::input::{self, Case, Field, Source, UnknownKeys};
use crate::judge::{Attempt, Batch, Failure, LikelyCauses, Output, Trial, Verdict, check_expected};
use crate::quote::quote;
use crate::report::{JudgedCase, Judgement, JudgementBatch};
use crate::server::error::Refusal;
use crate::server::extract::{NoParams, Query, Upload};
use crate::server::metrics::Verdicts;
use crate::server::pool::Meter;
use crate::server::reply::{Reply, respond};
use crate::server::{ApiError, AppState};

pub async fn one(
    State(state): State<AppState>,
    _: Query<NoParams>,
    upload: Upload,
) -> Result<Response, ApiError> {
    let estimate = upload.estimated_work();
    let job = move |meter: &mut Meter| {
        let (trial, warnings) = match upload.parts()? {
            Some(parts) => read_trial(&Case::of_parts(&parts)?)?,
            None => read_trial(&input::case_of_json(&Source::new(&upload.bytes))?)?,
        };
        let causes = LikelyCauses::of(&trial, || meter.checkpoint())?;
        let judgement = Judgement::new(&trial, warnings, causes);
        let verdicts = Verdicts { overall: judgement.verdict, of_cases: vec![judgement.verdict] };
        Ok(Reply::json(&judgement)?.with(Extension(verdicts)))
    };
    respond(&state, estimate, job).await
}

pub async fn batch(
    State(state): State<AppState>,
    _: Query<NoParams>,
    upload: Upload,
) -> Result<Response, ApiError> {
    if upload.is_multipart() {
        return Err(
            Refusal::BadRequest.because(r#"this route takes JSON only; send {"cases": […]}"#)
        );
    }
    let estimate = upload.estimated_work();
    let job = move |meter: &mut Meter| {
        let report = judge_cases(&Source::new(&upload.bytes), meter)?;
        let of_cases = report.results.iter().map(JudgedCase::verdict).collect();
        Ok(Reply::json(&report)?.with(Extension(Verdicts { overall: report.verdict, of_cases })))
    };
    respond(&state, estimate, job).await
}

fn judge_cases(source: &Source, meter: &mut Meter) -> Result<JudgementBatch, ApiError> {
    let list = input::batch_of_json(source, UnknownKeys::Refuse)?;
    let count_mismatch = list.count_mismatch()?;
    let mut cases = Vec::new();
    for (name, case) in list.cases {
        meter.checkpoint()?;
        cases.push((name, case.and_then(|case| read_trial(&case))));
    }
    let trials: Vec<_> =
        cases.iter().map(|(_, case)| case.as_ref().ok().map(|(trial, _)| trial)).collect();
    let batch = Batch::judge(&trials, &[], || meter.checkpoint())?;
    let mut report = JudgementBatch::new(cases, &batch, || meter.checkpoint())?;
    // A failure stands, whatever the missing cases would have given.
    if let (Verdict::Accepted, Some(reason)) = (report.verdict, count_mismatch) {
        report.verdict = Verdict::Error;
        report.error = Some(reason.with_place_in_detail());
    }
    Ok(report)
}

/// The trial that `case` describes, and the reader's warnings.
fn read_trial(case: &Case) -> Result<(Trial, Vec<Diagnostic>), Diagnostic> {
    case.refuse_unknown_keys()?;
    case.require_input()?;
    let attempt = read_attempt(case)?;
    let reading = case.read_input()?;
    let trial = Trial::new(reading.puzzle, attempt);
    if let Some(expected) = case.expected {
        check_expected(&expected.bytes()?, trial.answer)
            .map_err(|fault| fault.at(expected.place()))?;
    }
    Ok((trial, reading.warnings))
}

fn read_attempt(case: &Case) -> Result<Attempt, Diagnostic> {
    let named_failure = case.failure.map(read_failure).transpose()?;
    if let (Some(place), None) = (&case.null_exit_code, named_failure) {
        let detail = "`exit_code` is null, as for a run that was killed; add a `failure`, such as \
                      runtime_error or time_limit_exceeded, or send 0 for a run that ended well";
        return Err(Code::BadValue.because(detail).at(place.clone()));
    }
    let exit_code = case.exit_code.map(|field| field.integer("exit_code")).transpose()?;
    let has_crashed = exit_code.is_some_and(|code| code != 0);
    let failure = named_failure.or(has_crashed.then_some(Failure::RuntimeError));
    let output = case.output.map(|field| field.bytes()).transpose()?;
    match (failure, output.map(|bytes| Output::read(&bytes))) {
        (Some(failure), output) => Ok(Attempt::Failed(failure, output)),
        (None, Some(output)) => Ok(Attempt::Finished(output)),
        (None, None) if case.has_null_output => Ok(Attempt::Finished(Output::read(b""))),
        (None, None) => Err(Code::BadRequest
            .because("the case has no `output`; add what the program printed, or a `failure`")),
    }
}

fn read_failure(field: Field) -> Result<Failure, Diagnostic> {
    let bytes = field.bytes()?;
    let given = String::from_utf8_lossy(bytes.trim_ascii());
    given.parse().map_err(|_| {
        let (given, choices) = (quote(&given), Failure::VARIANTS.join(", "));
        Code::BadValue
            .because(format!("`failure` is {given}; use one of {choices}"))
            .at(field.place())
    })
}
