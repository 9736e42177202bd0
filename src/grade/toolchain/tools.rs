//! Finds a language's programs on this machine, and the files that they need.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::process::{self, Limits};
use crate::quote::quote;
use crate::sandbox::Sandboxes;

const ANSWER_TIME: Duration = Duration::from_secs(60);

/// The system's own prefixes, and the folders of any prefix that hold a language's files. `bin` is
/// not among them, since another copy of the judge may lie there.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const LIBRARY_FOLDERS: [&str; 5] = ["lib", "lib64", "libexec", "include", "conf"];
const LINKER_SETTINGS: &str = "/etc/ld.so*";

/// A command on the `PATH` may be a script or a link that stands in for the real program, as with
/// pyenv and ccache. So the command is asked where the real one is.
pub enum Search {
    Gcc(&'static str),
    Java,
    Interpreter { name: &'static str, print_path_and_version: &'static [&'static str] },
}

pub struct Tool {
    pub name: &'static str,
    pub path: PathBuf,
}

pub struct Installation {
    pub tools: Vec<Tool>,
    pub version: String,
}

impl Search {
    pub async fn find(&self, sandboxes: &Sandboxes) -> Result<Installation> {
        let ask = async |command: &str, args: &[&str]| ask(command, args, sandboxes).await;
        let tool = |name, command: &str| -> Result<Tool> {
            Ok(Tool { name, path: on_path(command, sandboxes)?.canonicalize()? })
        };
        match *self {
            Self::Gcc(name) => {
                let settings = ask(name, &["-v"]).await?;
                let mut tools =
                    vec![tool(name, value_of("COLLECT_GCC=", &settings).unwrap_or(name))?];
                for helper in ["as", "ld"] {
                    let path = ask(name, &[&format!("-print-prog-name={helper}")]).await?;
                    tools.push(tool(helper, first_line(&path))?);
                }
                let version = first_line(&ask(name, &["--version"]).await?).to_owned();
                Ok(Installation { tools, version })
            }
            Self::Java => {
                let settings = ask("javac", &["-J-XshowSettings:properties", "-version"]).await?;
                let home = value_of("application.home =", &settings)
                    .context("`javac` does not say where it is installed")?;
                let tool = |name| tool(name, &format!("{home}/bin/{name}"));
                let version =
                    format!("javac {}", value_of("javac ", &settings).unwrap_or_default());
                Ok(Installation { tools: vec![tool("javac")?, tool("java")?], version })
            }
            Self::Interpreter { name, print_path_and_version } => {
                let answer = ask(name, print_path_and_version).await?;
                let version = format!("{name} {}", answer.lines().nth(1).unwrap_or_default());
                Ok(Installation { tools: vec![tool(name, first_line(&answer))?], version })
            }
        }
    }
}

/// The libraries of the system and of these tools, and a language's `own_files`.
pub fn libraries(tools: &[Tool], own_files: &[&str]) -> Vec<PathBuf> {
    let tool_prefixes = tools.iter().filter_map(|tool| tool.path.parent()?.parent());
    let prefixes = SYSTEM_PREFIXES.iter().map(Path::new).chain(tool_prefixes);
    let folders = prefixes.flat_map(|prefix| LIBRARY_FOLDERS.map(|folder| prefix.join(folder)));
    let patterns = own_files.iter().chain([&LINKER_SETTINGS]);
    folders.chain(patterns.flat_map(|pattern| matching(pattern))).collect()
}

fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = start.rsplit_once('/').map_or("", |(folder, _)| folder);
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.as_os_str().as_bytes().starts_with(start.as_bytes())).collect()
}

/// A command that is an absolute path is taken as it is.
fn on_path(command: &str, sandboxes: &Sandboxes) -> Result<PathBuf> {
    let folders = env::split_paths(sandboxes.search_path());
    let mut paths = folders.map(|folder| folder.join(command));
    paths
        .find(|path| path.is_absolute() && path.is_file())
        .with_context(|| format!("{} is not on the PATH", quote(command)))
}

/// Returns its standard output, and then its standard error.
async fn ask(command: &str, args: &[&str], sandboxes: &Sandboxes) -> Result<String> {
    let mut question = sandboxes.unconfined(&on_path(command, sandboxes)?);
    question.args(args);
    let limits = Limits::of_wall_time(ANSWER_TIME);
    let (stdout, process) = process::run(question, "", limits, None).await?;
    if let Some(failure) = process.describe_failure() {
        bail!("`{command}` {failure}: {}", quote(process.stderr.trim()));
    }
    Ok(String::from_utf8_lossy(&stdout).into_owned() + &process.stderr)
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn value_of<'a>(key: &str, settings: &'a str) -> Option<&'a str> {
    settings.lines().find_map(|line| Some(line.trim().strip_prefix(key)?.trim()))
}
