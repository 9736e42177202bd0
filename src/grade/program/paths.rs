//! Paths within a submission, as text with `/` between the names.

use crate::grade::names::without_copy_number;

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

/// `None` if it leads out of the submission.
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

/// How many folders the two start with in common.
pub fn nearness(a: &str, b: &str) -> usize {
    let pairs = folder(a).split_terminator('/').zip(folder(b).split_terminator('/'));
    pairs.take_while(|(a, b)| a == b).count()
}

/// What a file's name has in common with the ways in which a source may spell it. Windows ignores
/// case and allows `\`, and Canvas renames a second `snake.h` to `snake-1.h`.
pub fn loose_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    without_copy_number(name).to_lowercase()
}
