//! What happens around every route. `router.rs` has the order.

pub mod cors;
pub mod log;
pub mod metrics;
pub mod panic;
pub mod request_id;
pub mod text_errors;
pub mod token;
