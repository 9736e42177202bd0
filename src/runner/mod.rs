//! Runs a solution on tests.

mod alternatives;
mod confirm;
mod counterexample;
mod imports;
mod inquiry;
mod judging;
mod own_names;
mod rounds;
pub mod runs;
mod solution;
mod test_run;

pub use confirm::confirm;
pub use own_names::OwnNames;
pub use rounds::{MAX_TIME_OUTS, Round, run_tests};
pub use solution::{Run, Solution};
pub use test_run::{Options, Progress, report, test};
