//! Lets pages of other origins call the API.

use std::str::FromStr;
use std::time::Duration;

use axum::http::header::{
    ACCEPT, AUTHORIZATION, CONTENT_TYPE, LINK, RETRY_AFTER, WWW_AUTHENTICATE,
};
use axum::http::{HeaderValue, Method, Uri};
use tower_http::cors::{AllowOrigin, CorsLayer};

use crate::quote::quote;
use crate::server::request_id::REQUEST_ID;

const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, PartialEq)]
pub enum CorsOrigins {
    Any,
    /// An empty list turns CORS off.
    List(Vec<HeaderValue>),
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is not an origin; list origins such as https://example.org:8443, or give * alone")]
pub struct BadOrigin(String);

impl FromStr for CorsOrigins {
    type Err = BadOrigin;

    fn from_str(list: &str) -> Result<Self, BadOrigin> {
        if list.trim() == "*" {
            return Ok(Self::Any);
        }
        let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let origins = entries.map(|entry| origin(entry).ok_or_else(|| BadOrigin(quote(entry))));
        origins.collect::<Result<_, _>>().map(Self::List)
    }
}

/// As a browser sends it: in lower case, with no final slash and no default port.
fn origin(entry: &str) -> Option<HeaderValue> {
    let uri: Uri = entry.to_ascii_lowercase().parse().ok()?;
    let (scheme, authority) = (uri.scheme_str()?, uri.authority()?.as_str());
    if uri.path_and_query().is_some_and(|rest| rest != "/") || authority.contains(['*', '@']) {
        return None;
    }
    let default_port = if scheme == "https" { ":443" } else { ":80" };
    let authority = authority.strip_suffix(default_port).unwrap_or(authority);
    format!("{scheme}://{authority}").parse().ok()
}

pub fn layer(origins: &CorsOrigins) -> Option<CorsLayer> {
    let allowed = match origins {
        CorsOrigins::Any => AllowOrigin::any(),
        CorsOrigins::List(origins) if origins.is_empty() => return None,
        CorsOrigins::List(origins) => AllowOrigin::list(origins.clone()),
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([ACCEPT, AUTHORIZATION, CONTENT_TYPE, REQUEST_ID])
        .expose_headers([LINK, REQUEST_ID, RETRY_AFTER, WWW_AUTHENTICATE])
        .max_age(PREFLIGHT_LIFETIME);
    Some(layer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_spelt_as_browsers_send_them_or_refused() {
        let listed = ["https://a.example", "http://localhost:8080"].map(HeaderValue::from_static);
        let parsed = "HTTPS://A.example:443/, http://localhost:8080,".parse::<CorsOrigins>();
        assert_eq!(parsed.unwrap(), CorsOrigins::List(listed.into()));
        for bad in
            ["a.example", "https://a.example/page", "*, https://a.example", "https://*.example"]
        {
            assert!(bad.parse::<CorsOrigins>().is_err(), "{bad}");
        }
    }
}
