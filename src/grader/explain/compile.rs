//! Asks the compiler about a program in C or C++ that fails.

use anyhow::Result;

use crate::grader::runner::Run;
use crate::grader::toolchain::{Build, Syntax, Toolchain};

pub struct Compile {
    pub command: String,
    pub warnings: Vec<String>,
}

impl Compile {
    /// Returns `None` for another language.
    pub async fn look_into(
        toolchain: &Toolchain,
        build: &Build,
        _runs: &[Run],
    ) -> Result<Option<Self>> {
        if build.language.syntax != Syntax::C {
            return Ok(None);
        }
        let warnings = toolchain.warnings_about(build).await?;
        Ok(Some(Self { command: build.command_for_student(), warnings }))
    }
}
