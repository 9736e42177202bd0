//! Gives each request an id. tower-http's `SetRequestId` would keep any value that a caller sends.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_LENGTH: usize = 128;

/// Keeps the caller's id if it is fit for a log, and otherwise makes one.
pub fn keep_or_make(mut request: Request) -> Request {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(0).into());

    let is_fit = |id: &HeaderValue| {
        (1..=MAX_LENGTH).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic)
    };
    if !request.headers().get(REQUEST_ID).is_some_and(is_fit)
        && let Ok(id) = HeaderValue::try_from(format!("{:016x}", NEXT.fetch_add(1, Relaxed)))
    {
        request.headers_mut().insert(REQUEST_ID, id);
    }
    request
}
