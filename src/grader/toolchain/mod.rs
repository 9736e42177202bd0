//! A language as it is installed here, which builds a source into a confined solution.

mod build;
mod installed;
mod languages;
mod layout;
pub mod messages;
mod program_size;
mod tools;

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use rustix::fs::Access;

use crate::grader::fault::Fault;
use crate::grader::process::{Limits, ProcessRecord, Program};
use crate::grader::retry::retry;
use crate::grader::runner::Solution;
use crate::grader::sandbox::{KernelLimits, Role, Sandbox, Sandboxes, Scratch};
use crate::puzzle::Puzzle;
use crate::quote::{escape, quote};
pub use build::Build;
pub use installed::Toolchains;
pub use languages::{LANGUAGES, Language, Syntax};
pub use layout::{Layout, SourceFolder};
use tools::{Installation, Tool};

/// The kernel's limit on CPU time is this many times the judge's. The kernel counts in clock ticks,
/// which overcharges on a busy machine, and it must not stop a program before the judge does.
const KERNEL_TIME_FACTOR: u64 = 3;

pub struct Toolchain {
    language: &'static Language,
    installation: Installation,
    for_compiler: Sandbox,
    for_solution: Sandbox,
    /// The language's trivial program. If that fails, the fault is the machine's.
    trivial: Option<Build>,
}

impl Toolchain {
    /// Fails unless a trivial program builds and runs, so that a broken installation gives nobody a 0.
    async fn new(
        language: &'static Language,
        installation: Installation,
        sandboxes: &Sandboxes,
    ) -> Result<Self> {
        let libraries = installation.libraries(language.own_files);
        let sandbox = |role, limits: Limits| {
            let is_needed = |tool: &&Tool| {
                role == Role::Compiler || language.run.split(' ').next() == Some(tool.name)
            };
            let programs =
                installation.tools.iter().filter(is_needed).map(|tool| tool.path.clone());
            let readable: Vec<PathBuf> = programs.chain(libraries.iter().cloned()).collect();
            let kernel_limits = KernelLimits {
                cpu_seconds: limits.cpu_time.unwrap_or_default().as_secs() * KERNEL_TIME_FACTOR,
                data_bytes: language.reserved_gib << 30,
            };
            sandboxes.sandbox(role, kernel_limits, &readable)
        };
        let for_compiler = sandbox(Role::Compiler, language.compile_limits());
        let for_solution = sandbox(Role::Solution, language.run_limits());
        let mut toolchain =
            Self { language, installation, for_compiler, for_solution, trivial: None };
        toolchain.trivial = Some(toolchain.build_trivial_program().await?);
        toolchain.run_trivial_program().await?;
        Ok(toolchain)
    }

    pub fn version(&self) -> &str {
        &self.installation.version
    }

    /// The two versions, if the tool is older than that of the `grader` image.
    fn versions_if_older(&self) -> Option<String> {
        let image_version = self.language.image_version;
        let is_older = self.installation.is_older_than(image_version);
        is_older.then(|| {
            format!("{} has {}, not {image_version}", self.language.name, quote(self.version()))
        })
    }

    /// The first success with any of the layouts and the language's commands, or else the first failure.
    /// A source that does not compile is a result, and no fault.
    pub async fn build(&self, layouts: &[Layout]) -> Result<Build, Fault> {
        retry(async || self.build_with(self.language.compile, layouts).await)
            .await
            .map_err(Fault::Machine)
    }

    pub async fn link(&self, objects: Layout) -> Result<Build, Fault> {
        let layouts = [objects];
        retry(async || self.build_with(&self.language.compile[..1], &layouts).await)
            .await
            .map_err(Fault::Machine)
    }

    /// The archive only refers to the objects, so it fits the scratch folder however large they are.
    pub async fn archive(&self, objects: &Layout) -> Result<Build, Fault> {
        retry(async || {
            let build = self.compile("ar rcsT Main {sources}", "", objects).await?;
            ensure!(build.has_compiled(), "`ar` {}", trouble(&build.compile));
            Ok(build)
        })
        .await
        .map_err(Fault::Machine)
    }

    /// Compiles a C or C++ program again, for the warnings that point at bugs.
    pub async fn warnings_about(&self, build: &Build) -> Result<Vec<String>> {
        let flags = format!("{} {}", self.language.leniency, messages::warning_flags());
        let again = self.compile(build.command, &flags, &build.layout).await?;
        Ok(messages::bug_warnings(&again.compile.stderr))
    }

    /// Compiles a C or C++ program again, with `-O0`.
    pub async fn without_optimisation(&self, build: &Build) -> Result<Build> {
        let flags = format!("{} -w -O0", self.language.leniency);
        self.compile(build.command, &flags, &build.layout).await
    }

    /// Fails if the machine could be the cause of a solution's crash.
    pub async fn check_machine(&self) -> Result<()> {
        self.check_resources()?;
        self.run_trivial_program().await
    }

    fn check_resources(&self) -> Result<()> {
        self.language.check_inherited_limits()?;
        self.for_solution.check_room().context("the temporary folder has no room")
    }

    async fn build_with(&self, commands: &[&'static str], layouts: &[Layout]) -> Result<Build> {
        let ways = layouts
            .iter()
            .flat_map(|layout| commands.iter().map(move |command| (*command, layout)));
        // A compiler reports a passing fault of the machine like an error in the source, so the usual
        // way is tried once more at the end. Its messages are the ones that are shown.
        let mut failure = None;
        // Only the ends of long messages are kept, and warnings could push out the first error.
        let quiet = if self.language.syntax == Syntax::C { "-w" } else { "" };
        let flags = format!("{} {quiet}", self.language.leniency);
        for (command, layout) in ways.clone().chain(ways.take(1)) {
            let build = self.compile(command, &flags, layout).await?;
            // After a compile that has passed a limit, another would take as long.
            if !build.compile.has_crashed() {
                return Ok(build);
            }
            failure = Some(build);
        }
        self.check_resources()?;
        self.build_trivial_program().await?;
        failure.context("there is nothing to compile")
    }

    async fn compile(&self, command: &'static str, flags: &str, layout: &Layout) -> Result<Build> {
        let sandbox =
            self.for_compiler.also_reading(layout.folder.as_deref().map(SourceFolder::top));
        let scratch = Scratch::new(&sandbox).context("cannot make a scratch folder")?;
        if let Some((name, content)) = &layout.copy {
            fs::write(scratch.path().join(name), content).context("cannot copy the source")?;
        }
        let limits = self.language.compile_limits();
        let compiler = self.program(
            &format!("{command} {flags} {}", layout.flags),
            layout,
            scratch.path(),
            limits,
        );
        let (printed, mut compile) = compiler.run("", Some(&scratch)).await?;
        ensure!(
            !compile.may_be_disturbed() && !messages::reports_a_killed_helper(&compile.stderr),
            "the compiler was ended from outside, as happens when memory runs out"
        );
        compile.stderr = layout.own_names(scratch.path()).put_into(&compile.stderr);
        if self.language.syntax == Syntax::C {
            program_size::explain_if_past_the_limit(&mut compile)?;
        }
        let has_compiled = compile.failure().is_none();
        Ok(Build {
            language: self.language,
            command,
            layout: layout.clone(),
            compiler,
            compile,
            printed: String::from_utf8_lossy(&printed).into_owned(),
            solution: has_compiled.then(|| self.solution(layout, scratch.path())).transpose()?,
            scratch: Rc::new(scratch),
        })
    }

    fn solution(&self, layout: &Layout, compiled: &Path) -> Result<Solution> {
        let program = self.program(self.language.run, layout, compiled, self.language.run_limits());
        if Path::new(&program.path).starts_with(compiled) {
            // The sandbox keeps the linker from changing a file's mode.
            fs::set_permissions(&program.path, Permissions::from_mode(0o700))
                .context("cannot make the program executable")?;
            rustix::fs::access(&program.path, Access::EXEC_OK)
                .context("the temporary folder is mounted with `noexec`; set TMPDIR to another")?;
        }
        let sources = layout.folder.as_deref().map(SourceFolder::top);
        let mut sandbox = self.for_solution.also_reading(sources.into_iter().chain([compiled]));
        // Many solutions read the relative path `dev/stdin`, which works on Baekjoon.
        sandbox.has_link_to_stdin = self.language.syntax == Syntax::JavaScript;
        sandbox.variables = self.installation.variables.clone();
        if self.language.syntax == Syntax::Python {
            // Python finds the judge's `sitecustomize.py` through this variable.
            sandbox.variables.extend(sources.map(|top| ("PYTHONPATH", top.to_owned())));
        }
        Ok(Solution::new(program, Some(sandbox), layout.own_names(compiled)))
    }

    /// Fills in a command of the language's table.
    fn program(&self, command: &str, layout: &Layout, folder: &Path, limits: Limits) -> Program {
        let fill_in = |word: &str| -> Vec<OsString> {
            if let Some(tool) = self.installation.tools.iter().find(|tool| tool.name == word) {
                return vec![tool.path.clone().into()];
            }
            match word {
                "{sources}" => layout.arguments.clone(),
                "{script}" => vec![folder.join(&layout.arguments[0]).into()],
                "{class}" => vec![layout.main_class.clone().into()],
                "{python_check}" => vec![languages::PYTHON_CHECK.into()],
                "{folder}" => vec![folder.into()],
                "{folder}/Main" => vec![folder.join("Main").into()],
                _ => vec![word.into()],
            }
        };
        let mut words = command.split_whitespace().flat_map(fill_in);
        Program { path: words.next().unwrap_or_default(), args: words.collect(), limits }
    }

    async fn build_trivial_program(&self) -> Result<Build> {
        let Language { extensions, compile, trivial_program, .. } = self.language;
        let layout = Layout::of_one_file(
            format!("Main.{}", extensions[0]),
            trivial_program.as_bytes().into(),
        );
        let build = self.compile(compile[0], "", &layout).await?;
        ensure!(
            build.has_compiled(),
            "a trivial program does not compile: the compiler {}",
            trouble(&build.compile)
        );
        Ok(build)
    }

    async fn run_trivial_program(&self) -> Result<()> {
        let solution = self.trivial.as_ref().and_then(|build| build.solution.as_ref());
        let solution = solution.context("no program to try")?;
        // With no turns, the answer is the board's size, which is the first number of the input.
        let run = solution.run(Puzzle::new(7, &[], &[]).context("no puzzle to try")?).await?;
        ensure!(!run.has_failed(), "a trivial program {}", trouble(&run.process));
        Ok(())
    }
}

fn trouble(process: &ProcessRecord) -> String {
    let failure = process.describe_failure().unwrap_or_else(|| "gave a wrong output".to_owned());
    format!("{failure}, and wrote `{}`", escape(process.stderr.trim()))
}
