//! Finds the program among a submission's files. An error here is the reason why it is not graded.

mod choice;
mod file;
mod java;
mod layouts;
mod leftovers;
mod links;
mod listing;
mod paths;
mod references;
mod tokens;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::files::{Content, Entry, Kind};
use super::toolchain::{Language, Layout, Syntax};
use crate::quote::quote;
use file::SourceFile;
use links::Links;
use references::Reference;

pub use listing::{entries_of, zips_of};

/// Of a program's files together.
const MAX_SOURCE_MIB: u64 = 1;
/// Of all the files that are read to find the program.
const MAX_READ_MIB: u64 = 8;
const MAX_READ_FILES: usize = 200;
const MAX_LISTED_FILES: usize = 5;

pub struct FoundProgram {
    /// The path of its main file within the submission.
    pub file: String,
    pub language: &'static Language,
    /// The first that compiles is run.
    pub layouts: Vec<Layout>,
    /// Why it is not graded if it fails: the student may start it in another way.
    pub doubt: Option<String>,
}

/// `main_name` is the teacher's `--main`.
pub fn find(content: &Content, main_name: Option<&str>) -> Result<FoundProgram> {
    let files = read(&entries_of(content)?)?;
    let links = Links::new(&files);
    let choice = choice::choose(&files, &links, main_name)?;
    let main = &files[choice.main];

    let starts = [&[choice.main], &choice.rivals[..]].concat();
    let mut doubt = (starts.len() > 1).then(|| choice::several(&files, &starts));
    if main.syntax == Syntax::Python && links.has_relative_reference(choice.main) {
        let path = quote(&main.path);
        doubt = Some(format!("{path} has a relative import, so it can't be run as a script"));
    }
    let mut main_class = String::new();
    if main.syntax == Syntax::Java {
        let names: Vec<_> = main_name.into_iter().chain([paths::name(&main.path)]).collect();
        let is_sure;
        (main_class, is_sure) = main.java.main_class(&names);
        if !is_sure {
            let classes = list(main.java.classes_with_main.iter().cloned());
            doubt = Some(format!(
                "it has a `main` in each of {classes}; --main can name the one to grade"
            ));
        }
    }
    Ok(FoundProgram {
        file: main.path.clone(),
        language: main.language.context("it has no source file")?,
        layouts: layouts::of(&files, &links, &choice, &main_class)?,
        doubt,
    })
}

/// The sources, and the other files whose names they mention.
fn read(entries: &[Entry]) -> Result<Vec<SourceFile>> {
    let mut pending = Vec::new();
    let mut unread: HashMap<String, Vec<&Entry>> = HashMap::new();
    for entry in entries.iter().filter(|entry| entry.kind == Kind::File) {
        match listing::language_of(entry) {
            Some(language) => pending.push((entry, language.syntax)),
            None => unread.entry(paths::loose_name(&entry.name())).or_default().push(entry),
        }
    }

    let (mut files, mut total_bytes) = (Vec::new(), 0);
    while let Some(&(entry, syntax)) = pending.get(files.len()) {
        ensure!(pending.len() <= MAX_READ_FILES, "it has more than {MAX_READ_FILES} source files");
        // Two bytes more, since a Ctrl-Z at the end does not count.
        let mut bytes = Vec::new();
        total_bytes += entry.copy_start((MAX_SOURCE_MIB << 20) + 2, &mut bytes)?;
        ensure!(
            total_bytes <= MAX_READ_MIB << 20,
            "its sources are larger than {MAX_READ_MIB} MiB"
        );
        let file = SourceFile::new(entry.shown_path(), &bytes, syntax);
        for reference in &file.references {
            if let Reference::Path(_, path) = reference {
                let mentioned = unread.remove(&paths::loose_name(path)).unwrap_or_default();
                pending.extend(mentioned.into_iter().map(|entry| (entry, syntax)));
            }
        }
        files.push(file);
    }
    Ok(files)
}

fn list(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.map(|name| quote(&name)).take(MAX_LISTED_FILES + 1).collect();
    if names.len() > MAX_LISTED_FILES {
        names[MAX_LISTED_FILES] = "…".to_owned();
    }
    names.join(", ")
}
