//! The files that go with a row: the student's feedback, the teacher's evidence, and what those replace.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{FEEDBACK, REPLACED, SEED, TABLE, disk, gradescope};
use crate::grade::marks::{Grade, Marks};

const GRADESCOPE: &str = "results.json";
/// Most file systems allow 255 bytes in a name.
const MAX_FOLDER_NAME_BYTES: usize = 200;

pub struct RowFiles {
    for_student: PathBuf,
    evidence: PathBuf,
    /// This folder gets a numbered subfolder each time that something is kept.
    replaced: PathBuf,
}

impl RowFiles {
    pub fn of(results: &Path, submission: &str) -> Self {
        let name = folder_name(submission);
        Self {
            for_student: results.join(&name),
            evidence: results.join(".evidence").join(format!("{name}.txt")),
            replaced: results.join(".replaced").join(&name),
        }
    }

    /// `written_score` is the judge's score in the old files. Returns a message if edited feedback was moved.
    pub fn replace(&self, grade: &Grade, written_score: Option<u8>) -> Result<Option<String>> {
        let (feedback, results) =
            (self.for_student.join(FEEDBACK), self.for_student.join(GRADESCOPE));
        fs::create_dir_all(&self.for_student)
            .with_context(|| disk::cannot_write(&self.for_student))?;
        let (old_feedback, old_results) =
            (disk::read_if_present(&feedback)?, disk::read_if_present(&results)?);
        let score = grade.marks().map(Marks::score);
        let new_results = gradescope::results(score, &grade.remarks.feedback)?;
        // A row without a grade is graded on every run, which must not move the teacher's comment away.
        let is_unchanged =
            score.is_none() && old_feedback.is_some() && old_results.as_ref() == Some(&new_results);
        // The judge writes the same text to both files, so an edit to either shows.
        let text = old_feedback.as_deref().map(String::from_utf8_lossy);
        let unedited_results =
            text.map(|text| gradescope::results(written_score, &text)).transpose()?;
        let is_edited = !is_unchanged && unedited_results != old_results;

        let mut kept = vec![(&self.evidence, "evidence.txt")];
        if is_edited {
            kept.extend([(&feedback, FEEDBACK), (&results, GRADESCOPE)]);
        }
        kept.retain(|(path, _)| path.is_file());
        let place = self.keep(&kept).with_context(|| disk::cannot_write(&self.replaced))?;
        if !is_unchanged {
            disk::replace(&feedback, grade.remarks.feedback.as_bytes())?;
            disk::replace(&results, &new_results)?;
        }
        self.write_evidence(grade.remarks.evidence.as_deref())?;
        Ok(is_edited.then(|| format!("the feedback that you edited is now in {}", place.display())))
    }

    /// Copies the files into a new folder, which it returns. With no files, it makes none.
    fn keep(&self, files: &[(&PathBuf, &str)]) -> Result<PathBuf> {
        let mut places = (1..).map(|number: u32| self.replaced.join(number.to_string()));
        let place = places.find(|place| !place.exists()).unwrap_or_default();
        for (file, name) in files {
            make_private_folder(&place)?;
            fs::copy(file, place.join(name))?;
        }
        Ok(place)
    }

    fn write_evidence(&self, evidence: Option<&str>) -> Result<()> {
        let Some(evidence) = evidence else { return disk::remove_if_present(&self.evidence) };
        make_private_folder(self.evidence.parent().unwrap_or(&self.evidence))?;
        disk::replace(&self.evidence, evidence.as_bytes())
    }
}

/// Evidence is as secret as the seed.
fn make_private_folder(path: &Path) -> Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .with_context(|| disk::cannot_write(path))
}

/// The submission's own name, unless that is too long or belongs to one of the folder's own files.
pub fn folder_name(submission: &str) -> String {
    let is_taken = submission.starts_with('.')
        || [SEED, TABLE, REPLACED].iter().any(|own| submission.eq_ignore_ascii_case(own));
    if !is_taken && submission.len() <= MAX_FOLDER_NAME_BYTES {
        return submission.to_owned();
    }
    let start = &submission[..submission.floor_char_boundary(MAX_FOLDER_NAME_BYTES)];
    format!("_{start}-{:08x}", crc32fast::hash(submission.as_bytes()))
}
