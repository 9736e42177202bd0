//! What to type in place of a solution's command that can't be started.

use std::ffi::OsString;
use std::path::Path;

use crate::quote::{quote, shell_word};

const TEST: &str = "snake-judge test --";

/// `None` if the system's own message is the truth.
pub fn explain(command: &[OsString]) -> Option<String> {
    let program = command.first()?.to_str()?;
    let (shown, path) = (quote(program), Path::new(program));
    if !path.is_file() {
        let is_a_command_line = !path.exists() && program.contains(' ');
        return is_a_command_line.then(|| {
            format!(
                "{shown} is taken as one program's name; leave out the quotes: {TEST} {program}"
            )
        });
    }
    let file = shell_word(program);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let compiled_with = |compiler| format!("{compiler} -O2 -o snake {file} && {TEST} ./snake");
    let instead = match extension.to_str()? {
        "py" => format!("{TEST} python3 {file}"),
        "js" | "cjs" | "mjs" => format!("{TEST} node {file}"),
        "c" => compiled_with("gcc"),
        "cc" | "cpp" | "cxx" | "c++" => compiled_with("g++"),
        "java" => {
            let class = shell_word(path.file_stem()?.to_str()?);
            format!("javac -d . {file} && {TEST} java {class}")
        }
        _ if program.contains('/') => return None,
        _ => return Some(format!("{shown} is not on the PATH; type: {TEST} ./{file}")),
    };
    Some(format!("{shown} is a source file, and not a command; type: {instead}"))
}
