//! Paths within a submission, as text with `/` between the names.

use std::cmp::Reverse;

use crate::grader::names::{extension, without_copy_number};

const PUZZLE_WORDS: [&str; 3] = ["3190", "snake", "뱀"];

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Returns `None` if the path leads out of the submission.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// The folders that hold `path`, from the nearest to the submission itself.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""])
}

/// Sorts first the paths that start with more of `other`'s folders, and among those the less deep ones.
pub fn distance(path: &str, other: &str) -> impl Ord + use<> {
    let names = || folder(path).split_terminator('/');
    let shared =
        names().zip(folder(other).split_terminator('/')).take_while(|(a, b)| a == b).count();
    (Reverse(shared), names().count())
}

/// Where a path has a word for the puzzle. A later case is a stronger sign that the file is the program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PuzzleWord {
    Nowhere,
    InFolder,
    InName,
}

pub fn puzzle_word(path: &str) -> PuzzleWord {
    if has_puzzle_word(name(path)) {
        PuzzleWord::InName
    } else if has_puzzle_word(path) {
        PuzzleWord::InFolder
    } else {
        PuzzleWord::Nowhere
    }
}

pub fn has_puzzle_word(text: &str) -> bool {
    let text = text.to_lowercase();
    PUZZLE_WORDS.iter().any(|word| text.contains(word))
}

/// The path `wanted` itself, or else the paths that end in it. If there are none, its letter case, its
/// extension and Canvas's number may differ.
pub fn named<'a>(paths: &[&'a str], wanted: &str) -> Vec<&'a str> {
    let whole = wanted.trim_start_matches("./");
    let is_exact = |path: &str| path == whole;
    let is_its_end = |path: &str| path.ends_with(&format!("/{whole}"));
    let is_loose = |path: &str| {
        let loose = loose_name(path);
        [&loose, stem(&loose)].contains(&&*wanted.to_lowercase())
    };
    let rules: [&dyn Fn(&str) -> bool; 3] = [&is_exact, &is_its_end, &is_loose];
    let mut matches = rules
        .into_iter()
        .map(|fits| paths.iter().copied().filter(|path| fits(path)).collect::<Vec<_>>());
    matches.find(|paths| !paths.is_empty()).unwrap_or_default()
}

/// The path without Canvas's number, and with its extension in lower case.
pub fn as_first_named(path: &str) -> String {
    let path = without_copy_number(path);
    match path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')) {
        Some((start, _)) => format!("{start}.{}", extension(&path)),
        None => path,
    }
}

/// What all the ways to spell a file's name have in common. Windows also allows `\` in a path.
pub fn loose_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    without_copy_number(name).to_lowercase()
}
