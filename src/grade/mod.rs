//! Grades a class: finds each submission's source, builds it, runs it confined, and keeps the results.

mod feedback;
mod files;
mod grader;
mod hidden_runs;
mod java;
mod languages;
mod marks;
mod names;
mod results;
mod retry;
mod source;
mod submissions;
mod toolchain;
mod tools;

use anyhow::Result;
use futures_util::{StreamExt, stream};

pub use grader::Grader;
pub use languages::Language;
pub use marks::Grade;
pub use results::Results;
pub use submissions::Submission;
pub use toolchain::Toolchain;

/// Grades `jobs` submissions at a time, and records each as it is finished.
pub async fn grade_all(
    grader: &Grader,
    submissions: Vec<Submission>,
    jobs: usize,
    results: &mut Results,
    mut on_graded: impl FnMut(&Grade, Option<String>),
) -> Result<()> {
    let grading = stream::iter(submissions).map(|submission| grader.grade(submission));
    let mut grades = grading.buffer_unordered(jobs);
    while let Some(mut grade) = grades.next().await {
        let change = results.record(&mut grade)?;
        on_graded(&grade, change);
    }
    Ok(())
}
