//! Decides whether a row's grade stands, from what it was graded on.

use serde::{Deserialize, Serialize};

use super::suite_id::GradedBy;
use crate::grader::marking::fingerprint::{Fingerprint, is_digest_of_code};
use crate::grader::marking::marks::Grade;

/// Which submissions a run grades.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Changed,
    Regrade,
    Single,
}

/// What a submission is graded on.
pub struct Basis {
    pub fingerprint: Fingerprint,
    pub has_code_changed: bool,
    pub seed: i64,
    /// What the teacher should know, if the row has got an earlier grade back.
    pub messages: Vec<String>,
}

/// What a row's grade came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The upload that the last class run graded. Versions before 0.5.0 have no record of it.
    upload: Option<String>,
    /// The code of that upload. Formats 3 and 4 have only the upload's digest, which stands for the
    /// code until the upload is seen again.
    #[serde(default)]
    code: Option<String>,
    /// The code that `--single` has graded. Format 4 has a digest of the upload here, and format 3 none.
    #[serde(default, alias = "single_upload")]
    single_code: Option<String>,
    /// Each different code of a row has a number, from 0 on.
    #[serde(default)]
    pub code_number: u32,
    /// The setup is `None` if some of the feedback is missing, so that the row is graded again.
    pub setup: Option<String>,
    pub is_single: bool,
    #[serde(default)]
    pub is_machine_fault: bool,
}

impl Origin {
    fn class_code(&self) -> Option<&String> {
        self.code.as_ref().or(self.upload.as_ref())
    }

    /// Whether a digest of a whole upload, from an older version, stands for some of the code.
    pub fn has_older_digest(&self) -> bool {
        self.class_code().into_iter().chain(&self.single_code).any(|code| !is_digest_of_code(code))
    }

    /// Brings an older version's record of the upload up to date, and returns whether it has changed.
    /// Where there is none, a result from `--single` stands on the first upload that a class run sees.
    pub fn adopt(&mut self, seen: &Fingerprint, mode: Mode) -> bool {
        let is_seen = |stored: &String| seen.older_digests.contains(stored);
        let is_class_upload = match self.class_code() {
            Some(stored) => is_seen(stored),
            None => self.is_single && mode != Mode::Single,
        };
        if is_class_upload {
            self.set_class_upload(Some(seen));
        }
        let is_single_upload = self.single_code.as_ref().is_some_and(is_seen);
        if is_single_upload {
            self.single_code = Some(seen.digests.code.clone());
        }
        is_class_upload || is_single_upload
    }

    /// Returns `None` if there is no record of the upload.
    pub fn has_code_of(&self, seen: &Fingerprint, mode: Mode) -> Option<bool> {
        // Between two runs of `--single`, the upload in the class plays no part.
        let in_the_class = self.class_code().filter(|_| !(self.is_single && mode == Mode::Single));
        let recorded: Vec<_> = in_the_class.into_iter().chain(&self.single_code).collect();
        (!recorded.is_empty()).then(|| recorded.contains(&&seen.digests.code))
    }

    /// This earlier origin, as it takes the place of the `latest`.
    pub fn returned(self, latest: &Self, seen: &Fingerprint, mode: Mode) -> Self {
        if mode != Mode::Single {
            return self;
        }
        // What `--single` grades says nothing about the upload in the class.
        let (upload, code) = (latest.upload.clone(), latest.code.clone());
        Self { upload, code, single_code: Some(seen.digests.code.clone()), is_single: true, ..self }
    }

    pub fn stands(&self, seen: &Fingerprint, graded_by: GradedBy, mode: Mode) -> bool {
        if self.is_machine_fault || mode == Mode::Single {
            return false;
        }
        if self.is_single {
            return self.code.as_ref() == Some(&seen.digests.code);
        }
        let has_setup = match graded_by {
            GradedBy::ThisSuite => self.setup.as_ref() == Some(&seen.setup),
            GradedBy::AnotherSeed => false,
            // The row's marks may have been handed out, so only the teacher has it graded again.
            GradedBy::OlderVersion => true,
        };
        mode == Mode::Changed && has_setup && self.upload.as_ref() == Some(&seen.digests.upload)
    }

    pub fn update(
        &mut self,
        grade: &Grade,
        seen: Option<&Fingerprint>,
        is_new_row: bool,
        mode: Mode,
    ) {
        self.is_machine_fault = grade.is_machine_fault();
        self.setup = seen.filter(|_| !grade.remarks.lacks_feedback).map(|seen| seen.setup.clone());
        self.is_single = mode == Mode::Single;
        self.single_code = seen.filter(|_| self.is_single).map(|seen| seen.digests.code.clone());
        // What `--single` grades is no upload in the class, but a new row has nothing else to compare with.
        if is_new_row || !self.is_single {
            self.set_class_upload(seen);
        }
    }

    fn set_class_upload(&mut self, seen: Option<&Fingerprint>) {
        self.upload = seen.map(|seen| seen.digests.upload.clone());
        self.code = seen.map(|seen| seen.digests.code.clone());
    }
}
