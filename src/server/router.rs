//! The routes, and the middleware around them.

use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::http::{Method, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;

use super::AppState;
use super::extract::Params;
use super::handlers::simulate::TraceParams;
use super::handlers::suite::SuiteParams;
use super::handlers::{fallback, judge, page, service, simulate, suite, validate};
use super::middleware::{cors, panic, record, text_errors, token};

/// A `Router` can't list its routes, and the tests compare this list with `openapi.yaml`.
pub fn route_list() -> Vec<Route> {
    vec![
        Route::post("/v1/simulate", simulate::one).with_query::<TraceParams>(),
        Route::post("/v1/simulate/batch", simulate::batch),
        Route::post("/v1/judge", judge::one),
        Route::post("/v1/judge/batch", judge::batch),
        Route::post("/v1/validate", validate::validate),
        Route::get("/v1/tests", suite::tests).with_query::<SuiteParams>(),
        Route::get("/healthz", service::health),
        Route::get("/metrics", service::metrics),
        Route::get("/openapi.yaml", service::openapi),
        Route::get("/docs", page::docs),
        Route::get("/", page::index),
        Route::get("/assets/{file}", page::asset),
    ]
}

pub fn routes() -> Router<AppState> {
    let (mut posts, mut gets) = (Router::new(), Router::new());
    for Route { method, path, handler, .. } in route_list() {
        if method == Method::POST {
            posts = posts.route(path, handler);
        } else {
            gets = gets.route(path, handler);
        }
    }
    let posts = posts.method_not_allowed_fallback(fallback::use_post);
    let gets = gets.method_not_allowed_fallback(fallback::use_get);
    let paths: Arc<[_]> = route_list().iter().map(|route| route.path).collect();
    posts.merge(gets).fallback(move |uri: Uri| async move { fallback::not_found(&uri, &paths) })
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

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    /// The names of its query parameters.
    pub query: &'static [&'static str],
    handler: MethodRouter<AppState>,
}

impl Route {
    fn get<T: 'static>(path: &'static str, handler: impl Handler<T, AppState>) -> Self {
        Self { method: Method::GET, path, query: &[], handler: get(handler) }
    }

    fn post<T: 'static>(path: &'static str, handler: impl Handler<T, AppState>) -> Self {
        Self { method: Method::POST, path, query: &[], handler: post(handler) }
    }

    fn with_query<P: Params>(self) -> Self {
        Self { query: P::NAMES, ..self }
    }
}
