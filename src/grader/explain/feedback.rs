//! What a student is told.

use std::fmt::Display;

use super::case::judgement;

use crate::grader::marking::marks::{Marks, NOT_GRADED};
use crate::grader::process::Process;
use crate::grader::results::cells::{Cells, Column};
use crate::grader::runner::Run;
use crate::grader::toolchain::messages::has_error_about;
use crate::judge::LikelyCauses;
use crate::quote::{escape, escaped_lines};

pub const LOST_CHARACTERS: &str = "
The source is not UTF-8, so some of its characters were lost. That matters outside
comments, and may be the real cause. Save it as UTF-8.
";

const VISUAL_STUDIO: [(&str, &str); 3] = [
    ("scanf_s", "Use `scanf`, without the sizes that follow %c and %s"),
    ("stdafx.h", "Remove the line that includes it"),
    ("SDKDDKVer.h", "Remove the line that includes it"),
];

pub fn not_graded(reason: &str) -> String {
    format!("{NOT_GRADED}: {}\n", escape(reason))
}

/// `feedback` is what the best program would have been told, had nothing been left out.
pub fn best_so_far(reason: &str, file: &str, feedback: &str) -> String {
    format!("{}\nThat result is from {}:\n\n{feedback}", not_graded(reason), escape(file))
}

pub fn verdict(marks: &Marks) -> String {
    let Marks { verdict, passed, total, .. } = marks;
    verdict_line(verdict, passed, total)
}

/// This much of a lost feedback is known from the row.
pub fn of_row(cells: &Cells) -> String {
    let cell = |column| cells.get(&column).map_or("", String::as_str);
    match [Column::Verdict, Column::Passed, Column::Total].map(cell) {
        [verdict, _, ""] => format!("{verdict}\n"),
        [verdict, passed, total] => verdict_line(verdict, passed, total),
    }
}

fn verdict_line(verdict: impl Display, passed: impl Display, total: impl Display) -> String {
    format!("{verdict}: {passed} of {total} hidden tests passed\n")
}

pub fn compile_error(compiler: &Process, version: &str) -> String {
    let failure = compiler.describe_failure().unwrap_or_default();
    let mut text = format!("compile_error: the compiler {failure}\n\n");
    text.extend(escaped_lines(&compiler.stderr).map(|line| format!("  {line}\n")));
    text += &format!("\nThe compiler is {}.\n", escape(version));
    if let Some((name, remedy)) =
        VISUAL_STUDIO.iter().find(|(name, _)| has_error_about(name, &compiler.stderr))
    {
        text += &format!("\nOnly Visual Studio has `{name}`. {remedy}.\n");
    }
    text
}

/// Returns advice for a C source that does not compile, if it looks like C++.
pub fn advice_on_cpp(source: &[u8]) -> &'static str {
    const CPP_WORDS: [&str; 3] = ["<bits/stdc++.h>", "using namespace", "std::"];
    let text = String::from_utf8_lossy(source);
    let includes_cpp_header =
        |line: &str| line.starts_with("#include") && line.contains('<') && !line.contains('.');
    if CPP_WORDS.iter().any(|word| text.contains(word)) || text.lines().any(includes_cpp_header) {
        "\nThis looks like C++, but a file that ends in .c is compiled as C. Rename it to end in .cpp.\n"
    } else {
        ""
    }
}

/// The command is shown because a bug such as a missing `return` may show only with `-O2`.
pub fn compile_warnings(command: &str, warnings: &[String]) -> String {
    let mut text = format!("\nIt was compiled with:\n\n  {command}\n");
    if !warnings.is_empty() {
        text += "\nThe compiler warns of these likely bugs:\n\n";
        text.extend(warnings.iter().map(|warning| format!("  {}\n", escape(warning))));
    }
    text
}

pub fn advice_on_rare_failures(command: &str) -> String {
    let sanitized =
        command.replacen("-O2", "-g -fsanitize=address,undefined -fno-sanitize-recover=all", 1);
    let unoptimised = command.replacen("-O2", "-g", 1);
    format!(
        "\nWhen only a test or two fail, the cause is often a bad read of memory. These\n\
         commands find an array that is read out of bounds, and show the line:\n\n  {sanitized}\n  \
         ASAN_OPTIONS=detect_leaks=0 snake-judge test --count 1000 -- ./Main\n\n\
         These find uninitialised memory, such as a local array that is never set to 0:\n\n  {unoptimised}\n  \
         snake-judge test --fail-fast --time-limit 20 -- valgrind -q --error-exitcode=1 ./Main\n"
    )
}

/// `samples` end with the first that fails, if any does.
pub fn failed_sample(samples: &[Run]) -> String {
    let Some(run) = samples.last().filter(|run| run.has_failed()) else { return String::new() };
    format!(
        "It also fails the puzzle's sample {}, whose answer is {}.\n",
        samples.len(),
        run.trial.answer
    )
}

pub fn failed_test(Run { trial, process, .. }: &Run) -> String {
    let message = judgement(trial, process, LikelyCauses::default()).message;
    format!("\nA hidden test that fails:\n\n{}\n{message}\n", trial.puzzle)
}
