//! A program's files as the tool gets them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use tempfile::TempDir;

use crate::grader::fault::Fault;
use crate::grader::runner::OwnNames;
use crate::grader::sandbox::Sandboxes;

#[derive(Clone, Default)]
pub struct Layout {
    /// The name and the content of a file that is written into the compiler's folder.
    pub copy: Option<(String, Vec<u8>)>,
    /// The tool and the program can read this folder.
    pub folder: Option<Arc<SourceFolder>>,
    /// The tool gets these arguments, and a script's path is the first. No argument starts with a student's name for
    /// a file, so no such name is taken for an option.
    pub arguments: Vec<OsString>,
    /// The compiler gets these flags too, and the student is shown them.
    pub flags: &'static str,
    /// The student's own paths of the sources, with the main file first.
    pub own_paths: Vec<String>,
    pub main_class: String,
}

impl Layout {
    pub fn of_one_file(name: String, content: Vec<u8>) -> Self {
        Self {
            arguments: vec![name.clone().into()],
            own_paths: vec![name.clone()],
            copy: Some((name, content)),
            folder: None,
            flags: "",
            main_class: "Main".to_owned(),
        }
    }

    /// `compiled` is the compiler's folder.
    pub(super) fn own_names(&self, compiled: &Path) -> OwnNames {
        let mut folders = Vec::new();
        if let Some(folder) = &self.folder {
            folders.extend([folder.path_of(""), folder.top().join("")]);
        }
        folders.push(compiled.join(""));
        OwnNames {
            folders: folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect(),
            copy: self.copy.as_ref().map(|(name, _)| (name.clone(), self.own_paths[0].clone())),
        }
    }
}

/// A scratch folder with a student's files, which no tool can change.
pub struct SourceFolder(TempDir);

impl SourceFolder {
    pub fn new(sandboxes: &Sandboxes) -> Result<Self, Fault> {
        let folder = sandboxes.new_folder().context("cannot make a scratch folder");
        let folder = Self(folder.map_err(Fault::Machine)?);
        fs::create_dir(folder.path_of("")).map_err(Fault::machine)?;
        fs::write(folder.top().join("sitecustomize.py"), include_str!("sitecustomize.py"))
            .map_err(Fault::machine)?;
        Ok(folder)
    }

    /// The judge's own files lie at the top, and the student's files in a folder below it.
    pub fn top(&self) -> &Path {
        self.0.path()
    }

    pub fn path_of(&self, own_path: &str) -> PathBuf {
        self.top().join("submission").join(own_path)
    }
}
