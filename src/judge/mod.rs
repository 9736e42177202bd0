//! Judges what a program printed, names the known mistakes that would print it, and finds clues.

mod answer_place;
mod batch;
mod clues;
mod early_ends;
mod evidence;
mod lesson;
mod likely_causes;
mod mistakes;
mod model;
mod numbers;
mod output;
mod search;
mod suspects;
mod trial;
mod variant;
mod verdict;

pub use batch::Batch;
pub use clues::{Clue, ClueCode, MissingFile};
pub use lesson::{FailedLesson, Standing};
pub use likely_causes::LikelyCauses;
pub use mistakes::caught_by;
pub use numbers::AnswerAt;
pub use output::{Output, Reason, check_expected};
pub use suspects::{Findings, Suspect};
pub use trial::{Attempt, InputUse, Trial};
use variant::Variant;
pub use verdict::{Failure, Verdict};
