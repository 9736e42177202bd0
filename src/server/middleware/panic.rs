//! Turns a handler's panic into a 500.

use std::any::Any;

use anyhow::anyhow;
use axum::response::{IntoResponse, Response};

use crate::server::ApiError;

/// The panic hook has logged the message and its place.
pub fn respond(_: Box<dyn Any + Send>) -> Response {
    ApiError::from(anyhow!("the handler panicked")).into_response()
}
