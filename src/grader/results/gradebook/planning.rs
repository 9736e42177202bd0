//! Compares an upload with its row, before anything is graded.

use anyhow::Result;

use super::Gradebook;
use crate::grader::marking::fingerprint::Fingerprint;
use crate::grader::marking::marks::Finished;
use crate::grader::results::cells::{self, Column};
use crate::grader::results::history::EarlierGrade;
use crate::grader::results::origin::{Basis, Mode, Origin};
use crate::grader::results::seed;
use crate::grader::results::suite_id::{GradedBy, SuiteId};

impl Gradebook {
    pub fn has_older_digest(&self, submission: &str) -> bool {
        let earlier = self.index.earlier_grades(submission).iter().map(|grade| &grade.origin);
        earlier.chain(self.index.origin(submission)).any(Origin::has_older_digest)
    }

    /// Records the code of an upload that an older version has graded.
    pub fn adopt(&mut self, submission: &str, seen: &Fingerprint, mode: Mode) -> Result<()> {
        let mut has_changed = self.index.origin_mut(submission).adopt(seen, mode);
        for grade in self.index.earlier_grades_mut(submission) {
            has_changed |= grade.origin.has_older_digest() && grade.origin.adopt(seen, mode);
        }
        if has_changed { self.write_index() } else { Ok(()) }
    }

    /// A row with no record of its upload counts as having the same code.
    fn has_code_changed(&self, submission: &str, seen: &Fingerprint, mode: Mode) -> bool {
        self.index.origin(submission).and_then(|origin| origin.has_code_of(seen, mode))
            == Some(false)
    }

    /// If the row has had this code before, returns that grade as it would now be entered.
    pub fn earlier_grade(
        &self,
        submission: &str,
        seen: &Fingerprint,
        mode: Mode,
    ) -> Option<EarlierGrade> {
        let latest = self.index.origin(submission)?;
        let has_code = |grade: &&EarlierGrade| grade.origin.has_code_of(seen, mode) == Some(true);
        let grade = self.index.earlier_grades(submission).iter().rfind(has_code)?.clone();
        let origin = grade.origin.clone().returned(latest, seen, mode);
        self.has_code_changed(submission, seen, mode).then_some(EarlierGrade { origin, ..grade })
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
        let failures = self.index.failures(submission);
        Basis {
            has_code_changed: self.has_code_changed(submission, &seen, mode),
            messages: Vec::new(),
            seed: seed::of_upload(secret, submission, &seen.digests.upload, failures),
            fingerprint: seen,
        }
    }
}
