//! Decides whether a row's grade stands, from what it was graded on.

use serde::{Deserialize, Serialize};

use super::Seed;
use crate::grade::fingerprint::{Fingerprint, UploadDigest};
use crate::grade::marks::Grade;

/// Which submissions a run grades.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Changed,
    Regrade,
    Single,
}

/// How an upload compares with the one that its row is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upload {
    Unchanged,
    Changed,
    /// The row is new, or the version that graded it kept no record of the upload.
    Unknown,
}

/// What a submission is graded on.
pub struct Basis {
    pub fingerprint: Fingerprint,
    pub upload: Upload,
    pub seed: Seed,
}

/// What a row's grade came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The upload that the last class run saw. It is `None` if a version before 0.5.0 made that run.
    upload: Option<String>,
    /// The setup is `None` if the row has to be graded again in any case.
    setup: Option<String>,
    pub is_single: bool,
    /// The files that `--single` has graded. Format 3 has no record of them.
    #[serde(default)]
    single_upload: Option<String>,
}

impl Origin {
    pub fn older_digest(&self) -> Option<&str> {
        self.upload.as_deref().filter(|upload| UploadDigest::is_from_an_older_version(upload))
    }

    /// Brings an older version's record of the upload up to date, and returns whether it has changed.
    /// Where there is none, a result from `--single` stands on the first upload that a class run sees.
    pub fn adopt(&mut self, seen: &UploadDigest, mode: Mode) -> bool {
        let is_the_same = match &self.upload {
            Some(_) => seen.fits_older_digest,
            None => self.is_single && mode != Mode::Single,
        };
        if is_the_same {
            self.upload = Some(seen.current.clone());
        }
        is_the_same
    }

    pub fn compare(&self, seen: &UploadDigest, mode: Mode) -> Upload {
        // Between two runs of `--single`, the upload in the class plays no part.
        let in_the_class =
            self.upload.as_ref().filter(|_| !(self.is_single && mode == Mode::Single));
        let recorded: Vec<_> = in_the_class.into_iter().chain(&self.single_upload).collect();
        if recorded.is_empty() {
            Upload::Unknown
        } else if recorded.contains(&&seen.current) {
            Upload::Unchanged
        } else {
            Upload::Changed
        }
    }

    /// `has_suite` says whether the row was graded on the present hidden suite.
    pub fn stands(&self, seen: &Fingerprint, has_suite: bool, mode: Mode) -> bool {
        let has_setup = has_suite && self.setup.as_ref() == Some(&seen.setup);
        let has_upload = self.upload.as_ref() == Some(&seen.upload.current);
        match mode {
            Mode::Changed => has_upload && (self.is_single || has_setup),
            Mode::Regrade => has_upload && self.is_single,
            Mode::Single => false,
        }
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
        let upload = seen.map(|seen| seen.upload.current.clone());
        self.single_upload = upload.clone().filter(|_| self.is_single);
        // What `--single` grades is no upload in the class, but a new row has nothing else to compare with.
        if is_new_row || !self.is_single {
            self.upload = upload;
        }
    }
}
