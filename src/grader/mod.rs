//! Everything that builds or runs a program, for `test`, `run` and `grade`. The service imports none of it.

mod class;
pub mod explain;
pub mod fault;
mod marking;
mod names;
pub mod process;
mod results;
mod retry;
pub mod runner;
pub mod sandbox;
pub mod shrink;
pub mod submission;
pub mod toolchain;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};

pub use class::{Class, Lms, Submission, UnclearFolder};
pub use marking::Grader;
use marking::Upload;
pub use marking::marks::Finished;
use results::Plan;
pub use results::{Mode, Results, check_apart};

/// Grades `jobs` submissions at a time, and records each as it is finished. Returns what the teacher
/// should know about the table.
pub async fn grade_all(
    grader: &Grader,
    submissions: Vec<Submission>,
    jobs: usize,
    results: &Results,
    mut on_finished: impl FnMut(Finished),
) -> Result<Vec<String>> {
    let mut unfinished = submissions.len();
    let grading =
        stream::iter(submissions).map(|submission| grade_if_changed(grader, submission, results));
    let mut all_finished = grading.buffer_unordered(jobs);
    while let Some(finished) = all_finished.try_next().await? {
        on_finished(finished);
        unfinished -= 1;
        if unfinished < jobs {
            grader.add_spare_job();
        }
    }
    results.outdated_rows().await
}

async fn grade_if_changed(
    grader: &Grader,
    submission: Submission,
    results: &Results,
) -> Result<Finished> {
    let has_older_digest = results.has_older_digest(&submission.name).await;
    let Upload { fingerprint, project } = match grader.read(&submission, has_older_digest).await {
        Ok(upload) => upload,
        Err(fault) => return results.record(marking::not_graded(&submission, fault), None).await,
    };
    let basis = match results.plan(&submission.name, fingerprint).await? {
        Plan::Keep(unchanged) => return Ok(unchanged),
        Plan::Grade(basis) => basis,
    };
    let grade = match project {
        Ok(project) => grader.grade(&submission, &project, basis.seed).await,
        Err(fault) => marking::not_graded(&submission, fault),
    };
    results.record(grade, Some(&basis)).await
}
