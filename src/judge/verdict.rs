//! The verdicts.

use serde::Serialize;
use strum::{EnumString, VariantNames};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    /// The test is at fault, so the contestant neither passes nor fails.
    Error,
    #[serde(untagged)]
    #[strum(transparent)]
    Failed(Failure),
}

/// Why a program did not finish.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Failure {
    RuntimeError,
    TimeLimitExceeded,
    OutputLimitExceeded,
    MemoryLimitExceeded,
    CompileError,
}
