//! The figures behind `/metrics`. Every label comes from a fixed set, never from a request's text.

use std::time::Duration;

use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::AppState;
use crate::judge::Verdict;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The `route` label of a request that has none.
pub const NO_ROUTE: &str = "unmatched";

/// An extension of a response: the verdicts in it. They are recorded only if it is sent.
#[derive(Clone)]
pub struct Verdicts {
    pub overall: Verdict,
    pub of_cases: Vec<Verdict>,
}

type Label = [(&'static str, String); 1];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct RouteAndStatus {
    route: String,
    status: u16,
}

pub struct Metrics {
    requests: Family<RouteAndStatus, Counter>,
    latency: Family<Label, Histogram>,
    refusals: Family<Label, Counter>,
    cut_replies: Family<Label, Counter>,
    verdicts: Family<Label, Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            latency: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_25, 4.0, 9))
            }),
            refusals: Family::default(),
            cut_replies: Family::default(),
            verdicts: Family::default(),
        }
    }
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: u16, latency: Duration) {
        self.requests.get_or_create(&RouteAndStatus { route: route.to_owned(), status }).inc();
        self.latency.get_or_create(&[("route", route.to_owned())]).observe(latency.as_secs_f64());
    }

    pub fn count_verdict(&self, verdict: Verdict) {
        self.verdicts.get_or_create(&[("verdict", verdict.to_string())]).inc();
    }

    pub fn count_refusal(&self, code: &str) {
        self.refusals.get_or_create(&[("code", code.to_owned())]).inc();
    }

    pub fn count_cut_reply(&self, cause: &str) {
        self.cut_replies.get_or_create(&[("cause", cause.to_owned())]).inc();
    }
}

pub fn render(state: &AppState) -> Result<String, std::fmt::Error> {
    let (metrics, budget) = (&state.metrics, &state.budget);
    let mut registry = Registry::with_prefix("snake_judge");
    registry.register("requests", "Requests, by route and status", metrics.requests.clone());
    registry.register("request_duration_seconds", "Time to a reply", metrics.latency.clone());
    registry.register("refusals", "Refused requests, by code", metrics.refusals.clone());
    registry.register("cut_replies", "Replies not sent whole", metrics.cut_replies.clone());
    registry.register("verdicts", "Judged cases, by verdict", metrics.verdicts.clone());

    let load = state.pool.load();
    for (name, help, value) in [
        ("pool_workers", "Workers for each queue", state.settings.workers),
        ("pool_running", "Jobs that are running", load.running),
        ("pool_waiting", "Jobs that wait for a thread", load.waiting),
        ("memory_used_bytes", "Memory held by bodies and replies", budget.used()),
        ("memory_limit_bytes", "The budget for bodies and replies", budget.limit()),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }

    let mut page = String::new();
    text::encode(&mut page, &registry)?;
    Ok(page)
}
