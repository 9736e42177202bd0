//! The routes' handlers.

pub mod fallback;
pub mod judge;
pub mod page;
pub mod service;
pub mod simulate;
pub mod suite;
pub mod validate;
