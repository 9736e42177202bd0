//! What a student is told. Nothing here is given a hidden run, so none of one can be passed on.

use std::fmt;

use crate::grade::marks::{Marks, NOT_GRADED};
use crate::judge::Suspect;
use crate::process::Process;
use crate::quote::escape;
use crate::report::{TestRun, escaped_lines, write_section};

pub const LOST_CHARACTERS: &str = "
The source is not UTF-8, so some of its characters were lost. That matters outside
comments, and may be the real cause. Save it as UTF-8.

";

pub fn not_graded(reason: &str) -> String {
    format!("{NOT_GRADED}: {}\n", escape(reason))
}

pub fn verdict(marks: &Marks) -> String {
    let Marks { verdict, passed, total, .. } = marks;
    format!("{verdict}: {passed} of {total} hidden tests passed\n")
}

pub fn compile_error(compiler: &Process) -> String {
    let failure = compiler.describe_failure().unwrap_or_default();
    let mut text = format!("compile_error: the compiler {failure}\n\n");
    text.extend(escaped_lines(&compiler.stderr).map(|line| format!("  {line}\n")));
    text
}

/// `open_tests` are the public suite or the lessons.
pub fn failure_in(open_tests: &TestRun) -> String {
    let explanation = fmt::from_fn(|f| open_tests.write_explanation(f));
    format!("The rest of this report comes from the public tests and the lessons.\n{explanation}")
}

/// A suspect's explanation is a fixed text, so it gives no test away.
pub fn failure_only_when_hidden(suspects: &[Suspect]) -> String {
    let suspects = fmt::from_fn(|f| {
        suspects.iter().try_for_each(|suspect| {
            write_section(f, &format!("Suspect: {}", suspect.id), suspect.explanation)
        })
    });
    format!(
        "The program passes the public tests and the lessons, so no example can be shown.\n\
         To look for one, run it on more games with `snake-judge test --count 1000`.\n{suspects}"
    )
}
