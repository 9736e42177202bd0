//! The reasons why a right program may not have been tried.

use std::collections::BTreeSet;

use super::MAX_CANDIDATES;
use super::file_kinds::{could_be_code, is_named_as_code, is_other_archive};
use super::files::{FileEntry, Kind};
use super::linker::MAX_HELPERS;
use crate::grader::fault::Fault;
use crate::grader::names;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Doubt {
    /// A program is in the file, or is built from it, but it is damaged or past a limit.
    #[error("{reason}")]
    Unusable { path: String, reason: String },
    #[error("`{path}` is a link, and links are not followed")]
    Link { path: String },
    #[error("`{path}` can't be opened, as it is no zip")]
    OtherArchive { path: String },
    #[error("`{path}` has sources in it, and a .jar is not unpacked")]
    SourcesInJar { path: String },
    #[error("`{path}` may be a program that does not end in .c, .cpp, .java, .py or .js")]
    OtherSource { path: String },
    #[error("its Python environment has too many sources to be searched")]
    LargeEnvironment,
    #[error("only {MAX_CANDIDATES} of its {count} programs were tried")]
    TooManyPrograms { count: usize },
    #[error("the linker got only {MAX_HELPERS} of its other sources")]
    TooManyHelpers,
    #[error("the linker had to choose among {}", names::list(helpers.clone()))]
    LinkerChoice { helpers: Vec<String> },
}

pub type Doubts = BTreeSet<Doubt>;

impl Doubt {
    /// The `reason` has to name the file.
    pub fn unusable(file: &FileEntry, reason: String) -> Self {
        Self::Unusable { path: file.shown_path(), reason }
    }

    pub fn about_unopened(archive: &FileEntry, fault: Fault) -> Result<Self, Fault> {
        let fault = fault.context(format!("cannot open `{}`", archive.shown_path()));
        Ok(Self::unusable(archive, fault.tolerate()?))
    }

    /// For a file that is no source in a language that is run here. It is a doubt if it could be code.
    pub fn about_other_file(file: &FileEntry) -> Option<Self> {
        let path = file.shown_path();
        could_be_code(file).then(|| match file.kind {
            Kind::Link => Self::Link { path },
            _ if is_other_archive(file) => Self::OtherArchive { path },
            _ => Self::OtherSource { path },
        })
    }

    /// A jar without sources is a library, or a compiler's output. `zip_bytes` counts the jars that are
    /// opened.
    pub fn about_jar(jar: &FileEntry, zip_bytes: &mut u64) -> Result<Option<Self>, Fault> {
        Ok(match jar.open_zip(None, zip_bytes) {
            Ok(entries) => entries
                .iter()
                .any(is_named_as_code)
                .then(|| Self::SourcesInJar { path: jar.shown_path() }),
            Err(fault) => Some(Self::about_unopened(jar, fault)?),
        })
    }

    /// The file that is left out, if the doubt is about one.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Unusable { path, .. }
            | Self::Link { path }
            | Self::OtherArchive { path }
            | Self::SourcesInJar { path }
            | Self::OtherSource { path } => Some(path),
            Self::LargeEnvironment
            | Self::TooManyPrograms { .. }
            | Self::TooManyHelpers
            | Self::LinkerChoice { .. } => None,
        }
    }
}
