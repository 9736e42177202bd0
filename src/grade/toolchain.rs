//! A language as it is installed here, which builds a source into a confined solution.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::languages::{Language, Prepared, prepare};
use super::tools::{self, Tool};
use crate::process::{Limits, Process, Program};
use crate::puzzle::Puzzle;
use crate::quote::escape;
use crate::runner::Solution;
use crate::sandbox::{KernelLimits, Role, Sandbox, Sandboxes, Scratch};

/// The kernel's limit on CPU time is this many times the judge's. The kernel counts in clock ticks,
/// which overcharges on a busy machine, and it must not stop a program before the judge does.
const KERNEL_TIME_FACTOR: u64 = 3;

pub struct Toolchain {
    language: &'static Language,
    tools: Vec<Tool>,
    for_compiler: Sandbox,
    for_solution: Sandbox,
}

pub enum Build {
    /// The solution lives in the scratch folder, so it can be run until that is dropped.
    Succeeded(Box<Solution>, Scratch),
    Failed(Process),
}

impl Toolchain {
    /// Fails unless a trivial program is built and runs, so that a broken set-up is nobody's 0.
    pub async fn find(language: &'static Language, sandboxes: &Sandboxes) -> Result<Self> {
        let tools = language.search.find(sandboxes).await?;
        let libraries = tools::libraries(&tools, language.own_files);
        let sandbox = |role, limits: Limits| {
            let is_needed = |tool: &&Tool| {
                role == Role::Compiler || language.run.split(' ').next() == Some(tool.name)
            };
            let programs = tools.iter().filter(is_needed).map(|tool| tool.path.clone());
            let readable: Vec<PathBuf> = programs.chain(libraries.iter().cloned()).collect();
            let kernel_limits = KernelLimits {
                cpu_seconds: limits.cpu_time.unwrap_or_default().as_secs() * KERNEL_TIME_FACTOR,
                data_bytes: language.reserved_gib << 30,
            };
            sandboxes.sandbox(role, kernel_limits, &readable)
        };
        let for_compiler = sandbox(Role::Compiler, language.compile_limits());
        let for_solution = sandbox(Role::Solution, language.run_limits());
        let toolchain = Self { language, tools, for_compiler, for_solution };
        toolchain.try_trivial_program().await?;
        Ok(toolchain)
    }

    pub async fn build(&self, extension: &str, text: &str) -> Result<Build> {
        let source = prepare(extension, text);
        let scratch = Scratch::new(&self.for_compiler).context("cannot make a scratch folder")?;
        fs::write(scratch.path().join(&source.file_name), &source.text)
            .context("cannot copy the source")?;

        let Language { compile, run, .. } = self.language;
        let compiler =
            self.program(compile, &source, scratch.path(), self.language.compile_limits());
        let (_, process) = compiler.run("", Some(&scratch)).await?;
        if process.failure().is_some() {
            return Ok(Build::Failed(process));
        }

        let program = self.program(run, &source, scratch.path(), self.language.run_limits());
        if Path::new(&program.path).starts_with(scratch.path()) {
            // The linker was not allowed to.
            fs::set_permissions(&program.path, Permissions::from_mode(0o700))
                .context("cannot make the program executable")?;
        }
        let sandbox = Some(self.for_solution.also_reading(&scratch));
        Ok(Build::Succeeded(Box::new(Solution { program, sandbox }), scratch))
    }

    /// Fills in a command of the language's table.
    fn program(&self, command: &str, source: &Prepared, folder: &Path, limits: Limits) -> Program {
        let mut words = command.split_whitespace().map(|word| -> OsString {
            if let Some(tool) = self.tools.iter().find(|tool| tool.name == word) {
                return tool.path.clone().into();
            }
            let word =
                word.replace("{source}", &source.file_name).replace("{class}", &source.main_class);
            match word.strip_prefix("{folder}") {
                Some(rest) => [folder.as_os_str(), rest.as_ref()].into_iter().collect(),
                None => word.into(),
            }
        });
        Program { path: words.next().unwrap_or_default(), args: words.collect(), limits }
    }

    async fn try_trivial_program(&self) -> Result<()> {
        let Language { extensions, trivial_program, .. } = self.language;
        let (solution, _scratch) = match self.build(extensions[0], trivial_program).await? {
            Build::Succeeded(solution, scratch) => (solution, scratch),
            Build::Failed(process) => {
                bail!("a trivial program does not compile: the compiler {}", trouble(&process))
            }
        };
        // With no turns, the answer is the board's size, which is the first number of the input.
        let run = solution.run(Puzzle::new(7, &[], &[]).context("no puzzle to try")?).await?;
        ensure!(!run.has_failed(), "a trivial program {}", trouble(&run.process));
        Ok(())
    }
}

fn trouble(process: &Process) -> String {
    let failure = process.describe_failure().unwrap_or_else(|| "gave a wrong output".to_owned());
    format!("{failure}, and wrote `{}`", escape(process.stderr.trim()))
}
