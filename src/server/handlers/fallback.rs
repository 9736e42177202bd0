//! Requests that no route takes.

use axum::extract::MatchedPath;
use axum::http::{Method, Uri};

use crate::quote::{excerpt, quote};
use crate::server::error::{ApiError, Refusal};

/// A path that shares less than this with a route was not meant for it.
const MIN_SIMILARITY: f64 = 0.5;

pub fn not_found(uri: &Uri, routes: &[&str]) -> ApiError {
    let path = excerpt(uri.path()).to_lowercase();
    let nearest = (routes.iter())
        .map(|route| (strsim::normalized_levenshtein(&path, route), route))
        .filter(|&(similarity, _)| similarity >= MIN_SIMILARITY)
        .max_by(|one, other| one.0.total_cmp(&other.0));
    let advice = match nearest {
        Some((_, route)) => format!("the nearest is {route}, and /docs lists them all"),
        None => "/docs and /openapi.yaml list the routes".to_owned(),
    };
    Refusal::NotFound.because(format!("there is no route {}; {advice}", quote(uri.path())))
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
