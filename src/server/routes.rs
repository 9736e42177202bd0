//! The table of routes, and a short function for each.

use axum::http::{Method, Uri};
use axum::response::Response;

use super::call::{JSON, respond};
use super::{Call, Reply, Service, metrics, page, problem};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::{self, Case, MAX_CASES, Source};
use crate::judge::Trial;
use crate::report::{
    Judgement, JudgementBatch, Simulation, SimulationBatch, Suite, TraceRange, Validation,
};
use crate::suite::{COUNTS, DEFAULT_COUNT, SEEDS};

pub struct Route {
    /// GET or POST.
    pub method: Method,
    pub path: &'static str,
    /// The query parameters that it takes. Any other is refused.
    pub query: &'static [&'static str],
    pub handler: Handler,
}

impl Route {
    /// A `{name}` at the end of the route's path stands for anything.
    pub(super) fn matches(&self, path: &str) -> bool {
        self.path.split_once('{').map_or(path == self.path, |(start, _)| path.starts_with(start))
    }
}

#[derive(Clone, Copy)]
pub enum Handler {
    /// Runs on the pool with the body in hand, under every limit.
    Pooled(fn(&Call) -> Result<Reply, Diagnostic>),
    /// Has nothing to work out, so it answers even when the pool is full.
    Instant(fn(&Service, &Uri) -> Result<Response, Diagnostic>),
}

/// A router can't list its routes, so the test of `openapi.yaml` reads this table too.
pub static ROUTES: &[Route] = {
    use Handler::{Instant, Pooled};
    const fn get(path: &'static str, query: &'static [&str], handler: Handler) -> Route {
        Route { method: Method::GET, path, query, handler }
    }
    const fn post(path: &'static str, query: &'static [&str], handler: Handler) -> Route {
        Route { method: Method::POST, path, query, handler }
    }
    &[
        post("/v1/simulate", &["trace", "trace_from", "trace_limit"], Pooled(simulate)),
        post("/v1/simulate/batch", &[], Pooled(simulate_batch)),
        post("/v1/judge", &[], Pooled(judge)),
        post("/v1/judge/batch", &[], Pooled(judge_batch)),
        post("/v1/validate", &[], Pooled(validate)),
        get("/v1/tests", &["seed", "count"], Pooled(tests)),
        get("/healthz", &[], Instant(health)),
        get("/metrics", &[], Instant(metrics)),
        get("/openapi.yaml", &[], Instant(openapi)),
        get("/", &[], Instant(page::file)),
        get("/assets/{file}", &[], Instant(page::file)),
    ]
};

fn simulate(call: &Call) -> Result<Reply, Diagnostic> {
    let page = TraceRange::requested(
        call.query.flag("trace")?,
        call.query.number("trace_from", TraceRange::FROM)?,
        call.query.number("trace_limit", TraceRange::LIMIT)?,
    );
    let simulation = Simulation::new(Source::new(&call.file()?).read()?, page);
    call.reserve(simulation.trace_bytes())?.json_or_text(&simulation)
}

fn simulate_batch(call: &Call) -> Result<Reply, Diagnostic> {
    let play = |reading| call.check_wanted().map(|()| Simulation::new(reading, None));
    let play_case = |case: &Case| call.check_wanted().and_then(|()| play(case.read_input()?));
    let cases = match call.parts()? {
        Some(parts) => input::batch_of_files(&parts, play_case)?,
        None => match Source::new(&call.body) {
            source if source.is_json() => input::batch_of_json(&source, play_case)?,
            source => (1_usize..)
                .zip(source.read_all(MAX_CASES)?)
                .map(|(position, reading)| (position.to_string(), play(reading)))
                .collect(),
        },
    };
    call.reply()?.json_or_text(&SimulationBatch::new(cases))
}

fn judge(call: &Call) -> Result<Reply, Diagnostic> {
    let (trial, warnings) = match call.parts()? {
        Some(parts) => Trial::of_case(&Case::of_parts(&parts)?)?,
        None => Trial::of_case(&input::case_of_json(&Source::new(&call.body))?)?,
    };
    let judgement = Judgement::of_one(&trial, warnings);
    call.service.metrics.count_verdict(judgement.verdict);
    call.reply()?.json(&judgement)
}

fn judge_batch(call: &Call) -> Result<Reply, Diagnostic> {
    if call.content_type.is_some() {
        return Err(Code::BadRequest.because(r#"this route takes JSON only; send {"cases": […]}"#));
    }
    let try_case = |case: &Case| call.check_wanted().and_then(|()| Trial::of_case(case));
    let cases = input::batch_of_json(&Source::new(&call.body), try_case)?;
    let batch = JudgementBatch::new(&cases, || call.check_wanted())?;
    batch.results.iter().for_each(|case| call.service.metrics.count_verdict(case.verdict()));
    call.reply()?.json(&batch)
}

fn validate(call: &Call) -> Result<Reply, Diagnostic> {
    let validation = Validation::new(&Source::new(&call.file()?));
    match validation.violations.first() {
        // That fault is the request's, not the puzzle's.
        Some(fault) if fault.code == Code::BadRequest => Err(fault.clone()),
        _ => call.reply()?.json(&validation),
    }
}

fn tests(call: &Call) -> Result<Reply, Diagnostic> {
    let seed = call.query.number("seed", SEEDS)?.unwrap_or(0);
    let count = call.query.number("count", COUNTS)?.unwrap_or(DEFAULT_COUNT);
    let reply = call.reserve(count as usize * Suite::CASE_BYTES)?;
    reply.json(&Suite::new(seed, count, || call.check_wanted())?)
}

fn health(_: &Service, _: &Uri) -> Result<Response, Diagnostic> {
    Ok(respond(JSON, concat!(r#"{"status":"ok","version":""#, env!("CARGO_PKG_VERSION"), "\"}\n")))
}

fn metrics(service: &Service, _: &Uri) -> Result<Response, Diagnostic> {
    Ok(respond(metrics::CONTENT_TYPE, metrics::render(service).ok_or_else(problem::internal)?))
}

fn openapi(_: &Service, _: &Uri) -> Result<Response, Diagnostic> {
    Ok(respond("application/yaml", include_str!("../../openapi.yaml")))
}
