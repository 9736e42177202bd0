//! A program's files as the tool gets them.

use std::path::Path;
use std::{fs, io};

use crate::grade::names::extension;

/// The files of a program that has several lie below this, so no student's name for a file is
/// taken for an option, or for a module of the tool's own.
pub const SOURCE_FOLDER: &str = "src";

#[derive(Clone)]
pub struct Layout {
    pub files: Vec<PlacedFile>,
    /// The paths that the compiler is given, with the main file first.
    pub units: Vec<String>,
    /// The student's own paths for those.
    pub own_paths: Vec<String>,
    pub main_class: String,
    pub has_lost_characters: bool,
    /// Otherwise `g++` takes a `.c` file for C++.
    pub compiles_c_as_c: bool,
}

#[derive(Clone)]
pub struct PlacedFile {
    pub paths: Vec<String>,
    pub content: Vec<u8>,
}

impl Layout {
    /// A program that is the one file `Main.EXTENSION`.
    pub fn of_text(extension: &str, text: &str) -> Self {
        let paths = vec![format!("Main.{extension}")];
        Self {
            units: paths.clone(),
            own_paths: paths.clone(),
            files: vec![PlacedFile { paths, content: text.into() }],
            main_class: "Main".to_owned(),
            has_lost_characters: false,
            compiles_c_as_c: false,
        }
    }

    /// How the compiler is given the source at `path`.
    pub(super) fn arguments_for<'a>(&self, path: &'a str) -> Vec<&'a str> {
        if self.compiles_c_as_c && extension(path) == "c" {
            vec!["-x", "c", path, "-x", "none"]
        } else {
            vec![path]
        }
    }

    pub(super) fn write_into(&self, folder: &Path) -> io::Result<()> {
        for PlacedFile { paths, content } in &self.files {
            let first = folder.join(&paths[0]);
            for path in paths.iter().map(|path| folder.join(path)) {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                if path == first {
                    fs::write(&path, content)?;
                } else if !path.exists() {
                    // `#pragma once` has to see that it is the same file.
                    fs::hard_link(&first, &path)?;
                }
            }
        }
        Ok(())
    }
}
