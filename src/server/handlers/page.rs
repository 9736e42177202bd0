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

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// It ignores a query, which shared links pick up.
pub async fn index() -> impl IntoResponse {
    with_headers("text/html; charset=utf-8", include_str!("../../../web/index.html"))
}

pub async fn asset(uri: Uri, _: Query<NoParams>) -> Result<impl IntoResponse, ApiError> {
    let (content_type, content) = match uri.path() {
        "/assets/style.css" => ("text/css; charset=utf-8", include_str!("../../../web/style.css")),
        "/assets/icon.svg" => ("image/svg+xml", include_str!("../../../web/icon.svg")),
        "/assets/api.js" => (SCRIPT, include_str!("../../../web/api.js")),
        "/assets/board.js" => (SCRIPT, include_str!("../../../web/board.js")),
        "/assets/dom.js" => (SCRIPT, include_str!("../../../web/dom.js")),
        "/assets/editor.js" => (SCRIPT, include_str!("../../../web/editor.js")),
        "/assets/facts.js" => (SCRIPT, include_str!("../../../web/facts.js")),
        "/assets/main.js" => (SCRIPT, include_str!("../../../web/main.js")),
        "/assets/player.js" => (SCRIPT, include_str!("../../../web/player.js")),
        "/assets/replay.js" => (SCRIPT, include_str!("../../../web/replay.js")),
        "/assets/verdict.js" => (SCRIPT, include_str!("../../../web/verdict.js")),
        _ => return Err(fallback::not_found(uri).await),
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
