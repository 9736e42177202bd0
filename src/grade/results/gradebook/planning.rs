//! Compares an upload with its row, before anything is graded.

use anyhow::Result;

use super::Gradebook;
use crate::grade::fingerprint::Fingerprint;
use crate::grade::marks::Finished;
use crate::grade::results::cells::{self, Column};
use crate::grade::results::origin::{Basis, Mode, Origin};
use crate::grade::results::seed;
use crate::grade::results::suite_id::{GradedBy, SuiteId};

impl Gradebook {
    pub fn has_older_digest(&self, submission: &str) -> bool {
        self.index.origin(submission).is_some_and(Origin::has_older_digest)
    }

    /// Records the code of an upload that an older version has graded.
    pub fn adopt(&mut self, submission: &str, seen: &Fingerprint, mode: Mode) -> Result<()> {
        if self.index.origin_mut(submission).adopt(seen, mode) {
            self.write_index()?;
        }
        Ok(())
    }

    pub fn stands(
        &self,
        submission: &str,
        seen: &Fingerprint,
        suite: &SuiteId,
        mode: Mode,
    ) -> bool {
        let known = self.index.origin(submission).zip(self.index.graded_by(submission, suite));
        known.is_some_and(|(origin, graded_by)| origin.stands(seen, graded_by, mode))
    }

    /// What the teacher is told of a row that stands.
    pub fn unchanged(&self, submission: &str, suite: &SuiteId) -> Result<Finished> {
        let written = self.index.written_cells(submission);
        let cell = |column| written.and_then(|cells| cells.get(&column)).map_or("", String::as_str);
        let mut notes = Vec::new();
        if self.is_single(submission) {
            let though = match self.index.graded_by(submission, suite) {
                Some(GradedBy::AnotherSeed) => ", though it came from another hidden suite",
                _ => "",
            };
            notes.push(format!("its result from --single stands{though}"));
        }
        let is_complete =
            self.written_score(submission).is_some() || self.is_settled(submission)?;
        if !is_complete {
            notes.push(cells::text_of(cell(Column::Note)).to_owned());
        }
        Ok(Finished {
            submission: submission.to_owned(),
            verdict: cell(Column::Verdict).to_owned(),
            notes,
            is_complete,
            is_unchanged: true,
        })
    }

    pub fn basis(&self, submission: &str, seen: Fingerprint, secret: i64, mode: Mode) -> Basis {
        let (origin, failures) = (self.index.origin(submission), self.index.failures(submission));
        Basis {
            has_code_changed: origin.is_some_and(|origin| origin.has_other_code_than(&seen, mode)),
            seed: seed::of_upload(secret, submission, &seen.digests.upload, failures),
            fingerprint: seen,
        }
    }
}
