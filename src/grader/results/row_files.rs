//! The files that go with a row: the student's feedback, the teacher's evidence, and what those replace.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{FEEDBACK, REPLACED, SEED, TABLE, disk, gradescope};

const EVIDENCE: &str = ".evidence";
const REPLACED_EVIDENCE: &str = "evidence.txt";
const GRADESCOPE: &str = "results.json";
/// Most file systems allow 255 bytes in a name.
const MAX_FOLDER_NAME_BYTES: usize = 200;

/// What the two files for the student say.
#[derive(Clone, Copy)]
pub struct StudentReport<'a> {
    pub feedback: &'a str,
    pub score: Option<u8>,
}

/// The name and the content of each of those files.
pub type StudentFiles = [(&'static str, Vec<u8>); 2];

impl StudentReport<'_> {
    pub fn files(self) -> Result<StudentFiles> {
        Ok([
            (FEEDBACK, self.feedback.into()),
            (GRADESCOPE, gradescope::results(self.score, self.feedback)?),
        ])
    }
}

pub struct RowFiles {
    for_student: PathBuf,
    evidence: PathBuf,
    /// The evidence of the index's pending grade waits here.
    pending_evidence: PathBuf,
    /// This folder gets a numbered subfolder each time that something is kept.
    replaced: PathBuf,
}

impl RowFiles {
    pub fn of(results: &Path, submission: &str) -> Self {
        let name = folder_name(submission);
        Self {
            for_student: results.join(&name),
            evidence: results.join(EVIDENCE).join(format!("{name}.txt")),
            pending_evidence: results.join(EVIDENCE).join(".pending"),
            replaced: results.join(".replaced").join(&name),
        }
    }

    fn place(&self, number: u32) -> PathBuf {
        self.replaced.join(number.to_string())
    }

    pub fn has_place(&self, number: u32) -> bool {
        self.place(number).exists()
    }

    /// The evidence that has been moved to the numbered folder.
    pub fn evidence_in(&self, place: u32) -> Result<Option<Vec<u8>>> {
        disk::read_if_present(&self.place(place).join(REPLACED_EVIDENCE))
    }

    /// Takes the edited versions of the `files` from the numbered folder.
    pub fn take_edits(&self, place: u32, files: &mut StudentFiles) -> Result<()> {
        for (name, content) in files {
            if let Some(edited) = disk::read_if_present(&self.place(place).join(name))? {
                *content = edited;
            }
        }
        Ok(())
    }

    pub fn prepare_evidence(&self, evidence: Option<&[u8]>) -> Result<()> {
        let Some(evidence) = evidence else {
            return disk::remove_if_present(&self.pending_evidence);
        };
        make_private_folder(self.evidence.parent().unwrap_or(&self.evidence))?;
        disk::replace(&self.pending_evidence, evidence)
    }

    /// `old` is what the judge wrote before. Returns a message if edited feedback was moved.
    /// If this is stopped at any point, calling it again finishes the work.
    pub fn replace(
        &self,
        old: Option<StudentReport>,
        new: &StudentFiles,
        has_evidence: bool,
        keeps_edits: bool,
        place: u32,
    ) -> Result<Option<String>> {
        let place = self.place(place);
        self.replace_evidence(has_evidence, &place)?;

        let (old_files, mut has_moved) = (old.map(StudentReport::files).transpose()?, false);
        for (name, content) in new {
            let path = self.for_student.join(name);
            let Some(found) = self.read(name)?.filter(|found| found != content) else { continue };
            if old_files.iter().flatten().any(|(_, old)| *old == found) {
                disk::replace(&path, content)?;
            } else if !keeps_edits {
                move_into(&place, &path, name)?;
                has_moved = true;
            }
        }
        self.write_missing(new)?;
        Ok(has_moved.then(|| format!("the feedback that you edited is now in {}", place.display())))
    }

    fn replace_evidence(&self, has_evidence: bool, place: &Path) -> Result<()> {
        let is_done = has_evidence && !self.pending_evidence.is_file();
        if !is_done && self.evidence.is_file() {
            move_into(place, &self.evidence, REPLACED_EVIDENCE)?;
        }
        if !is_done && has_evidence {
            fs::rename(&self.pending_evidence, &self.evidence)
                .with_context(|| disk::cannot_write(&self.evidence))?;
        }
        Ok(())
    }

    pub fn write_missing(&self, files: &StudentFiles) -> Result<()> {
        fs::create_dir_all(&self.for_student)
            .with_context(|| disk::cannot_write(&self.for_student))?;
        for (name, content) in files {
            let path = self.for_student.join(name);
            if !path.is_file() {
                disk::replace(&path, content)?;
            }
        }
        Ok(())
    }

    /// Older versions kept the judge's feedback only in the student's files.
    pub fn unedited_feedback(&self, score: Option<u8>) -> Option<String> {
        gradescope::unedited_feedback(&self.read(GRADESCOPE).ok()??, score)
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.for_student.join(name);
        if path.is_file() { disk::read_if_present(&path) } else { Ok(None) }
    }
}

fn move_into(folder: &Path, file: &Path, name: &str) -> Result<()> {
    make_private_folder(folder)?;
    fs::rename(file, folder.join(name)).with_context(|| disk::cannot_write(folder))
}

/// These folders hold every student's results, and the teacher's comments.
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
