//! Finds a language's programs on this machine, and the files that they need.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::grader::process::{self, Limits};
use crate::grader::sandbox::Sandboxes;
use crate::quote::quote;

const ANSWER_TIME: Duration = Duration::from_secs(60);

/// The system's own prefixes, and the folders of any prefix that hold a language's files. `bin` is
/// not among them, since another copy of the judge may lie there.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const LIBRARY_FOLDERS: [&str; 6] = ["lib", "lib64", "libexec", "include", "conf", "jre"];
const LINKER_SETTINGS: &str = "/etc/ld.so*";

/// A command on the `PATH` may be a script or a link that stands in for the real program, as with
/// pyenv and ccache. So the command is asked where the real one is.
pub enum ToolSearch {
    Gcc(&'static str),
    Java,
    Python,
    Node,
}

#[derive(Clone)]
pub struct Tool {
    pub name: &'static str,
    pub path: PathBuf,
}

#[derive(Clone, Default)]
pub struct Installation {
    pub tools: Vec<Tool>,
    /// The version is in the tool's own words.
    pub version: String,
    /// What the tool says that it reads, beside the library folders of its own prefix.
    own_files: Vec<PathBuf>,
    /// A solution needs these environment variables.
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl ToolSearch {
    pub async fn find(&self, sandboxes: &Sandboxes) -> Result<Installation> {
        match *self {
            Self::Gcc(name) => find_gcc(name, sandboxes).await,
            Self::Java => find_java(sandboxes).await,
            Self::Python => find_python(sandboxes).await,
            Self::Node => find_node(sandboxes).await,
        }
    }
}

async fn find_python(sandboxes: &Sandboxes) -> Result<Installation> {
    const QUESTION: &str = "import site, sys; print(sys.executable, sys.version.split()[0], \
        sys.prefix, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), sep='\\n')";
    let answer = ask("python3", &["-I", "-c", QUESTION], sandboxes).await?;
    let [path, version, prefix, base, user_base, user_packages, ..] =
        answer.lines().collect::<Vec<_>>()[..]
    else {
        bail!("`python3` does not say where it is installed");
    };
    let mut own_files = libraries_in(&[prefix, base].map(PathBuf::from));
    own_files.extend([Path::new(prefix).join("pyvenv.cfg"), user_packages.into()]);
    Ok(Installation {
        // A link is kept, since Python finds its virtual environment from the path by which it is called.
        tools: vec![Tool { name: "python3", path: on_path(path, sandboxes)? }],
        version: format!("python3 {version}"),
        own_files,
        variables: vec![("PYTHONUSERBASE", user_base.into())],
    })
}

async fn find_node(sandboxes: &Sandboxes) -> Result<Installation> {
    let answer =
        ask("node", &["--print", r"process.execPath + '\n' + process.version"], sandboxes).await?;
    let tools = vec![Tool { name: "node", path: on_path(first_line(&answer), sandboxes)? }];
    let version = format!("node {}", answer.lines().nth(1).unwrap_or_default());
    Ok(Installation { tools, version, ..Installation::default() })
}

async fn find_gcc(name: &'static str, sandboxes: &Sandboxes) -> Result<Installation> {
    let settings = ask(name, &["-v"], sandboxes).await?;
    // A link is kept, since clang takes its language from the name by which it is called.
    let path = on_path(value_of("COLLECT_GCC=", &settings).unwrap_or(name), sandboxes)?;
    let mut tools = vec![Tool { name, path }];
    for helper in ["ar", "as", "ld"] {
        let answer = ask(name, &[&format!("-print-prog-name={helper}")], sandboxes).await?;
        tools.push(Tool { name: helper, path: on_path(first_line(&answer), sandboxes)? });
    }
    let version = settings.lines().find(|line| line.contains(" version ")).unwrap_or(name);
    // conda-forge's compilers read a tree of their own in place of the system's. clang can't be asked.
    let sysroot = ask(name, &["-print-sysroot"], sandboxes).await.unwrap_or_default();
    let sysroot = Path::new(first_line(&sysroot)).canonicalize().ok();
    let own_files =
        sysroot.map(|root| libraries_in(&[".", "usr", ".."].map(|place| root.join(place))));
    let (version, own_files) = (version.trim().to_owned(), own_files.unwrap_or_default());
    Ok(Installation { tools, version, own_files, ..Installation::default() })
}

async fn find_java(sandboxes: &Sandboxes) -> Result<Installation> {
    let settings = ask("javac", &["-J-XshowSettings:properties", "-version"], sandboxes).await?;
    let home = value_of("application.home =", &settings)
        .context("`javac` does not say where it is installed")?;
    let tool = |name| -> Result<Tool> {
        Ok(Tool { name, path: on_path(&format!("{home}/bin/{name}"), sandboxes)? })
    };
    let version = format!("javac {}", value_of("javac ", &settings).unwrap_or_default());
    Ok(Installation {
        tools: vec![tool("javac")?, tool("java")?],
        version,
        ..Installation::default()
    })
}

impl Installation {
    /// The libraries of the system and of these tools, and a language's `own_files`.
    pub fn libraries(&self, own_files: &[&str]) -> Vec<PathBuf> {
        let mut prefixes = Vec::from(SYSTEM_PREFIXES.map(PathBuf::from));
        for program in self.tools.iter().flat_map(|tool| tool.path.canonicalize()) {
            prefixes.extend(program.ancestors().nth(2).map(Path::to_owned));
        }
        let patterns = own_files.iter().chain([&LINKER_SETTINGS]);
        let matches = patterns.flat_map(|pattern| matching(pattern)).collect();
        [libraries_in(&prefixes), self.own_files.clone(), matches].concat()
    }

    /// `oldest` is a version such as `3.10`. An unknown version is not older.
    pub fn is_older_than(&self, oldest: &str) -> bool {
        numbers_in(&self.version).is_some_and(|version| Some(version) < numbers_in(oldest))
    }
}

fn libraries_in(prefixes: &[PathBuf]) -> Vec<PathBuf> {
    prefixes.iter().flat_map(|prefix| LIBRARY_FOLDERS.map(|name| prefix.join(name))).collect()
}

/// The parts of the first word that is a version, such as `v18.19.0`.
fn numbers_in(text: &str) -> Option<Vec<u32>> {
    text.split(' ').find_map(|word| {
        let parts =
            word.trim_start_matches('v').split(|character: char| !character.is_ascii_digit());
        let numbers: Vec<_> = parts.map_while(|part| part.parse().ok()).collect();
        (!numbers.is_empty()).then_some(numbers)
    })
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
    // In another locale, gcc would translate its answer.
    question.args(args).env("LC_ALL", "C.UTF-8").env_remove("LANGUAGE");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_version_is_compared_by_its_numbers() {
        for (version, oldest, is_older) in [
            ("gcc version 9.4.0 (Ubuntu 9.4.0-1ubuntu1)", "10", true),
            ("Debian clang version 14.0.6", "10", false),
            ("javac 1.8.0_412", "17", true),
            ("javac 17", "17", false),
            ("python3 3.9.18 (main)", "3.10", true),
            ("python3 3.10.0 (main)", "3.10", false),
            ("node v12.22.9", "18", true),
            ("gcc", "10", false),
        ] {
            let found = Installation { version: version.into(), ..Installation::default() };
            assert_eq!(found.is_older_than(oldest), is_older, "{version}");
        }
    }
}
