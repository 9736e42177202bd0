//! `/v1/simulate` and its batch.

use axum::extract::State;
use axum::http::header::LINK;
use axum::response::{IntoResponse, Response};

use crate::game::Game;
use crate::input::{self, Case, MAX_CASES, Named, Reading, Source};
use crate::report::{Simulation, SimulationBatch, TraceRange};
use crate::server::extract::{Format, NoParams, Params, Query, QueryString, Upload};
use crate::server::pool::Slices;
use crate::server::reply::Reply;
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
    let size = upload.size();
    let job = move || {
        let reading = Source::new(&upload.file()?).read()?;
        let simulation = play(reading, range);
        Ok((Reply::new(format, &simulation)?, simulation.next_page()))
    };
    let (reply, next_page) = state.pool.run(size, job).await?;
    let link = next_page.map(|next| [(LINK, link_to(next))]);
    Ok((link, reply.within(&state.budget)?).into_response())
}

pub async fn batch(
    State(state): State<AppState>,
    _: Query<NoParams>,
    format: Format,
    upload: Upload,
) -> Result<Response, ApiError> {
    let size = upload.size();
    let job = move |slices: &mut Slices| {
        let results = match upload.parts()? {
            Some(parts) => play_cases(input::batch_of_files(&parts)?, slices)?,
            None => match Source::new(&upload.bytes) {
                source if source.is_json() => play_cases(input::batch_of_json(&source)?, slices)?,
                source => play_text(&source, slices)?,
            },
        };
        Reply::new(format, &SimulationBatch::new(results))
    };
    state.pool.run_in_slices(size, job).await?.within(&state.budget)
}

/// The reference is relative, so that it also holds behind a proxy's sub-path.
fn link_to(TraceRange { from, limit }: TraceRange) -> String {
    format!(r#"<?trace_from={from}&trace_limit={limit}>; rel="next""#)
}

fn play(reading: Reading, range: Option<TraceRange>) -> Simulation {
    Simulation::new(Game::play(&reading.puzzle), reading, range)
}

fn play_cases(
    cases: Vec<Named<Case>>,
    slices: &mut Slices,
) -> Result<Vec<Named<Simulation>>, ApiError> {
    let mut results = Vec::new();
    for (name, case) in cases {
        slices.checkpoint()?;
        let reading = case.and_then(Case::read_input_only);
        results.push((name, reading.map(|reading| play(reading, None))));
    }
    Ok(results)
}

fn play_text(source: &Source, slices: &mut Slices) -> Result<Vec<Named<Simulation>>, ApiError> {
    let mut results = Vec::new();
    source.read_each::<ApiError>(MAX_CASES, |reading| {
        let position = results.len() + 1;
        results.push((position.to_string(), Ok(play(reading, None))));
        Ok(slices.checkpoint()?)
    })?;
    Ok(results)
}
