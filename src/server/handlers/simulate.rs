//! `/v1/simulate` and its batch.

use axum::extract::State;
use axum::http::header::LINK;
use axum::response::Response;

use crate::input::{self, Case, MAX_CASES, Named, Source, UnknownKeys};
use crate::report::{Simulation, SimulationBatch, TracePage, TraceRange};
use crate::server::extract::{Format, NoParams, Params, Query, QueryString, Upload};
use crate::server::pool::Meter;
use crate::server::reply::{Reply, respond};
use crate::server::{ApiError, AppState};

pub struct TraceParams(Option<TraceRange>);

impl Params for TraceParams {
    const NAMES: &[&str] = &["trace", "trace_from", "trace_limit"];

    fn read(query: &QueryString) -> Result<Self, ApiError> {
        Ok(Self(TraceRange::requested(
            query.flag("trace")?,
            query.number("trace_from", TraceRange::FROM)?,
            query.number("trace_limit", 1..=TraceRange::PAGE_STEPS)?,
        )))
    }
}

pub async fn one(
    State(state): State<AppState>,
    Query(TraceParams(range)): Query<TraceParams>,
    format: Format,
    upload: Upload,
) -> Result<Response, ApiError> {
    let estimate = upload.estimated_work();
    let job = move |_: &mut Meter| {
        let reading = Source::new(&upload.file()?).read()?;
        let Some(range) = range else { return Reply::new(format, &Simulation::play(reading)) };
        let page = match format {
            Format::Json => TracePage::json(reading, range),
            Format::Text => TracePage::text(reading, range),
        };
        let link = page.next_page.map(|next| [(LINK, link_to(next))]);
        Ok(Reply::trace(format, page).with(link))
    };
    respond(&state, estimate, job).await
}

pub async fn batch(
    State(state): State<AppState>,
    _: Query<NoParams>,
    format: Format,
    upload: Upload,
) -> Result<Response, ApiError> {
    let estimate = upload.estimated_work();
    let job = move |meter: &mut Meter| {
        let results = match upload.parts()? {
            Some(parts) => play_cases(input::batch_of_files(&parts)?, meter)?,
            None => match Source::new(&upload.bytes) {
                source if source.is_json() => {
                    play_cases(input::batch_of_json(&source, UnknownKeys::Skip)?.cases, meter)?
                }
                source => play_text(&source, meter)?,
            },
        };
        Reply::new(format, &SimulationBatch::new(results))
    };
    respond(&state, estimate, job).await
}

/// The reference is relative, so that it also holds behind a proxy's sub-path.
fn link_to(TraceRange { from, limit }: TraceRange) -> String {
    format!(r#"<?trace_from={from}&trace_limit={limit}>; rel="next""#)
}

fn play_cases(
    cases: Vec<Named<Case>>,
    meter: &mut Meter,
) -> Result<Vec<Named<Simulation>>, ApiError> {
    let mut results = Vec::new();
    for (name, case) in cases {
        meter.checkpoint()?;
        let reading = case.and_then(Case::read_input_only);
        results.push((name, reading.map(Simulation::play)));
    }
    Ok(results)
}

fn play_text(source: &Source, meter: &mut Meter) -> Result<Vec<Named<Simulation>>, ApiError> {
    let mut results = Vec::new();
    source.read_each::<ApiError>(MAX_CASES, |reading| {
        let position = results.len() + 1;
        results.push((position.to_string(), Ok(Simulation::play(reading))));
        Ok(meter.checkpoint()?)
    })?;
    Ok(results)
}
