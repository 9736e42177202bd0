//! Requests that no route takes.

use axum::extract::MatchedPath;
use axum::http::{Method, Uri};

use crate::quote::quote;
use crate::server::error::{ApiError, Refusal};

pub async fn not_found(uri: Uri) -> ApiError {
    let path = quote(uri.path());
    Refusal::NotFound.because(format!("there is no route {path}; /openapi.yaml lists the routes"))
}

pub async fn use_get(path: MatchedPath, method: Method) -> ApiError {
    wrong_method(&path, &method, &Method::GET)
}

pub async fn use_post(path: MatchedPath, method: Method) -> ApiError {
    wrong_method(&path, &method, &Method::POST)
}

fn wrong_method(path: &MatchedPath, used: &Method, allowed: &Method) -> ApiError {
    let (path, used) = (path.as_str(), quote(used.as_str()));
    Refusal::MethodNotAllowed.because(format!("{path} does not take {used}; use {allowed}"))
}
