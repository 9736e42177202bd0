//! Judges what a program printed, and names the known mistakes that would print it.

mod batch;
mod mistakes;
mod output;
mod suspects;
mod trial;
mod variant;
mod verdict;

pub use batch::Batch;
pub use mistakes::caught_by;
pub use output::{Output, Reason};
pub use suspects::{Findings, Suspect, suspects_of_one};
pub use trial::{Attempt, Trial};
pub use variant::Variant;
pub use verdict::{Failure, Verdict};
