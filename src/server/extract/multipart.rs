//! Splits a multipart body that is already in memory, so that it is parsed on the pool.

use std::convert::Infallible;

use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use bytes::Bytes;
use encoding_rs::Encoding;
use futures_util::{FutureExt, stream};
use percent_encoding::percent_decode_str;

use crate::diagnostic::Code;
use crate::input::{MAX_CASES, Part};
use crate::quote::excerpt;
use crate::server::error::{ApiError, Refusal};

/// The request's `Content-Type`, if it is multipart. No other type means anything to us.
pub fn content_type(headers: &HeaderMap) -> Option<String> {
    let value = headers.get(CONTENT_TYPE)?.as_bytes();
    let is_multipart = value.get(..10)?.eq_ignore_ascii_case(b"multipart/");
    is_multipart.then(|| String::from_utf8_lossy(value).into_owned())
}

pub fn parts(content_type: &str, body: &Bytes) -> Result<Vec<Part>, ApiError> {
    let boundary = multer::parse_boundary(content_type).map_err(malformed)?;
    // The only chunk is ready, so the parser can stall only on a body that stops short.
    let parts = split(body.clone(), boundary).now_or_never();
    parts.unwrap_or_else(|| Err(malformed(multer::Error::IncompleteStream)))
}

async fn split(body: Bytes, boundary: String) -> Result<Vec<Part>, ApiError> {
    let mut fields = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let mut parts = Vec::new();
    while let Some(field) = fields.next_field().await.map_err(malformed)? {
        if parts.len() == MAX_CASES {
            return Err(Code::OverLimit
                .because(format!("a body holds at most {MAX_CASES} parts; split this one"))
                .into());
        }
        parts.push(Part {
            name: field.name().unwrap_or_default().to_owned(),
            file_name: encoded_file_name(field.headers()).or(field.file_name().map(str::to_owned)),
            bytes: field.bytes().await.map_err(malformed)?,
        });
    }
    Ok(parts)
}

/// The part's `filename*=CHARSET'LANGUAGE'NAME` (RFC 8187), which multer does not read.
fn encoded_file_name(headers: &HeaderMap) -> Option<String> {
    let disposition = String::from_utf8_lossy(headers.get(CONTENT_DISPOSITION)?.as_bytes());
    let mut parameters = disposition.split(';').filter_map(|parameter| parameter.split_once('='));
    let (_, value) = parameters.find(|(key, _)| key.trim().eq_ignore_ascii_case("filename*"))?;
    let (charset, rest) = value.trim().trim_matches('"').split_once('\'')?;
    let (_language, name) = rest.split_once('\'')?;
    let bytes: Vec<u8> = percent_decode_str(name).collect();
    Some(Encoding::for_label(charset.as_bytes())?.decode(&bytes).0.into_owned())
}

fn malformed(error: multer::Error) -> ApiError {
    Refusal::BadRequest.because(format!(
        "the multipart body is malformed ({}); let the client write it and its Content-Type, as \
         `curl -F input=@file` does",
        excerpt(&error.to_string())
    ))
}
