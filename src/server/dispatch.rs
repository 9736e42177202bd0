//! Builds the router from the table of routes, and carries a request to its route's function.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::query::Query;
use super::{Call, Handler, Route, Service, accept_header, multipart, problem, upload};
use crate::diagnostic::Diagnostic;

pub fn router(routes: impl IntoIterator<Item = &'static Route>, service: &Arc<Service>) -> Router {
    let add = |router: Router, route: &'static Route| {
        let service = Arc::clone(service);
        let handler = move |request| dispatch(route, service, request);
        let methods = if route.method == Method::POST { post(handler) } else { get(handler) };
        let refuse = move |method| async move { problem::wrong_method(route, &method) };
        router.route(route.path, methods.fallback(refuse))
    };
    routes
        .into_iter()
        .fold(Router::new(), add)
        .fallback(|uri: Uri| async move { problem::not_found(&uri) })
}

async fn dispatch(
    route: &'static Route,
    service: Arc<Service>,
    request: Request,
) -> Result<Response, Diagnostic> {
    let (head, body) = request.into_parts();
    let query = Query::parse(head.uri.query(), route.query)?;
    let work = match route.handler {
        Handler::Instant(answer) => return answer(&service, &head.uri),
        Handler::Pooled(work) => work,
    };
    let body = upload::receive(&service, &head.headers, body).await?;
    let content_type = multipart::content_type(&head.headers);
    let prefers_text = accept_header::prefers_text(&head.headers);
    // The head pins the connection's read buffer, which hyper would otherwise reuse.
    drop(head);

    let shared = Arc::clone(&service);
    let reply = service.pool.run(move |has_left| {
        let service = &shared;
        // The call is dropped first, so that the body's memory is free for the reply.
        let reply = work(&Call { service, content_type, prefers_text, query, body, has_left })?;
        reply.settle()
    });
    Ok(reply.await.map_or_else(upload::refuse_received, IntoResponse::into_response))
}
