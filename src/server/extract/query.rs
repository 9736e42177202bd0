//! A request's query parameters. The rejections of axum's `Query` repeat the user's text unescaped.

use std::ops::RangeInclusive;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use strum::VariantNames;

use crate::quote::quote;
use crate::server::error::{ApiError, Refusal};

pub struct Query<P>(pub P);

/// The parameters of one route.
pub trait Params: Sized {
    /// Any other name is refused: a typo must not change the answer.
    const NAMES: &[&str];

    fn read(query: &QueryString) -> Result<Self, ApiError>;
}

pub struct NoParams;

impl Params for NoParams {
    const NAMES: &[&str] = &[];

    fn read(_: &QueryString) -> Result<Self, ApiError> {
        Ok(Self)
    }
}

impl<S: Sync, P: Params> FromRequestParts<S> for Query<P> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        P::read(&QueryString::parse(parts.uri.query(), P::NAMES)?).map(Self)
    }
}

pub struct QueryString(Vec<(&'static str, String)>);

impl QueryString {
    fn parse(query: Option<&str>, known: &[&'static str]) -> Result<Self, ApiError> {
        let mut parsed = Self(Vec::new());
        for (name, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            let Some(&name) = known.iter().find(|&&known| known == name) else {
                let choices = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(Refusal::BadRequest.because(format!(
                    "unknown query parameter {}; this route takes {choices}",
                    quote(&name)
                )));
            };
            if parsed.get(name).is_some() {
                return Err(
                    Refusal::BadRequest.because(format!("`{name}` is given twice; keep one"))
                );
            }
            parsed.0.push((name, value.into_owned()));
        }
        Ok(parsed)
    }

    pub fn flag(&self, name: &str) -> Result<bool, ApiError> {
        match self.get(name) {
            Some("true" | "True" | "1") => Ok(true),
            Some("false" | "False" | "0") | None => Ok(false),
            Some(other) => Err(bad_value(name, other, "true or false")),
        }
    }

    pub fn number(&self, name: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, ApiError> {
        let parse = |value: &str| {
            value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let wanted = format!("a whole number from {} to {}", range.start(), range.end());
                bad_value(name, value, &wanted)
            })
        };
        self.get(name).map(parse).transpose()
    }

    pub fn choice<T: FromStr + VariantNames>(&self, name: &str) -> Result<Option<T>, ApiError> {
        let parse = |value: &str| {
            value.parse().map_err(|_| bad_value(name, value, &T::VARIANTS.join(" or ")))
        };
        self.get(name).map(parse).transpose()
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }
}

fn bad_value(name: &str, value: &str, wanted: &str) -> ApiError {
    Refusal::BadRequest.because(format!("`{name}` is {}; use {wanted}", quote(value)))
}
