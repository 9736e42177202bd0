//! Grades a class: finds each submission's program, builds it, runs it confined, and keeps the results.

mod class;
mod explainer;
mod fingerprint;
mod grader;
mod marks;
mod results;
mod search;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};

pub use class::{Class, Lms, Submission, UnclearFolder};
pub use grader::Grader;
pub use marks::Finished;
use marks::Remarks;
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
    let grading =
        stream::iter(submissions).map(|submission| grade_if_changed(grader, submission, results));
    let mut all_finished = grading.buffer_unordered(jobs);
    while let Some(finished) = all_finished.try_next().await? {
        on_finished(finished);
    }
    results.other_verdicts().await
}

async fn grade_if_changed(
    grader: &Grader,
    submission: Submission,
    results: &Results,
) -> Result<Finished> {
    let (fingerprint, project) = match grader.read(&submission).await {
        Ok(read) => read,
        Err(fault) => {
            let remarks = Remarks { notes: submission.notes, ..Remarks::default() };
            let grade = grader::grade_of(submission.name, Err(fault), remarks);
            return results.record(grade, None).await;
        }
    };
    match results.keep_if_unchanged(&submission.name, &fingerprint).await? {
        Some(unchanged) => Ok(unchanged),
        None => results.record(grader.grade(submission, project).await, Some(&fingerprint)).await,
    }
}
