//! What `test` found: the verdict, the likeliest causes, and the smallest failing input.

use std::fmt;

use serde::Serialize;

use super::{Counterexample, JudgementBatch};
use crate::judge::{Suspect, Verdict};
use crate::quote::escape;

const LINE_WIDTH: usize = 80;

#[derive(Serialize)]
pub struct TestRun {
    #[serde(flatten)]
    pub batch: JudgementBatch,
    /// The tests that `--fail-fast` left out. They are not in the batch.
    pub skipped: usize,
    /// The suite's seed, unless the tests came from a folder.
    pub seed: Option<i64>,
    pub counterexample: Option<Counterexample>,
}

impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let JudgementBatch { verdict, passed, total, suspects, clues, results } = &self.batch;
        write!(f, "{verdict}: {passed} of {total} tests passed")?;
        let Some(first) = results.iter().find(|case| case.verdict() != Verdict::Accepted) else {
            return writeln!(f);
        };
        writeln!(f, "; the first to fail is {}", escape(&first.result.name))?;
        if self.skipped > 0 {
            writeln!(f, "{} more tests were not run (--fail-fast)", self.skipped)?;
        }

        for clue in clues {
            write_section(f, &format!("Clue: {}", clue.code), &clue.explanation)?;
        }
        write_suspects(f, suspects, total - passed)?;
        if suspects.is_empty() && clues.is_empty() {
            writeln!(f, "\nNo known mistake fits these outputs.")?;
        }
        self.counterexample.iter().try_for_each(|example| write!(f, "\n{example}"))
    }
}

fn write_suspects(f: &mut fmt::Formatter, suspects: &[Suspect], failures: usize) -> fmt::Result {
    let Some(first) = suspects.first() else { return Ok(()) };
    let explains = format!("{} of {failures} failures", first.explains);
    let role = match (first.alone, suspects.len()) {
        (true, 1) => format!("explains {explains}"),
        (true, count) => {
            writeln!(
                f,
                "\nThese {count} suspects are alternatives: these tests can't tell them apart."
            )?;
            format!("would explain {explains}")
        }
        (false, 1) => format!("with a second mistake, explains {explains}"),
        (false, _) => format!("one of two that together explain {explains}"),
    };
    for suspect in suspects {
        write_section(f, &format!("Suspect: {} ({role})", suspect.id), suspect.explanation)?;
    }
    Ok(())
}

fn write_section(f: &mut fmt::Formatter, heading: &str, text: &str) -> fmt::Result {
    let options = textwrap::Options::new(LINE_WIDTH).initial_indent("  ").subsequent_indent("  ");
    writeln!(f, "\n{heading}\n{}", textwrap::fill(text, options))
}
