//! Runs a solution on tests.

mod confirm;
mod imports;
mod own_names;
mod rounds;
pub mod runs;
mod solution;

pub use confirm::confirm;
pub use own_names::OwnNames;
pub use rounds::{MAX_TIME_OUTS, Options, Progress, Round, run_tests};
pub use solution::{Run, Solution};
