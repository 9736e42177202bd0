//! Reads the server's token. It has no flag, because other users can read a process's arguments.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::console;
use crate::input::decode;

pub const VARIABLE: &str = "SNAKE_JUDGE_TOKEN";
const FILE_VARIABLE: &str = "SNAKE_JUDGE_TOKEN_FILE";

pub fn read() -> Result<Option<String>> {
    let (token, origin) = match (env::var_os(VARIABLE), env::var_os(FILE_VARIABLE)) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => bail!("{VARIABLE} and {FILE_VARIABLE} are both set; unset one"),
        (Some(token), None) => (token.to_string_lossy().into_owned(), VARIABLE.to_owned()),
        (None, Some(path)) => {
            let path = Path::new(&path);
            let bytes = console::read(path).context(FILE_VARIABLE)?;
            let token = decode(&bytes).trim_end_matches(['\r', '\n']).to_owned();
            (token, format!("{FILE_VARIABLE}: {}", path.display()))
        }
    };
    ensure!(!token.is_empty(), "{origin} is empty; set a token, or unset the variable");
    ensure!(
        token.bytes().all(|byte| byte.is_ascii_graphic()),
        "{origin} holds a space, a newline or non-ASCII; use visible ASCII only"
    );
    Ok(Some(token))
}

/// Docker keeps the quotes of an env file, and a client's shell drops them.
pub fn is_in_quotes(token: &str) -> bool {
    matches!(token.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\''])
}
