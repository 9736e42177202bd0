//! Reports what clap made of the arguments, when that is not a command to run.

use clap::CommandFactory;
use clap::error::{ContextKind, ErrorKind};

use super::{Command, CommandResult, ERROR, SUCCESS};

/// Prints help or the version. A real error becomes one line, which suits a container's log.
pub fn explain(error: &clap::Error) -> CommandResult {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let _ = error.print();
        return Ok(if error.use_stderr() { ERROR } else { SUCCESS });
    }
    let rendered = error.to_string();
    let paragraphs = rendered.trim_start_matches("error: ").split("\n\n");
    let mut sentences: Vec<_> = paragraphs
        .filter(|paragraph| !paragraph.starts_with("Usage:") && !paragraph.starts_with("For more"))
        .map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    sentences.extend(variable_behind(error).map(|name| format!("check {name}")));
    anyhow::bail!("{}; see --help", sentences.join("; "))
}

/// The environment variable that the bad value came from: clap names only the flag.
fn variable_behind(error: &clap::Error) -> Option<String> {
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let value = error.get(ContextKind::InvalidValue)?.to_string();
    let command = Command::command();
    let mut args = command.get_subcommands().flat_map(clap::Command::get_arguments);
    let arg = args
        .find(|arg| arg.get_long().is_some_and(|long| flag.starts_with(&format!("--{long} "))))?;
    let name = arg.get_env().filter(|name| std::env::var(name).is_ok_and(|set| set == value))?;
    Some(name.to_string_lossy().into_owned())
}
