//! The handlers' extractors. Each rejects with an [`ApiError`](super::ApiError).

mod body;
mod format;
mod multipart;
mod query;
mod upload;

pub use format::Format;
pub use query::{NoParams, Params, Query, QueryString};
pub use upload::Upload;
