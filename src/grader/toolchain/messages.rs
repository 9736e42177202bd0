//! Reads a compiler's messages.

use crate::grader::process::CUT_MARK;
use crate::quote::escape;

/// These warnings point at bugs. `-Wall` would bury them.
const BUGS: [&str; 13] = [
    "aggressive-loop-optimizations",
    "array-bounds",
    "div-by-zero",
    "empty-body",
    "format",
    "implicit-function-declaration",
    "int-conversion",
    "maybe-uninitialized",
    "overflow",
    "return-local-addr",
    "return-type",
    "sequence-point",
    "uninitialized",
];
/// These warnings are on by default, and would push the useful ones out of the kept messages.
const NOISE: [&str; 4] =
    ["implicit-int", "unknown-warning-option", "unused-result", "write-strings"];
const MAX_WARNINGS: usize = 3;
const ERROR_SIGNS: [&str; 4] = ["error: ", "Error: ", "undefined reference", "multiple definition"];

pub fn warning_flags() -> String {
    let noise = NOISE.map(|name| format!("-Wno-{name}"));
    format!("{} {}", BUGS.map(|name| format!("-W{name}")).join(" "), noise.join(" "))
}

/// Returns the first line of each of the first few warnings.
pub fn bug_warnings(messages: &str) -> Vec<String> {
    let is_bug = |line: &&str| {
        let flag = line.rsplit_once(" [-W").map(|(_, flag)| flag.trim_end_matches([']', '=']));
        line.contains(": warning: ") && flag.is_some_and(|flag| BUGS.contains(&flag))
    };
    messages.lines().filter(is_bug).map(str::to_owned).take(MAX_WARNINGS).collect()
}

pub fn first_error(messages: &str) -> Option<String> {
    const MAX_CHARACTERS: usize = 200;
    let line = messages.lines().find(|line| ERROR_SIGNS.iter().any(|sign| line.contains(sign)))?;
    Some(escape(&line.trim().chars().take(MAX_CHARACTERS).collect::<String>()))
}

/// Whether an error's own words have `name`. The place of an error, and a quoted source line, do not count.
pub fn has_error_about(name: &str, messages: &str) -> bool {
    messages.lines().any(|line| {
        let mut splits = ERROR_SIGNS.iter().filter_map(|sign| line.split_once(sign));
        splits.any(|(_place, words)| words.contains(name))
    })
}

/// Whether the linker or Java says that the program has no `main`.
pub fn reports_no_main(messages: &str) -> bool {
    ["undefined reference to `main'", "Error: Main method not found"]
        .iter()
        .any(|text| messages.contains(text))
}

/// Whether the compiler says that a signal ended a process of its own, such as `cc1`. A source can
/// put those words into a message, but then there is another error too.
pub fn reports_a_killed_helper(messages: &str) -> bool {
    const WORDINGS: [&str; 7] = [
        "fatal error: Killed signal terminated program",
        "fatal error: Terminated signal terminated program",
        "fatal error: ld terminated with signal 9 ",
        "fatal error: ld terminated with signal 15 ",
        "error: unable to execute command: Killed",
        "error: unable to execute command: Terminated",
        "error: linker command failed due to signal",
    ];
    let tells_of_a_kill = |line: &str| {
        let (speaker, message) = line.split_once(": ").unwrap_or_default();
        !speaker.contains(':') && WORDINGS.iter().any(|wording| message.starts_with(wording))
    };
    let is_error = |line: &&str| line.to_lowercase().contains("error: ") || *line == CUT_MARK;
    let errors: Vec<_> = messages.lines().filter(is_error).collect();
    !errors.is_empty() && errors.into_iter().all(tells_of_a_kill)
}
