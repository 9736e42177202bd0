//! Grades a class: finds each submission's program, builds it, runs it confined, and keeps the results.

mod class;
mod explainer;
mod files;
mod grader;
mod hidden_runs;
mod linker;
mod marks;
mod names;
mod program;
mod results;
mod retry;
mod search;
mod toolchain;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};

pub use class::{Class, Lms, Submission};
pub use grader::Grader;
pub use marks::Grade;
pub use results::{Results, check_apart};

/// Grades `jobs` submissions at a time, and records each as it is finished. `on_graded` also gets what
/// the teacher should know about earlier rows.
pub async fn grade_all(
    grader: &Grader,
    submissions: Vec<Submission>,
    jobs: usize,
    results: &Results,
    mut on_graded: impl FnMut(&Grade, Vec<String>),
) -> Result<()> {
    let grading = stream::iter(submissions).map(async |submission| {
        let mut grade = grader.grade(submission).await;
        results.record(&mut grade).await.map(|messages| (grade, messages))
    });
    let mut grades = grading.buffer_unordered(jobs);
    while let Some((grade, messages)) = grades.try_next().await? {
        on_graded(&grade, messages);
    }
    Ok(())
}
