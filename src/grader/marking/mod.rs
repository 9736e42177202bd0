//! Grades one submission.

mod evidence;
pub mod fingerprint;
pub mod marks;
mod older_digests;

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::class::Submission;
use super::explain::feedback;
use super::explain::for_student::{self, Explanation};
use super::fault::Fault;
use crate::grader::names;
use crate::grader::process::ProcessRecord;
use crate::grader::runner::runs;
use crate::grader::sandbox::Sandboxes;
use crate::grader::submission::{Choice, Listing, Project, Search};
use crate::grader::toolchain::{Toolchains, messages};
use crate::judge::Verdict;
use crate::suite;
use fingerprint::{Digests, Fingerprint};
use marks::{Grade, Marks, Remarks};

const HOW_TO_SETTLE: &str =
    "type a score, name the program with --main, or grade a corrected copy with --single";

pub struct Grader {
    toolchains: Toolchains,
    /// The teacher's `--main`.
    main_name: Option<String>,
    has_main_matched: Cell<bool>,
    /// The jobs for which no submission is left. They run tests of the unfinished ones.
    spare_jobs: Semaphore,
}

/// A submission as it has been read. One with nothing to try still has a fingerprint.
pub struct Upload {
    pub fingerprint: Fingerprint,
    pub project: Result<Project, Fault>,
}

impl Grader {
    pub fn new(sandboxes: Sandboxes, main_name: Option<String>) -> Self {
        Self {
            toolchains: Toolchains::new(sandboxes),
            main_name,
            has_main_matched: Cell::new(false),
            spare_jobs: Semaphore::new(0),
        }
    }

    pub fn add_spare_job(&self) {
        // Without the sandbox, two runs of one program could share a file.
        if self.toolchains.sandboxes.are_confined() {
            self.spare_jobs.add_permits(1);
        }
    }

    /// The teacher's `--main`, if it has named no program so far.
    pub fn unmatched_main_name(&self) -> Option<&str> {
        self.main_name.as_deref().filter(|_| !self.has_main_matched.get())
    }

    pub fn older_tools(&self) -> Vec<String> {
        self.toolchains.older_tools()
    }

    pub async fn read(
        &self,
        submission: &Submission,
        needs_older_digests: bool,
    ) -> Result<Upload, Fault> {
        let (content, receipts) = (submission.content.clone(), submission.receipts.clone());
        let main_name = self.main_name.clone();
        let read = move || {
            let (digests, project) = match Listing::of(&content) {
                Ok(listing) => (Digests::of(&listing)?, Project::of(listing, main_name.as_deref())),
                Err(fault) => {
                    let fault = Fault::submission(fault.tolerate()?);
                    (Digests::of_unlisted(&fingerprint::unlisted_entries(&content))?, Err(fault))
                }
            };
            let older_digests = if needs_older_digests {
                older_digests::of(&content, &receipts)?
            } else {
                Vec::new()
            };
            match project {
                Err(fault @ Fault::Machine(_)) => Err(fault),
                project => Ok((digests, older_digests, project)),
            }
        };
        let (digests, older_digests, project) =
            spawn_blocking(read).await.map_err(Fault::machine)??;

        let mut tools = BTreeSet::new();
        if let Ok(project) = &project {
            for source in &project.sources {
                tools.insert(self.toolchains.identity(source.language).await);
            }
            if project.has_named_program() {
                self.has_main_matched.set(true);
            }
        }
        let is_confined = self.toolchains.sandboxes.are_confined();
        // A late upload of the same files changes only the notes.
        let setup = (tools, &self.main_name, is_confined, &submission.notes);
        let setup = fingerprint::digest(&format!("{setup:?}"));
        Ok(Upload { fingerprint: Fingerprint { digests, older_digests, setup }, project })
    }

    pub async fn grade(&self, submission: &Submission, project: &Project, seed: i64) -> Grade {
        let mut remarks = Remarks { notes: submission.notes.clone(), ..Remarks::default() };
        let outcome = match self.find_and_mark(project, seed, &mut remarks).await {
            Ok((marks, None)) => Ok(marks),
            Ok((_, Some(doubt))) => {
                remarks.feedback = feedback::best_so_far(&doubt, &remarks.file, &remarks.feedback);
                Err(Fault::submission(format!("{doubt}; {HOW_TO_SETTLE}")))
            }
            Err(fault) => {
                remarks.feedback = feedback::not_graded(&marks::reason(&fault));
                Err(fault)
            }
        };
        Grade { submission: submission.name.clone(), outcome, remarks }
    }

    /// Also returns any doubt that keeps the marks from counting.
    async fn find_and_mark(
        &self,
        project: &Project,
        seed: i64,
        remarks: &mut Remarks,
    ) -> Result<(Marks, Option<String>), Fault> {
        let tests = suite::hidden_tests(seed);
        let Choice { best, doubt, failed_named } =
            Search::new(project, &self.toolchains, &tests, &self.spare_jobs, &|_| {}).run().await?;
        remarks.file = best.candidate.source.path.clone();
        if !failed_named.is_empty() {
            let verb = if failed_named.len() == 1 { "is" } else { "are" };
            remarks.notes.push(format!(
                "{} {verb} named for the puzzle, and failed",
                names::list(failed_named)
            ));
        }
        remarks.notes.extend(note_on_others(project, &remarks.file));
        let mut marks = Marks::of(&best, tests.len());
        remarks.feedback = if best.build.has_compiled() {
            feedback::verdict_line(marks.verdict, marks.passed, marks.total)
        } else {
            feedback::compile_error_line(&best.build.compile)
        };
        remarks.feedback += &feedback::counted_source(project, &best);
        if marks.verdict == Verdict::Accepted {
            return Ok((marks, None));
        }

        let toolchain = self.toolchains.get(best.build.language).await?;
        let of_build = evidence::of_build(&remarks.file, seed, toolchain.version(), &best.build);
        remarks.evidence = Some(of_build + &evidence::of_runs(&tests, &best.hidden));
        if best.build.has_compiled() {
            remarks.notes.extend(runs::notes(&best.hidden, tests.len()));
        } else {
            // The error is the first note, since a narrow column shows only the start of a cell.
            remarks.notes.splice(..0, notes_on_compile(&best.build.compile, toolchain.version()));
        }
        match for_student::of_submission(project, &best, toolchain, &tests).await {
            Ok(Explanation { text, cause }) => {
                remarks.feedback += &text;
                marks.cause = cause;
            }
            Err(error) => remarks.add_feedback_fault(&error.context(for_student::CANNOT_EXPLAIN)),
        }
        if best.has_lost_characters(project) {
            let note = "the source is not UTF-8, so some of its characters were lost";
            remarks.notes.push(note.to_owned());
        }
        Ok((marks, doubt))
    }
}

fn notes_on_compile(compile: &ProcessRecord, version: &str) -> impl Iterator<Item = String> {
    let passed_limit = compile.exceeded.and(compile.describe_failure());
    let passed_limit = passed_limit.map(|failure| format!("the compiler {failure}"));
    let error = passed_limit.or(messages::first_error(&compile.stderr));
    error.into_iter().chain([format!("the compiler is {version}")])
}

/// For a submission of which nothing has been tried.
pub fn not_graded(submission: &Submission, fault: Fault) -> Grade {
    let feedback = feedback::not_graded(&marks::reason(&fault));
    let remarks = Remarks { notes: submission.notes.clone(), feedback, ..Remarks::default() };
    Grade { submission: submission.name.clone(), outcome: Err(fault), remarks }
}

fn note_on_others(project: &Project, file: &str) -> Option<String> {
    let mut seen = HashSet::from([file]);
    let paths = project.candidates.iter().map(|candidate| candidate.source.path.as_str());
    let others: Vec<_> = paths.filter(|path| seen.insert(path)).map(str::to_owned).collect();
    (!others.is_empty()).then(|| format!("it also has {}", names::list(others)))
}
