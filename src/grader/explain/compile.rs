//! Asks the compiler about a program in C or C++ that fails.

use anyhow::Result;

use crate::grader::runner::Run;
use crate::grader::toolchain::{Build, Syntax, Toolchain};

pub struct Compile {
    pub command: String,
    pub warnings: Vec<String>,
    /// There are warnings, and the program behaves otherwise when it is built without optimisation.
    pub depends_on_optimisation: bool,
}

impl Compile {
    /// Returns `None` for another language.
    pub async fn look_into(
        toolchain: &Toolchain,
        build: &Build,
        runs: &[Run],
    ) -> Result<Option<Self>> {
        if build.language.syntax != Syntax::C {
            return Ok(None);
        }
        let warnings = toolchain.warnings_about(build).await?;
        let depends_on_optimisation = match runs.iter().find(|run| run.has_failed()) {
            Some(failure) if !warnings.is_empty() => {
                differs_unoptimised(toolchain, build, failure).await?
            }
            _ => false,
        };
        Ok(Some(Self { command: build.command_for_student(), warnings, depends_on_optimisation }))
    }
}

async fn differs_unoptimised(toolchain: &Toolchain, build: &Build, failure: &Run) -> Result<bool> {
    let unoptimised = toolchain.without_optimisation(build).await?;
    let Some(solution) = &unoptimised.solution else { return Ok(false) };
    let again = solution.run(failure.trial.puzzle.clone()).await?;
    // Such a build is slower and needs more stack, so passing a limit shows no bug.
    if again.process.exceeded.is_some() {
        return Ok(false);
    }
    let ends_otherwise = again.process.describe_failure() != failure.process.describe_failure();
    Ok(ends_otherwise || again.stdout != failure.stdout)
}
