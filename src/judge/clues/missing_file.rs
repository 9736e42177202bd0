//! The clue for a program that looks for its input in a file.

use super::{Clue, ClueCode};
use crate::judge::{InputUse, Trial};

/// Each language's words for a missing file, and its way to read standard input.
const LANGUAGES: [(&str, &str); 4] = [
    ("[Errno 2] No such file or directory: ", "import sys; words = sys.stdin.read().split()"),
    ("java.io.FileNotFoundException", "Scanner in = new Scanner(System.in);"),
    ("java.nio.file.NoSuchFileException", "Scanner in = new Scanner(System.in);"),
    ("ENOENT: no such file or directory", r#"const text = require("fs").readFileSync(0, "utf8");"#),
];

#[derive(Clone, Copy)]
pub struct MissingFile {
    line_that_reads_stdin: &'static str,
    is_dev_stdin: bool,
}

impl MissingFile {
    pub fn in_stderr(stderr: &str) -> Option<Self> {
        LANGUAGES.into_iter().find_map(|(words, line_that_reads_stdin)| {
            let message = stderr.lines().find(|line| line.contains(words))?;
            Some(Self { line_that_reads_stdin, is_dev_stdin: message.contains("dev/stdin") })
        })
    }
}

pub fn reads_a_file(runs: &[&Trial]) -> Option<Clue> {
    let explanation = never_reads_stdin(runs).or_else(|| reports_a_missing_file(runs))?;
    Some(Clue { code: ClueCode::ReadsAFile, explanation })
}

/// C and C++ report no missing file. They go on without their input, and may print anything.
fn never_reads_stdin(runs: &[&Trial]) -> Option<String> {
    let has_failed = runs.iter().any(|run| !run.has_right_number());
    (has_failed && runs.iter().all(|run| run.input_use == InputUse::OpensAFile)).then(|| {
        "The program has code that opens a file, and it never reads standard input, where the puzzle \
         comes. Remove any `freopen`, and read with `scanf` or `cin` in place of `fopen` or `ifstream`."
            .to_owned()
    })
}

/// A program that answers has found its input, whatever else it misses.
fn reports_a_missing_file(runs: &[&Trial]) -> Option<String> {
    if runs.iter().any(|run| run.has_answered()) {
        return None;
    }
    let missing = runs.iter().find_map(|run| run.missing_file)?;
    let explanation = if missing.is_dev_stdin {
        "The program opens `dev/stdin`, which does not exist here. Add the slash: `/dev/stdin`."
            .to_owned()
    } else {
        format!(
            "The program opens a file that does not exist here. The puzzle comes on standard \
             input, so remove the line that opens the file, and read that instead:\n  {}",
            missing.line_that_reads_stdin
        )
    };
    Some(explanation)
}
