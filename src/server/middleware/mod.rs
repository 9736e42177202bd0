//! What happens around every route. `router.rs` has the order.

pub mod cors;
pub mod panic;
pub mod record;
pub mod text_errors;
pub mod token;
