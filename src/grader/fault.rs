//! Whose fault it is that a submission can't be judged.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use anyhow::anyhow;

/// No other error converts into a `Fault`, and a `Fault` converts into no other error. So a `?` passes
/// on a side that was chosen by name, and never chooses one.
#[derive(Debug)]
pub enum Fault {
    /// Trying again can't help, as with a damaged zip.
    Submission(anyhow::Error),
    /// The fault says nothing about the submission, so an earlier grade stands.
    Machine(anyhow::Error),
}

impl Fault {
    pub fn submission(reason: impl Into<String>) -> Self {
        Self::Submission(anyhow!(reason.into()))
    }

    pub fn machine(error: impl Into<anyhow::Error>) -> Self {
        Self::Machine(error.into())
    }

    /// For an error in reading or copying a submission's files. A refusal by the system is the machine's
    /// fault, unless a damaged zip, an overlong path or two files of one name have caused it.
    pub fn of_files(error: impl Into<anyhow::Error>) -> Self {
        use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, NotADirectory};
        let is_refusal = |error: &io::Error| {
            let is_bad_request = [AlreadyExists, InvalidFilename, InvalidInput, NotADirectory]
                .contains(&error.kind());
            error.raw_os_error().is_some() && !is_bad_request
        };
        let error = error.into();
        if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_refusal) {
            Self::Machine(error)
        } else {
            Self::Submission(error)
        }
    }

    pub fn context(self, context: impl Display + Send + Sync + 'static) -> Self {
        match self {
            Self::Submission(error) => Self::Submission(error.context(context)),
            Self::Machine(error) => Self::Machine(error.context(context)),
        }
    }

    /// Returns what is wrong with the submission, for a caller that goes on in spite of it. A fault of
    /// the machine is passed on.
    pub fn tolerate(self) -> Result<String, Self> {
        match self {
            Self::Submission(error) => Ok(format!("{error:#}")),
            Self::Machine(_) => Err(self),
        }
    }

    /// For a caller to which the side makes no difference.
    pub fn into_error(self) -> anyhow::Error {
        let (Self::Submission(error) | Self::Machine(error)) = self;
        error
    }
}

/// Fails, through the submission's fault, unless the `condition` holds.
pub fn require(condition: bool, reason: impl FnOnce() -> String) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(Fault::submission(reason())) }
}
