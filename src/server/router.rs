//! The routes, and the middleware around them.

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;

use super::AppState;
use super::handlers::{fallback, judge, page, service, simulate, suite, validate};
use super::middleware::{cors, panic, record, text_errors, token};

pub fn routes() -> Router<AppState> {
    let posts = Router::new()
        .route("/v1/simulate", post(simulate::one))
        .route("/v1/simulate/batch", post(simulate::batch))
        .route("/v1/judge", post(judge::one))
        .route("/v1/judge/batch", post(judge::batch))
        .route("/v1/validate", post(validate::validate))
        .method_not_allowed_fallback(fallback::use_post);
    let gets = Router::new()
        .route("/v1/tests", get(suite::tests))
        .route("/healthz", get(service::health))
        .route("/metrics", get(service::metrics))
        .route("/openapi.yaml", get(service::openapi))
        .route("/", get(page::index))
        .route("/assets/{file}", get(page::asset))
        .method_not_allowed_fallback(fallback::use_get);
    posts.merge(gets).fallback(fallback::not_found)
}

/// A request passes the list from the top down. Unknown paths pass it too, so they need the token.
/// CORS is above the token, since a preflight has none and a 401 has to be readable.
pub fn with_middleware(routes: Router<AppState>, state: &AppState) -> Router {
    let token = state.settings.token.as_deref().map(Arc::<str>::from);
    let recording_state = state.clone();
    let middleware = ServiceBuilder::new()
        .layer_fn(move |inner| record::Record { state: recording_state.clone(), inner })
        .option_layer(cors::layer(&state.settings.cors_origins))
        .layer_fn(text_errors::TextErrors)
        .option_layer(token.map(|token| from_fn_with_state(token, token::require)))
        .map_response(IntoResponse::into_response)
        .layer(CatchPanicLayer::custom(panic::respond));
    routes.layer(middleware).with_state(state.clone())
}
