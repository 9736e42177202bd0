//! Receives a request's body, within the size limit, the memory budget and the deadline.

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_ENCODING;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::StreamExt;

use super::Service;
use super::budget::SMALL;
use crate::diagnostic::{Code, Diagnostic};
use crate::quote::quote;

/// Marks a refusal that was made with the whole body in hand.
#[derive(Clone)]
struct Received;

pub fn refuse_received(refusal: Diagnostic) -> Response {
    (Extension(Received), refusal).into_response()
}

/// Whether the client may still be sending the body of the request that got this `response`.
pub fn may_be_unread(response: &Response) -> bool {
    !response.status().is_success() && response.extensions().get::<Received>().is_none()
}

pub async fn receive(
    service: &Service,
    headers: &HeaderMap,
    body: Body,
) -> Result<Bytes, Diagnostic> {
    check_encoding(headers)?;
    let deadline = service.settings.deadlines.upload;
    tokio::time::timeout(deadline, collect(service, body)).await.map_err(|_| {
        Code::RequestTimeout
            .because(format!("the body did not arrive within {deadline:?}; send it again"))
    })?
}

fn check_encoding(headers: &HeaderMap) -> Result<(), Diagnostic> {
    let mut encodings = headers.get_all(CONTENT_ENCODING).iter().map(|value| value.as_bytes());
    match encodings.find(|name| !name.is_empty() && !name.eq_ignore_ascii_case(b"identity")) {
        None => Ok(()),
        Some(name) => Err(Code::UnsupportedEncoding.because(format!(
            "Content-Encoding is {}; send the body uncompressed",
            quote(&String::from_utf8_lossy(name))
        ))),
    }
}

async fn collect(service: &Service, body: Body) -> Result<Bytes, Diagnostic> {
    let limit = service.settings.max_body_bytes;
    let too_large = || {
        Code::BodyTooLarge.because(format!(
            "the body is over the limit of {limit} bytes; send less, or raise --max-body-bytes"
        ))
    };
    let announced = body.size_hint().exact();
    let max = match announced {
        Some(announced) if announced > limit as u64 => return Err(too_large()),
        Some(announced) => announced as usize,
        None => limit,
    };

    // Memory is claimed as bytes arrive, so merely announcing a large body starves nobody.
    let (mut buffer, mut share) = (Vec::new(), service.budget.empty_share());
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| {
            Code::BadRequest.because("the body is cut short or badly chunked; send it again")
        })?;
        let needed = buffer.len() + chunk.len();
        if needed > max {
            return Err(too_large());
        }
        if needed > buffer.capacity() {
            // An upload in earnest claims all that it announced if it can, or many large ones
            // would each get part of the way.
            let is_assured = needed > SMALL && announced.is_some() && share.reserve(max).is_ok();
            let capacity =
                if is_assured { max } else { (2 * buffer.capacity()).clamp(needed, max) };
            share.resize(capacity)?;
            buffer.reserve_exact(capacity - buffer.len());
        }
        buffer.extend_from_slice(&chunk);
    }
    Ok(share.attach_to(buffer))
}
