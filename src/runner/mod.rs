//! Runs a solution on tests.

mod alternatives;
mod confirm;
mod counterexample;
mod inquiry;
mod judging;
mod rounds;
pub mod runs;
mod solution;
mod test_run;

pub use confirm::confirm;
pub use rounds::{MAX_TIME_OUTS, Round, run_tests};
pub use solution::{Run, Solution};
pub use test_run::{Options, Progress, report, test};
