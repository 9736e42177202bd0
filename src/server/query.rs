//! A request's query parameters.

use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Diagnostic};
use crate::quote::quote;

pub struct Query(Vec<(&'static str, String)>);

impl Query {
    /// Refuses unknown and repeated names: a typo must not change the answer.
    pub fn parse(query: Option<&str>, known: &[&'static str]) -> Result<Self, Diagnostic> {
        let mut parsed = Self(Vec::new());
        for (name, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            let Some(&name) = known.iter().find(|&&known| known == name) else {
                let choices = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(Code::BadRequest.because(format!(
                    "unknown query parameter {}; this route takes {choices}",
                    quote(&name)
                )));
            };
            if parsed.get(name).is_some() {
                return Err(Code::BadRequest.because(format!("`{name}` is given twice; keep one")));
            }
            parsed.0.push((name, value.into_owned()));
        }
        Ok(parsed)
    }

    pub fn flag(&self, name: &str) -> Result<bool, Diagnostic> {
        match self.get(name) {
            Some("true" | "True" | "1") => Ok(true),
            Some("false" | "False" | "0") | None => Ok(false),
            Some(other) => Err(bad_value(name, other, "true or false")),
        }
    }

    pub fn number(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
    ) -> Result<Option<i64>, Diagnostic> {
        let parse = |value: &str| {
            value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let wanted = format!("a whole number from {} to {}", range.start(), range.end());
                bad_value(name, value, &wanted)
            })
        };
        self.get(name).map(parse).transpose()
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }
}

fn bad_value(name: &str, value: &str, wanted: &str) -> Diagnostic {
    Code::BadRequest.because(format!("`{name}` is {}; use {wanted}", quote(value)))
}
