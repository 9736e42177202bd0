//! What all requests share.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Settings;
use super::budget::Budget;
use super::metrics::Metrics;
use super::pool::Pool;
use super::request_log::RequestLog;

#[derive(Clone)]
pub struct AppState(Arc<Shared>);

pub struct Shared {
    pub settings: Settings,
    pub budget: Budget,
    pub pool: Pool,
    pub metrics: Metrics,
    pub request_log: RequestLog,
    /// Whether a new client waits for some connection to close.
    pub is_connection_needed: AtomicBool,
}

impl AppState {
    pub fn new(settings: Settings) -> Self {
        Self(Arc::new(Shared {
            budget: Budget::new(&settings),
            pool: Pool::new(settings.workers, settings.queue),
            metrics: Metrics::default(),
            request_log: RequestLog::default(),
            is_connection_needed: AtomicBool::new(false),
            settings,
        }))
    }
}

impl Deref for AppState {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
