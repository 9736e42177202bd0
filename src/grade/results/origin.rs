//! Decides whether a row's grade stands, from what it was graded on.

use serde::{Deserialize, Serialize};

use crate::grade::fingerprint::Fingerprint;
use crate::grade::marks::Grade;

/// Which submissions a run grades.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Changed,
    Regrade,
    Single,
}

/// What a row's grade came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The upload that the last class run saw. It is `None` if an older version made that run.
    upload: Option<String>,
    /// The setup is `None` if the row has to be graded again in any case.
    setup: Option<String>,
    pub is_single: bool,
}

impl Origin {
    /// Brings an older version's record of the upload up to date, and returns whether it has changed.
    /// Where there is none, a result from `--single` stands on the first upload that is seen.
    pub fn adopt(&mut self, seen: &Fingerprint) -> bool {
        let is_the_same = match &self.upload {
            Some(upload) => *upload == seen.upload.of_0_5,
            None => self.is_single,
        };
        if is_the_same {
            self.upload = Some(seen.upload.current.clone());
        }
        is_the_same
    }

    /// `has_suite` says whether the row was graded on the present hidden suite.
    pub fn stands(&self, seen: &Fingerprint, has_suite: bool, mode: Mode) -> bool {
        let has_setup = has_suite && self.setup.as_ref() == Some(&seen.setup);
        let has_upload = self.upload.as_ref() == Some(&seen.upload.current);
        has_upload && (self.is_single || has_setup && mode != Mode::Regrade)
    }

    pub fn update(
        &mut self,
        grade: &Grade,
        seen: Option<&Fingerprint>,
        is_new_row: bool,
        mode: Mode,
    ) {
        self.is_single = mode == Mode::Single;
        self.setup = seen.filter(|_| grade.is_complete()).map(|seen| seen.setup.clone());
        // What `--single` grades is no upload in the class, but a new row has nothing else to compare with.
        if is_new_row || !self.is_single {
            self.upload = seen.map(|seen| seen.upload.current.clone());
        }
    }
}
