//! The replay page, the page that shows `openapi.yaml`, and their files.

use axum::http::Uri;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::IntoResponse;

use crate::quote::quote;
use crate::server::error::Refusal;
use crate::server::extract::{NoParams, Query};
use crate::server::{ApiError, swagger_ui};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";
/// Swagger UI has images inside its style sheet, and does not use trusted types.
const DOCS_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                           img-src 'self' data:; connect-src 'self'; base-uri 'none'; \
                           form-action 'none'; frame-ancestors 'none'";
const HTML: &str = "text/html; charset=utf-8";

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = embed![
    "actions.js",
    "address.js",
    "api.js",
    "board.js",
    "docs.css",
    "docs.js",
    "dom.js",
    "drop.js",
    "editor.js",
    "facts.js",
    "icon.svg",
    "load-check.js",
    "main.js",
    "path.js",
    "player.js",
    "remarks.js",
    "replay.js",
    "state.js",
    "status.js",
    "storage.js",
    "style.css",
    // The bundle's first line names these notices of its libraries. Its crate lacks them, so they are
    // from the npm package `swagger-ui-dist` of the same version.
    "swagger-ui-bundle.js.LICENSE.txt",
    "token.js",
    "verdict.js"
];

/// It ignores a query, which shared links pick up.
pub async fn index() -> impl IntoResponse {
    with_headers(HTML, POLICY, include_str!("../../../web/index.html"))
}

/// It ignores a query, as the replay page does.
pub async fn docs() -> impl IntoResponse {
    with_headers(HTML, DOCS_POLICY, include_str!("../../../web/docs.html"))
}

pub async fn asset(uri: Uri, _: Query<NoParams>) -> Result<impl IntoResponse, ApiError> {
    let name = uri.path().strip_prefix("/assets/").unwrap_or_default();
    let content = match ASSETS.iter().find(|(known, _)| *known == name) {
        Some(&(_, content)) => content,
        None => swagger_ui::file(name)?.ok_or_else(|| {
            Refusal::NotFound.because(format!("the pages have no file {}", quote(name)))
        })?,
    };
    let content_type = match name.rsplit_once('.') {
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "txt")) => "text/plain; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(with_headers(content_type, POLICY, content))
}

fn with_headers(
    content_type: &'static str,
    policy: &'static str,
    content: &'static str,
) -> impl IntoResponse {
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, policy),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        // The files have no versions in their names, and must change together.
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, content)
}
