//! Gives each request an id. tower-http's `SetRequestId` would keep any value that a caller sends.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::http::{HeaderMap, HeaderName, HeaderValue};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_LENGTH: usize = 128;

/// Keeps the caller's id if it is fit for a log, and otherwise makes one.
pub fn keep_or_make(headers: &HeaderMap) -> HeaderValue {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(0).into());

    let is_fit =
        |id: &&[u8]| (1..=MAX_LENGTH).contains(&id.len()) && id.iter().all(u8::is_ascii_graphic);
    // The caller's is copied, since a clone would keep the connection's whole read buffer.
    let id = match headers.get(REQUEST_ID).map(HeaderValue::as_bytes).filter(is_fit) {
        Some(id) => HeaderValue::from_bytes(id),
        None => HeaderValue::from_bytes(&hexadecimal(NEXT.fetch_add(1, Relaxed))),
    };
    id.unwrap_or(HeaderValue::from_static("-"))
}

fn hexadecimal(number: u64) -> [u8; 16] {
    std::array::from_fn(|place| b"0123456789abcdef"[(number >> (60 - 4 * place)) as usize % 16])
}
