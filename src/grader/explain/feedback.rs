//! What a student is told.

use std::fmt::Display;

use crate::grader::process::ProcessRecord;
use crate::grader::runner::Run;
use crate::grader::submission::{Project, Tried};
use crate::grader::toolchain::messages::has_error_about;
use crate::quote::{escape, escaped_lines};

pub const NOT_GRADED: &str = "not_graded";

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

pub fn verdict_line(verdict: impl Display, passed: impl Display, total: impl Display) -> String {
    format!("{verdict}: {passed} of {total} hidden tests passed\n")
}

pub fn compile_error_line(compiler: &ProcessRecord) -> String {
    format!("compile_error: the compiler {}\n", compiler.describe_failure().unwrap_or_default())
}

/// Names the source that counted, if there is any other.
pub fn counted_source(project: &Project, best: &Tried) -> String {
    match project.sources.len() {
        1 => String::new(),
        count => format!(
            "Of the {count} sources, the one that counted is `{}`.\n",
            escape(&best.candidate.source.path)
        ),
    }
}

pub fn compiler_messages(compiler: &ProcessRecord, version: &str) -> String {
    let mut text = "\n".to_owned();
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

/// `samples` end with the first that fails, if any does.
pub fn failed_sample(samples: &[Run]) -> String {
    let Some(run) = samples.last().filter(|run| run.has_failed()) else { return String::new() };
    format!(
        "It also fails the puzzle's sample {}, whose answer is {}.\n",
        samples.len(),
        run.trial.answer
    )
}
