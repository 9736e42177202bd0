//! What `test` found: the verdict, the likeliest causes, and the smallest failing input.

use std::fmt;

use serde::Serialize;

use super::{Counterexample, RunCase, causes};
use crate::judge::Verdict;
use crate::quote::escape;
use crate::report::JudgementBatch;

#[derive(Serialize)]
pub struct TestRun {
    #[serde(flatten)]
    pub batch: JudgementBatch<RunCase>,
    /// The tests left out by `--fail-fast`, or after several time-outs. They are not in the batch.
    pub skipped: usize,
    /// The suite's seed, unless the tests came from a folder.
    pub seed: Option<i64>,
    /// The smallest failing input found.
    pub counterexample: Option<Counterexample>,
    /// The game of the batch's `lesson`.
    #[serde(skip)]
    pub lesson_example: Option<Counterexample>,
}

impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_summary(f)?;
        causes::of_runs(self).iter().try_for_each(|section| write!(f, "{section}"))
    }
}

impl TestRun {
    fn write_summary(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let JudgementBatch { verdict, passed, total, results, .. } = &self.batch;
        write!(f, "{verdict}: {passed} of {total} tests passed")?;
        if let Some(first) = results.iter().find(|case| case.judgement.verdict != Verdict::Accepted)
        {
            write!(f, "; the first to fail is {}", escape(&first.name))?;
        }
        writeln!(f)?;
        if self.skipped > 0 {
            // With `--fail-fast`, there is only one failure.
            let reason =
                if total - passed == 1 { " (--fail-fast)" } else { ", after several time-outs" };
            writeln!(f, "{} more tests were not run{reason}", self.skipped)?;
        }
        Ok(())
    }
}
