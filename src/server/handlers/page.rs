//! The replay page's files, embedded in the binary.

use axum::http::Uri;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::IntoResponse;

use super::fallback;
use crate::server::ApiError;
use crate::server::extract::{NoParams, Query};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = embed![
    "actions.js",
    "address.js",
    "api.js",
    "board.js",
    "dom.js",
    "drop.js",
    "editor.js",
    "facts.js",
    "icon.svg",
    "main.js",
    "path.js",
    "player.js",
    "remarks.js",
    "replay.js",
    "state.js",
    "status.js",
    "storage.js",
    "style.css",
    "token.js",
    "verdict.js"
];

/// It ignores a query, which shared links pick up.
pub async fn index() -> impl IntoResponse {
    with_headers("text/html; charset=utf-8", include_str!("../../../web/index.html"))
}

pub async fn asset(uri: Uri, _: Query<NoParams>) -> Result<impl IntoResponse, ApiError> {
    let name = uri.path().strip_prefix("/assets/").unwrap_or_default();
    let Some((_, content)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return Err(fallback::not_found(uri).await);
    };
    let content_type = match name {
        "style.css" => "text/css; charset=utf-8",
        "icon.svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(with_headers(content_type, content))
}

fn with_headers(content_type: &'static str, content: &'static str) -> impl IntoResponse {
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        // The files have no versions in their names, and must change together.
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, content)
}
