//! A language as it is installed here, which builds a source into a confined solution.

mod languages;
mod layout;
mod messages;
mod tools;

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{Limits, Process, Program};
use crate::puzzle::Puzzle;
use crate::quote::{escape, quote, shell_word};
use crate::runner::Solution;
use crate::sandbox::{KernelLimits, Role, Sandbox, Sandboxes, Scratch};
pub use languages::{LANGUAGES, Language, Syntax};
pub use layout::{Layout, PlacedFile, SOURCE_FOLDER};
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

pub struct Build {
    pub compiler: Program,
    pub compile: Process,
    /// `None` if the source does not compile.
    pub solution: Option<Solution>,
    /// As in the language's table.
    command: String,
    pub layout: Layout,
    /// The solution lives there.
    _scratch: Scratch,
}

impl Build {
    /// The compile command, as the student can type it.
    pub fn command_for_student(&self) -> String {
        let as_arguments = |path: &String| -> Vec<String> {
            let folder = if path.starts_with(['-', '@']) { "./" } else { "" };
            let path = format!("{folder}{path}");
            self.layout.arguments_for(&path).into_iter().map(shell_word).collect()
        };
        let sources: Vec<_> = self.layout.own_paths.iter().flat_map(as_arguments).collect();
        self.command.replace(" -idirafter src", "").replace("{sources}", &sources.join(" "))
    }
}

impl Toolchain {
    /// Fails unless a trivial program is built and runs, so that a broken set-up is nobody's 0.
    pub async fn find(language: &'static Language, sandboxes: &Sandboxes) -> Result<Self> {
        let installation = language.search.find(sandboxes).await?;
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

    /// That includes C++.
    pub fn compiles_c(&self) -> bool {
        self.language.syntax == Syntax::C
    }

    pub fn version(&self) -> &str {
        &self.installation.version
    }

    pub fn warning(&self) -> Option<String> {
        let Language { name, oldest_version, .. } = self.language;
        self.installation.is_older_than(oldest_version).then(|| {
            format!(
                "{name} is graded with {}, so a right program that needs version {oldest_version} \
                 or later gets 0",
                quote(self.version())
            )
        })
    }

    /// A source that does not compile is a result, and an error is a fault of the machine.
    pub async fn build(&self, layouts: &[Layout]) -> Result<Build> {
        let mut build = self.compile_any(layouts).await?;
        // A compiler reports a passing fault of the machine like an error in the source.
        if build.compile.has_crashed() {
            build = self.compile_any(layouts).await?;
        }
        if build.compile.has_crashed() {
            self.check_room()?;
            self.build_trivial_program().await?;
        }
        Ok(build)
    }

    /// Compiles a C or C++ program again, for the warnings that point at bugs.
    pub async fn warnings_about(&self, build: &Build) -> Result<Vec<String>> {
        let command = format!("{} {}", build.command, messages::warning_flags());
        let again = self.compile(&command, &build.layout).await?;
        Ok(messages::bug_warnings(&again.compile.stderr, &build.layout))
    }

    /// Fails if the machine could be the cause of a solution's crash.
    pub async fn check_machine(&self) -> Result<()> {
        self.check_room()?;
        self.run_trivial_program().await
    }

    fn check_room(&self) -> Result<()> {
        self.for_solution.check_room().context("the temporary folder has no room")
    }

    /// The first success with any of the layouts and the language's commands, or else the first failure.
    async fn compile_any(&self, layouts: &[Layout]) -> Result<Build> {
        let mut first_failure = None;
        for layout in layouts {
            for command in self.language.compile {
                let build = self.compile(command, layout).await?;
                // After a compile that has passed a limit, another would take as long.
                if !build.compile.has_crashed() {
                    return Ok(build);
                }
                first_failure.get_or_insert(build);
            }
        }
        first_failure.context("there is nothing to compile")
    }

    async fn compile(&self, command: &str, layout: &Layout) -> Result<Build> {
        let scratch = Scratch::new(&self.for_compiler).context("cannot make a scratch folder")?;
        layout.write_into(scratch.path()).context("cannot copy the source")?;
        let compiler =
            self.program(command, layout, scratch.path(), self.language.compile_limits());
        let (_, compile) = compiler.run("", Some(&scratch)).await?;
        ensure!(
            !compile.may_be_disturbed() && !messages::reports_a_killed_helper(&compile.stderr),
            "the compiler was ended from outside, as happens when memory runs out"
        );
        let has_compiled = compile.failure().is_none();
        let solution = has_compiled.then(|| self.solution(layout, &scratch)).transpose()?;
        let (command, layout) = (command.to_owned(), layout.clone());
        Ok(Build { compiler, compile, solution, command, layout, _scratch: scratch })
    }

    fn solution(&self, layout: &Layout, compiled: &Scratch) -> Result<Solution> {
        let program =
            self.program(self.language.run, layout, compiled.path(), self.language.run_limits());
        if Path::new(&program.path).starts_with(compiled.path()) {
            // The linker was not allowed to.
            fs::set_permissions(&program.path, Permissions::from_mode(0o700))
                .context("cannot make the program executable")?;
        }
        let mut sandbox = self.for_solution.also_reading(compiled);
        // Many solutions for Baekjoon read `dev/stdin`, which works there.
        sandbox.has_link_to_stdin = self.language.syntax == Syntax::JavaScript;
        Ok(Solution { program, sandbox: Some(sandbox) })
    }

    /// Fills in a command of the language's table.
    fn program(&self, command: &str, layout: &Layout, folder: &Path, limits: Limits) -> Program {
        let fill_in = |word: &str| -> Vec<OsString> {
            if let Some(tool) = self.installation.tools.iter().find(|tool| tool.name == word) {
                return vec![tool.path.clone().into()];
            }
            match word {
                "{sources}" => {
                    let arguments = layout.units.iter().flat_map(|unit| layout.arguments_for(unit));
                    arguments.map(OsString::from).collect()
                }
                "{main}" => vec![layout.units[0].clone().into()],
                "{class}" => vec![layout.main_class.clone().into()],
                "{folder}" => vec![folder.into()],
                "{folder}/{main}" => vec![folder.join(&layout.units[0]).into()],
                "{folder}/Main" => vec![folder.join("Main").into()],
                _ => vec![word.into()],
            }
        };
        let mut words = command.split_whitespace().flat_map(fill_in);
        Program { path: words.next().unwrap_or_default(), args: words.collect(), limits }
    }

    async fn build_trivial_program(&self) -> Result<Build> {
        let Language { extensions, compile, trivial_program, .. } = self.language;
        let build =
            self.compile(compile[0], &Layout::of_text(extensions[0], trivial_program)).await?;
        ensure!(
            build.solution.is_some(),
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

fn trouble(process: &Process) -> String {
    let failure = process.describe_failure().unwrap_or_else(|| "gave a wrong output".to_owned());
    format!("{failure}, and wrote `{}`", escape(process.stderr.trim()))
}
