//! `/v1/tests`.

use std::time::Duration;

use anyhow::Context;
use axum::extract::State;
use axum::http::HeaderValue;
use axum::http::header::CACHE_CONTROL;
use axum::response::Response;

use crate::game::Game;
use crate::judge::caught_by;
use crate::report::{Suite, SuiteCase};
use crate::server::extract::{Params, Query, QueryString};
use crate::server::pool::Meter;
use crate::server::reply::{Reply, respond};
use crate::server::{ApiError, AppState};
use crate::suite::{self, COUNTS, DEFAULT_COUNT, SEEDS, SuiteKind, Test};

const WORK_PER_TEST: Duration = Duration::from_micros(250);

pub struct SuiteParams {
    kind: SuiteKind,
    seed: Option<i64>,
    count: i64,
}

impl Params for SuiteParams {
    const NAMES: &[&str] = &["seed", "count", "suite"];

    fn read(query: &QueryString) -> Result<Self, ApiError> {
        Ok(Self {
            kind: query.choice("suite")?.unwrap_or_default(),
            seed: query.number("seed", SEEDS)?,
            count: query.number("count", COUNTS)?.unwrap_or(DEFAULT_COUNT),
        })
    }
}

pub async fn tests(
    State(state): State<AppState>,
    Query(SuiteParams { kind, seed, count }): Query<SuiteParams>,
) -> Result<Response, ApiError> {
    let is_drawn = seed.is_none() && kind == SuiteKind::Hidden;
    let seed = seed.map_or_else(|| kind.default_seed(), Ok).context("cannot draw a seed")?;
    let job = move |meter: &mut Meter| {
        let mut cases = Vec::new();
        for Test { name, puzzle } in suite::generate(kind, seed, count) {
            meter.checkpoint()?;
            let expected = Game::play(&puzzle).ending.end_second;
            let catches = caught_by(&puzzle, expected);
            cases.push(SuiteCase { name, input: puzzle.to_string(), expected, catches });
        }
        Reply::json(&Suite {
            version: env!("CARGO_PKG_VERSION"),
            suite: kind,
            seed,
            count: cases.len(),
            cases,
        })
    };
    let mut response = respond(&state, WORK_PER_TEST * count as u32, job).await?;
    if is_drawn {
        // A cache would give every client the same tests.
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}
