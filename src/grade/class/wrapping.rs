//! Finds a class that lies inside folders of its own.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::items::ClassItem;
use super::lms::Lms;
use crate::program::Project;

/// Gradescope puts this beside the submissions.
pub const METADATA: &[u8] = b"submission_metadata.yml";
const MAX_DEPTH: usize = 10;

/// The path to the class within `lone` and the class's items, unless `lone` is one submission.
pub fn class_in(
    lone: &ClassItem,
    results_folder: Option<&Path>,
) -> Option<(String, Vec<ClassItem>)> {
    search(lone, results_folder, MAX_DEPTH)
}

fn search(
    lone: &ClassItem,
    results_folder: Option<&Path>,
    depth: usize,
) -> Option<(String, Vec<ClassItem>)> {
    let name = lone.shown_name();
    if depth == 0 || Lms::Moodle.fits(&name) {
        return None;
    }
    // An item that can't be read gets a row that says why.
    let items = lone.children(results_folder).ok()?;
    if is_an_export(&items) || holds_several_programs(lone, &items) {
        return Some((name, items));
    }
    let [only] = &items[..] else { return None };
    let (path, items) = search(only, results_folder, depth - 1)?;
    Some((format!("{name}/{path}"), items))
}

fn is_an_export(items: &[ClassItem]) -> bool {
    let names: Vec<_> = items.iter().map(ClassItem::shown_name).collect();
    let is_all_from = |lms: Lms| names.iter().all(|name| lms.fits(name));
    items.iter().any(|item| item.name == METADATA)
        || Lms::likeliest(&names).is_some_and(is_all_from)
}

/// A folder is a class if two of its items hold a program that is no test, and that no other imports. A zip
/// also needs a zipped program inside it, since several sources in a zip are usually one student's.
fn holds_several_programs(lone: &ClassItem, items: &[ClassItem]) -> bool {
    let Ok(project) = Project::read(&lone.content) else {
        // A class can be past the limits of one submission.
        let mut with_source = items.iter().filter(|item| Project::read(&item.content).is_ok());
        return with_source.nth(1).is_some();
    };
    let sources = project.candidates.iter().map(|candidate| &candidate.source);
    let programs: Vec<_> =
        sources.filter(|source| source.has_main || source.language.is_script()).collect();
    let mut importers: HashMap<String, &str> = HashMap::new();
    for source in &programs {
        let text = String::from_utf8_lossy(&source.content().unwrap_or_default()).into_owned();
        importers.extend(imported_words(&text).map(|word| (word, &*source.path)));
    }
    let paths = || programs.iter().map(|source| source.path.as_str());
    let mut names: HashSet<_> = paths().filter_map(|path| path.split('/').next()).collect();
    names.retain(|name| {
        let importer = name.split('.').next().and_then(|stem| importers.get(stem));
        !name.to_lowercase().contains("test") && importer.is_none_or(|path| path.starts_with(name))
    });
    names.len() > 1 && (lone.is_folder || paths().any(|path| path.to_lowercase().contains(".zip/")))
}

fn imported_words(source: &str) -> impl Iterator<Item = String> {
    let lines = source.lines().filter(|line| line.contains("import ") || line.contains("require("));
    let words = lines.flat_map(|line| {
        line.split(|character: char| !character.is_alphanumeric() && character != '_')
    });
    // A number could be a student's id by chance, so only names count.
    words.filter(|word| word.starts_with(char::is_alphabetic)).map(str::to_owned)
}
