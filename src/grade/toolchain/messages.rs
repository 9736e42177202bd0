//! Reads a compiler's messages.

use super::Layout;
use crate::process::CUT_MARK;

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
/// These are on by default. Only the ends of long messages are kept, so they have to go.
const NOISE: [&str; 4] =
    ["implicit-int", "unknown-warning-option", "unused-result", "write-strings"];
const MAX_WARNINGS: usize = 3;

pub fn warning_flags() -> String {
    let noise = NOISE.map(|name| format!("-Wno-{name}"));
    format!("{} {}", BUGS.map(|name| format!("-W{name}")).join(" "), noise.join(" "))
}

/// The first lines of the first few, with the student's own name for the main file.
pub fn bug_warnings(messages: &str, layout: &Layout) -> Vec<String> {
    let is_bug = |line: &&str| {
        let flag = line.rsplit_once(" [-W").map(|(_, flag)| flag.trim_end_matches([']', '=']));
        line.contains(": warning: ") && flag.is_some_and(|flag| BUGS.contains(&flag))
    };
    let with_own_path = |line: &str| match line.strip_prefix(&layout.units[0]) {
        Some(rest) => format!("{}{rest}", layout.own_paths[0]),
        None => line.to_owned(),
    };
    messages.lines().filter(is_bug).map(with_own_path).take(MAX_WARNINGS).collect()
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
