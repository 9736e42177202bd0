//! One log line for each request.
//!
//! Lines are cheaper to format many at a time. So they gather here for a moment, and one task hands
//! them to `tracing`.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::{HeaderValue, Method};
use tokio::sync::Notify;

use super::error::Problem;
use crate::judge::Verdict;
use crate::quote::excerpt;

const GATHERING_TIME: Duration = Duration::from_millis(10);
/// With this many waiting, a request writes them itself.
const MAX_GATHERED: usize = 4096;

/// The query stays out of the log, since it may hold a token or a secret seed.
pub struct Line {
    pub request_id: HeaderValue,
    pub method: Method,
    pub path: String,
    pub status: u16,
    pub problem: Option<Box<Problem>>,
    pub verdict: Option<Verdict>,
    pub latency: Duration,
}

#[derive(Default)]
pub struct RequestLog {
    gathered: Mutex<Vec<Line>>,
    has_lines: Notify,
}

impl RequestLog {
    pub fn add(&self, line: Line) {
        let mut gathered = self.lock();
        gathered.push(line);
        let count = gathered.len();
        drop(gathered);
        match count {
            1 => self.has_lines.notify_one(),
            MAX_GATHERED.. => self.flush(),
            _ => {}
        }
    }

    /// Runs until it is dropped.
    pub async fn keep_writing(&self) {
        loop {
            self.has_lines.notified().await;
            tokio::time::sleep(GATHERING_TIME).await;
            self.flush();
        }
    }

    pub fn flush(&self) {
        let lines = std::mem::take(&mut *self.lock());
        lines.iter().for_each(write);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Line>> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write(Line { request_id, method, path, status, problem, verdict, latency }: &Line) {
    let (request_id, method) = (request_id.to_str().ok(), &*excerpt(method.as_str()));
    // A span at the highest level is kept at every `--log-level`.
    let _span = tracing::error_span!("request", request_id, method, path).entered();
    if let Some(cause) = problem.as_ref().and_then(|problem| problem.cause.as_deref()) {
        tracing::error!(cause, "the request failed");
    }
    let code = problem.as_ref().map(|problem| problem.code.as_str());
    let micros = latency.as_micros() as u64;
    if *status < 400 {
        tracing::info!(status, verdict = verdict.map(|verdict| verdict.to_string()), micros);
    } else {
        tracing::warn!(status, code, micros);
    }
}

#[cfg(test)]
mod tests {
    use axum::response::IntoResponse;

    use super::*;
    use crate::server::ApiError;

    #[test]
    fn a_500_logs_its_cause_under_the_request_and_hides_it_from_the_client() {
        let error = ApiError::from(anyhow::anyhow!("disk on fire").context("cannot write"));
        let problem = error.into_response().extensions_mut().remove::<Problem>().unwrap();
        assert!(!serde_json::to_string(&problem).unwrap().contains("disk"));

        let line = Line {
            request_id: HeaderValue::from_static("job-7"),
            method: Method::GET,
            path: "/".to_owned(),
            status: 500,
            problem: Some(Box::new(problem)),
            verdict: None,
            latency: Duration::ZERO,
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        let subscriber =
            tracing_subscriber::fmt().with_ansi(false).with_writer(file.reopen().unwrap());
        tracing::subscriber::with_default(subscriber.finish(), || write(&line));
        let log = std::fs::read_to_string(&file).unwrap();
        let first = log.lines().next().unwrap();
        assert!(first.contains("job-7") && first.contains("cannot write: disk on fire"), "{log}");
    }
}
