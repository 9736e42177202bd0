//! What one compile has made.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Language, Layout};
use crate::grader::process::{ProcessRecord, Program};
use crate::grader::runner::Solution;
use crate::grader::sandbox::Scratch;
use crate::quote::shell_word;

#[derive(Clone)]
pub struct Build {
    pub language: &'static Language,
    /// The command as it stands in the language's table.
    pub command: &'static str,
    pub layout: Layout,
    pub compiler: Program,
    pub compile: ProcessRecord,
    /// What the compiler wrote to standard output.
    pub printed: String,
    /// `None` if the source does not compile.
    pub solution: Option<Solution>,
    pub scratch: Rc<Scratch>,
}

impl Build {
    pub fn has_compiled(&self) -> bool {
        self.solution.is_some()
    }

    /// The compile command, as the student can type it.
    pub fn command_for_student(&self) -> String {
        let as_argument = |path: &String| {
            let folder = if path.starts_with(['-', '@']) { "./" } else { "" };
            shell_word(&format!("{folder}{path}"))
        };
        let sources: Vec<_> = self.layout.own_paths.iter().map(as_argument).collect();
        let arguments = format!("{} {}", self.layout.flags, sources.join(" "));
        self.command.replace("{sources}", arguments.trim_start())
    }

    /// The file that a command for C or C++ has made.
    pub fn output(&self) -> PathBuf {
        self.scratch.path().join("Main")
    }
}
