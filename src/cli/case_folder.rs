//! Reads a folder of tests, laid out in any of the usual ways.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::console;
use crate::game::Game;
use crate::judge::check_expected;
use crate::suite::Test;

const ANSWER_WORDS: [&str; 4] = ["ans", "out", "sol", "a"];

/// A broken test stops everything, since it must neither pass nor fail the solution.
pub fn read(folder: &Path) -> Result<Vec<Test>> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|a, b| {
            natord::compare(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        })
        .into_iter()
        .filter_entry(is_visible);

    let mut tests = Vec::new();
    for entry in entries {
        let entry = match entry {
            Err(error) if is_broken_link_to_no_test(&error) => continue,
            entry => entry.with_context(|| console::cannot_read(folder))?,
        };
        let answer_names = answer_names(&entry.file_name().to_string_lossy());
        if entry.file_type().is_file() && !answer_names.is_empty() {
            tests.push(read_test(folder, entry.path(), &answer_names)?);
        }
    }
    if tests.is_empty() {
        bail!("{} has no tests; name them like 1.in, input1.txt or name.in.1", folder.display());
    }
    Ok(tests)
}

/// Emacs, for one, leaves such a link beside a file that is being edited.
fn is_broken_link_to_no_test(error: &walkdir::Error) -> bool {
    let Some(path) = error.path().filter(|path| error.depth() > 0 && !path.exists()) else {
        return false;
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || answer_names(&name).is_empty()
}

fn read_test(folder: &Path, path: &Path, answer_names: &[String]) -> Result<Test> {
    let reading = console::read_puzzle(path)?;
    console::warn(path, &reading.warnings);
    let answer = Game::play(&reading.puzzle).ending.end_second;
    for answer_path in answer_paths(path, answer_names).filter(|path| path.is_file()) {
        if let Err(mismatch) = check_expected(&console::read(&answer_path)?, answer) {
            console::warn(&answer_path, &[mismatch]);
        }
    }

    let mut name = path.strip_prefix(folder).unwrap_or(path).to_owned();
    let is_dropped =
        |extension: &str| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    if is_dropped("in") || is_dropped("txt") {
        name.set_extension("");
    }
    Ok(Test { name: name.display().to_string(), puzzle: reading.puzzle })
}

/// Beside the input, or in an `output` folder beside its `input` folder.
fn answer_paths(input: &Path, names: &[String]) -> impl Iterator<Item = PathBuf> {
    let own_folder = input.with_file_name("");
    let output_folder = own_folder.ends_with("input").then(|| own_folder.with_file_name("output"));
    let folders = [Some(own_folder), output_folder].into_iter().flatten();
    folders.flat_map(move |folder| names.iter().map(move |name| folder.join(name)))
}

/// What the file's answer may be called. It is empty if the file is no input.
fn answer_names(file_name: &str) -> Vec<String> {
    let lower_case = file_name.to_ascii_lowercase();
    let replacing = |start: usize, end: usize, word: &str| {
        let is_upper_case = file_name[start..end].bytes().all(|byte| byte.is_ascii_uppercase());
        let word = if is_upper_case { word.to_ascii_uppercase() } else { word.to_owned() };
        format!("{}{word}{}", &file_name[..start], &file_name[end..])
    };
    let is_input_suffix = |rest: &str| {
        let is_numbered = |tag: &str| {
            tag.starts_with(|first: char| first.is_ascii_digit())
                && tag.chars().all(char::is_alphanumeric)
        };
        rest.is_empty() || rest == ".txt" || rest.strip_prefix('.').is_some_and(is_numbered)
    };
    if let Some(dot) =
        lower_case.rfind(".in").filter(|&dot| is_input_suffix(&lower_case[dot + 3..]))
    {
        return ANSWER_WORDS.map(|word| replacing(dot + 1, dot + 3, word)).into();
    }
    let label = lower_case.strip_prefix("input").and_then(|rest| rest.strip_suffix(".txt"));
    if label
        .is_some_and(|label| label.is_empty() || label.contains(|any: char| any.is_ascii_digit()))
    {
        return ["output", "Output", "answer"].map(|word| replacing(0, "input".len(), word)).into();
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_known_by_their_names() {
        for (input, answer) in [
            ("1.in", "1.ans"),
            ("A.IN", "A.OUT"),
            ("zmija.in.1a", "zmija.out.1a"),
            ("답.in.txt", "답.out.txt"),
            ("input_07.txt", "output_07.txt"),
        ] {
            assert!(answer_names(input).contains(&answer.to_owned()), "{input}");
        }
        for other in [
            "1.out",
            "1.in~",
            "1.in.bak",
            "a.in.1.bak",
            "main.ini",
            "input-format.txt",
            "output1.txt",
        ] {
            assert!(answer_names(other).is_empty(), "{other}");
        }
    }
}
