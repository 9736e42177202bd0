//! `/v1/validate`.

use axum::extract::State;
use axum::response::Response;

use crate::diagnostic::{Code, Diagnostic};
use crate::input::{self, Source};
use crate::report::Validation;
use crate::server::extract::{NoParams, Query, Upload};
use crate::server::pool::Meter;
use crate::server::reply::{Reply, respond};
use crate::server::{ApiError, AppState};

pub async fn validate(
    State(state): State<AppState>,
    _: Query<NoParams>,
    upload: Upload,
) -> Result<Response, ApiError> {
    let estimate = upload.estimated_work();
    let job = move |_: &mut Meter| match input::violations(&Source::new(&upload.file()?)) {
        // That fault is the request's, not the puzzle's.
        Err(fault) if fault.code == Code::BadRequest => Err(fault.into()),
        checked => Reply::json(&Validation::new(checked.map_err(Diagnostic::for_http))),
    };
    respond(&state, estimate, job).await
}
