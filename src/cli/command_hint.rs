//! What to type in place of a solution's command that can't be started.

use std::ffi::OsString;
use std::path::Path;

use crate::quote::{quote, shell_word};

/// `None` if the system's own message is the truth.
pub fn explain(subcommand: &str, command: &[OsString]) -> Option<String> {
    let start = format!("snake-judge {subcommand} --");
    let program = command.first()?.to_str()?;
    let (shown, path) = (quote(program), Path::new(program));
    if !path.is_file() {
        let is_a_command_line = !path.exists() && program.contains(' ');
        return is_a_command_line.then(|| {
            format!(
                "{shown} is taken as one program's name; leave out the quotes: {start} {program}"
            )
        });
    }
    let file = shell_word(program);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let compiled_with = |compiler| format!("{compiler} -O2 -o snake {file} && {start} ./snake");
    let instead = match extension.to_str()? {
        "py" => format!("{start} python3 {file}"),
        "js" | "cjs" | "mjs" => format!("{start} node {file}"),
        "c" => compiled_with("gcc"),
        "cc" | "cpp" | "cxx" | "c++" => compiled_with("g++"),
        "java" => {
            let class = shell_word(path.file_stem()?.to_str()?);
            format!("javac -d . {file} && {start} java {class}")
        }
        _ if program.contains('/') => return None,
        _ => return Some(format!("{shown} is not on the PATH; type: {start} ./{file}")),
    };
    Some(format!("{shown} is a source file, and not a command; type: {instead}"))
}
