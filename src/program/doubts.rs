//! The reasons why a right program may not have been tried.

use std::collections::BTreeMap;

use super::file_kinds::{could_be_code, is_other_archive};
use super::files::{FileEntry, Kind};

/// Each reason has the path of the file that it is about, if it is about one.
#[derive(Default)]
pub struct Doubts(BTreeMap<String, Option<String>>);

/// Why a file is left out.
pub enum Omission {
    /// It is no source in a language that is run here.
    NoSource,
    /// A program is in it, or is built from it, but it is damaged or past a limit. The error names it.
    Unusable(anyhow::Error),
}

impl Doubts {
    /// Every file of the student's that is not tried leaves through here. It is a doubt if it could be code.
    pub fn leave_out(&mut self, file: &FileEntry, omission: Omission) {
        let path = file.shown_path();
        let reason = match omission {
            Omission::Unusable(error) => format!("{error:#}"),
            Omission::NoSource if !could_be_code(file) => return,
            Omission::NoSource if file.kind == Kind::Link => {
                format!("`{path}` is a link, and links are not followed")
            }
            Omission::NoSource if is_other_archive(file) => {
                format!("`{path}` can't be opened, as it is no zip")
            }
            Omission::NoSource => {
                format!(
                    "`{path}` may be a program that does not end in .c, .cpp, .java, .py or .js"
                )
            }
        };
        self.0.insert(reason, Some(path));
    }

    /// Adds a doubt that is about no one file.
    pub fn add(&mut self, reason: String) {
        self.0.insert(reason, None);
    }

    pub fn extend(&mut self, others: &Self) {
        self.0.extend(others.0.clone());
    }

    pub fn reasons(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.values().flatten().map(String::as_str)
    }

    /// Keeps only the doubts about the files whose paths are wanted.
    pub fn keep_files(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.0.retain(|_, path| path.as_deref().is_some_and(&is_wanted));
    }
}
