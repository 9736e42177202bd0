//! Runs a solution on tests.

mod confirm;
mod counterexample;
mod inquiry;
mod judging;
mod rounds;
mod solution;
mod test_run;

pub use judging::judge;
pub use rounds::{MAX_TIME_OUTS, run_tests};
pub use solution::{Run, Solution};
pub use test_run::{Options, Progress, test};
