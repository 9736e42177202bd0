//! Chooses between JSON and text by the `Accept` header.
//!
//! The `headers-accept` crate breaks a tie by the client's order, but here JSON has to win it.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::http::request::Parts;

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Text,
}

impl Format {
    pub fn preferred_by(headers: &HeaderMap) -> Self {
        // Most clients send nothing or this, and ranking it would be a waste.
        if headers.get_all(ACCEPT).iter().all(|value| value == "*/*") {
            return Self::Json;
        }
        let json = quality(headers, ["application/json", "application/*", "*/*"]);
        let text = quality(headers, ["text/plain", "text/*", "*/*"]);
        if text > json { Self::Text } else { Self::Json }
    }
}

impl<S: Sync> FromRequestParts<S> for Format {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::preferred_by(&parts.headers))
    }
}

/// The weight of the first of `ranges` that is listed: they run from most to least specific.
fn quality(headers: &HeaderMap, ranges: [&str; 3]) -> f32 {
    let weight_of = |range: &str| {
        let values = headers.get_all(ACCEPT).iter().filter_map(|value| value.to_str().ok());
        values.flat_map(|value| value.split(',')).find_map(|entry| {
            let mut pieces = entry.split(';').map(str::trim);
            pieces.next().filter(|listed| listed.eq_ignore_ascii_case(range))?;
            let weight =
                pieces.find_map(|piece| piece.strip_prefix("q=").or(piece.strip_prefix("Q=")));
            Some(weight.and_then(|weight| weight.parse().ok()).unwrap_or(1.0))
        })
    };
    ranges.into_iter().find_map(weight_of).unwrap_or(0.0)
}
