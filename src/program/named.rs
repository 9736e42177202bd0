//! A program that the user has named, so that nothing has to be searched for.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::files::{FileEntry, FileSet};
use super::{CandidateBuilder, Listing, Project};
use crate::names;
use crate::quote::quote;
use crate::toolchain::{Build, Toolchains};

/// Its candidates are one program. They differ only in their language, as for a `.C` file.
pub struct NamedProgram(Project);

impl NamedProgram {
    /// `path` is one source, or a folder or zip in which `main_name` names one.
    pub fn at(path: &Path, main_name: Option<&str>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().as_bytes();
        let file_type = path.metadata()?.file_type();
        let content = FileSet::on_disk(name, path.to_owned(), file_type, None);
        let has_many_files = file_type.is_dir() || content.entries.iter().any(FileEntry::is_zip);
        ensure!(main_name.is_some() || !has_many_files, "name the program in it with --main NAME");

        let mut project = Project::of(Listing::of(&content)?, main_name)?;
        let candidates = &mut project.candidates;
        if let Some(name) = main_name {
            candidates.retain(|candidate| candidate.is_named);
            ensure!(!candidates.is_empty(), "--main {} names no program in it", quote(name));
        }
        let paths: BTreeSet<_> = candidates.iter().map(|one| one.source.path.clone()).collect();
        ensure!(paths.len() == 1, "--main fits {}; give one of those paths", names::list(paths));

        if candidates.iter().any(|candidate| candidate.is_the_files_own_class()) {
            candidates.retain(|candidate| candidate.is_the_files_own_class());
        }
        let classes: BTreeSet<_> = candidates.iter().map(|one| one.class.clone()).collect();
        ensure!(
            classes.len() == 1,
            "{} each have a `main`; name one with --main",
            names::list(classes)
        );
        Ok(Self(project))
    }

    /// A source that does not compile is a result. It fails if the program can't be built without a guess.
    pub async fn build(&self, toolchains: &Toolchains) -> Result<Build> {
        let mut builder = CandidateBuilder::new(&self.0, toolchains);
        let mut failure = None;
        for candidate in &self.0.candidates {
            let builds = match self.0.files.len() {
                1 => vec![builder.alone(candidate).await?],
                _ => builder.among_files(candidate).await?,
            };
            if let Some(doubt) = builder.doubts.reasons().next() {
                bail!("{doubt}");
            }
            for build in builds {
                if build.has_compiled() {
                    return Ok(build);
                }
                failure.get_or_insert(build);
            }
        }
        failure.context("there is nothing to build")
    }
}
