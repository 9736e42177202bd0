//! Reads a compiler's messages.

use crate::process::CUT_MARK;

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
