//! A language as it is installed here, which builds a source into a confined solution.

mod java;
mod languages;
mod tools;

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::process::{CUT_MARK, Limits, Process, Program};
use crate::puzzle::Puzzle;
use crate::quote::{escape, quote};
use crate::runner::Solution;
use crate::sandbox::{KernelLimits, Role, Sandbox, Sandboxes, Scratch};
pub use languages::{LANGUAGES, Language};
use languages::{Prepared, prepare};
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
    /// The solution lives there.
    _scratch: Scratch,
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
    pub async fn build(&self, extension: &str, text: &str) -> Result<Build> {
        let mut build = self.compile(extension, text).await?;
        // A compiler reports a passing fault of the machine like an error in the source.
        if build.compile.has_crashed() {
            build = self.compile(extension, text).await?;
        }
        if build.compile.has_crashed() {
            self.check_room()?;
            self.build_trivial_program().await?;
        }
        Ok(build)
    }

    /// Fails if the machine could be the cause of a solution's crash.
    pub async fn check_machine(&self) -> Result<()> {
        self.check_room()?;
        self.run_trivial_program().await
    }

    fn check_room(&self) -> Result<()> {
        self.for_solution.check_room().context("the temporary folder has no room")
    }

    async fn compile(&self, extension: &str, text: &str) -> Result<Build> {
        let source = prepare(extension, text);
        let scratch = Scratch::new(&self.for_compiler).context("cannot make a scratch folder")?;
        fs::write(scratch.path().join(&source.file_name), &source.text)
            .context("cannot copy the source")?;

        let Language { compile, run, .. } = self.language;
        let compiler =
            self.program(compile, &source, scratch.path(), self.language.compile_limits());
        let (_, compile) = compiler.run("", Some(&scratch)).await?;
        ensure!(
            !compile.may_be_disturbed() && !reports_a_killed_helper(&compile.stderr),
            "the compiler was ended from outside, as happens when memory runs out"
        );
        if compile.failure().is_some() {
            return Ok(Build { compiler, compile, solution: None, _scratch: scratch });
        }

        let program = self.program(run, &source, scratch.path(), self.language.run_limits());
        if Path::new(&program.path).starts_with(scratch.path()) {
            // The linker was not allowed to.
            fs::set_permissions(&program.path, Permissions::from_mode(0o700))
                .context("cannot make the program executable")?;
        }
        let sandbox = Some(self.for_solution.also_reading(&scratch));
        Ok(Build {
            compiler,
            compile,
            solution: Some(Solution { program, sandbox }),
            _scratch: scratch,
        })
    }

    /// Fills in a command of the language's table.
    fn program(&self, command: &str, source: &Prepared, folder: &Path, limits: Limits) -> Program {
        let mut words = command.split_whitespace().map(|word| -> OsString {
            if let Some(tool) = self.installation.tools.iter().find(|tool| tool.name == word) {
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

    async fn build_trivial_program(&self) -> Result<Build> {
        let Language { extensions, trivial_program, .. } = self.language;
        let build = self.compile(extensions[0], trivial_program).await?;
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

/// Whether the compiler says that a signal ended a process of its own, such as `cc1`. A source can
/// put those words into a message, but then there is another error too.
fn reports_a_killed_helper(messages: &str) -> bool {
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

fn trouble(process: &Process) -> String {
    let failure = process.describe_failure().unwrap_or_else(|| "gave a wrong output".to_owned());
    format!("{failure}, and wrote `{}`", escape(process.stderr.trim()))
}
