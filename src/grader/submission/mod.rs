//! Finds and builds the program of a submission.

mod builder;
mod dialects;
mod doubts;
pub mod file_kinds;
pub mod files;
mod given_path;
mod includes;
mod installed;
mod java;
mod java_layouts;
mod linker;
mod listing;
mod paths;
mod search;
mod second_names;
mod source;
mod tokens;
mod tree;
mod tried;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use crate::grader::fault::{Fault, require};
use crate::grader::names;
use crate::grader::toolchain::{LANGUAGES, Language, Syntax};
use files::{FileEntry, FileSet, Kind};

use builder::CandidateBuilder;
use doubts::{Doubt, Doubts};
use file_kinds::{is_built, is_jar, language_of};
pub use given_path::SubmissionPath;
pub use listing::Listing;
use paths::distance;
pub use search::{Choice, Search};
pub use source::{MAX_READ_BYTES, SourceFile};
pub use tokens::import_lines;
use tree::Tree;
pub use tried::Tried;

const MAX_CANDIDATES: usize = 50;

pub struct Project {
    pub files: Vec<FileEntry>,
    pub sources: Vec<Arc<SourceFile>>,
    /// The candidates are in the order in which they are tried.
    pub candidates: Vec<Candidate>,
    doubts: Doubts,
    /// With `--main`, these are about the other files. The named program may still need those as helpers.
    doubts_about_helpers: Doubts,
}

/// One way in which the program may start.
pub struct Candidate {
    pub source: Arc<SourceFile>,
    pub language: &'static Language,
    /// In Java, the class to run.
    pub class: String,
    /// Whether `--main` names it.
    pub is_named: bool,
}

impl Project {
    pub fn read(content: &FileSet) -> Result<Self, Fault> {
        Self::of(Listing::of(content)?, None)
    }

    /// Fails, with the reason, if the submission has nothing to try.
    pub fn of(listing: Listing, main_name: Option<&str>) -> Result<Self, Fault> {
        let Listing { mut files, mut doubts, .. } = listing;
        files.sort_by_cached_key(|file| Reverse(paths::puzzle_word(&file.shown_path())));
        let (mut sources, mut read_bytes) = (Vec::new(), 0);
        for file in &files {
            match language_of(file) {
                Some(language) => match SourceFile::read(file, language, &mut read_bytes) {
                    Ok(source) => sources.push(Arc::new(source)),
                    Err(fault) => doubts.extend([Doubt::unusable(file, fault.tolerate()?)]),
                },
                // The tree accounts for the headers, and the listing has done so for the zips and jars.
                None if is_built(file) || file.is_zip() || is_jar(file) => {}
                None => doubts.extend(Doubt::about_other_file(file)),
            }
        }
        doubts.extend(
            includes::stray_programs(&files).into_iter().filter_map(Doubt::about_other_file),
        );
        require(!sources.is_empty(), || explain_no_source(&files, &doubts))?;

        let all_paths: Vec<_> = sources
            .iter()
            .map(|source| &*source.path)
            .chain(doubts.iter().filter_map(Doubt::path))
            .collect();
        let named = main_name.map(|name| paths::named(&all_paths, name)).unwrap_or_default();
        let named: HashSet<_> = named.into_iter().map(str::to_owned).collect();

        // If no source mentions `main`, all are tried, since it may be in a header.
        let has_no_start = !sources.iter().any(|source| source.can_start);
        let mut candidates = Vec::new();
        for source in &sources {
            let is_file_named = named.contains(&source.path);
            if source.can_start || has_no_start || is_file_named {
                candidates.extend(candidates_in(source, is_file_named, main_name));
            }
        }
        let has_named_candidate = candidates.iter().any(|candidate| candidate.is_named);
        let mut doubts_about_helpers = Doubts::new();
        if has_named_candidate || !named.is_empty() {
            let is_about_named =
                |doubt: &Doubt| doubt.path().is_some_and(|path| named.contains(path));
            (doubts, doubts_about_helpers) = doubts.into_iter().partition(is_about_named);
            require(has_named_candidate, || explain_no_source(&files, &doubts))?;
        }
        candidates.sort_by_cached_key(|Candidate { source, is_named, .. }| {
            let is_main = source.has_main || paths::name(&source.path).contains("main");
            Reverse((*is_named, source.puzzle_word(), is_main, source.bytes))
        });
        Ok(Self { files, sources, candidates, doubts, doubts_about_helpers })
    }

    /// Whether `--main` names one of the candidates.
    pub fn has_named_program(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.is_named)
    }
}

fn candidates_in(
    source: &Arc<SourceFile>,
    is_file_named: bool,
    main_name: Option<&str>,
) -> Vec<Candidate> {
    let candidate = |language, class: String| Candidate {
        is_named: is_file_named
            || main_name.is_some_and(|name| class.rsplit('.').next() == Some(name)),
        source: Arc::clone(source),
        language,
        class,
    };
    match source.language.syntax {
        Syntax::Java => source
            .java
            .main_classes()
            .into_iter()
            .map(|class| candidate(source.language, class))
            .collect(),
        // gcc takes this extension for C++, and Windows for C.
        _ if source.path.ends_with(".C") => [Language::cpp(), source.language]
            .map(|language| candidate(language, String::new()))
            .into(),
        _ => vec![candidate(source.language, String::new())],
    }
}

fn explain_no_source(files: &[FileEntry], doubts: &Doubts) -> String {
    if let Some(doubt) = doubts.first() {
        return doubt.to_string();
    }
    if let Some(link) = files.iter().find(|file| file.kind == Kind::Link) {
        let link = link.shown_path();
        return format!("it has no source file: `{link}` is a link, and links are not followed");
    }
    let found = match files {
        [] => String::new(),
        _ => format!(", only {}", names::list(files.iter().map(FileEntry::shown_path))),
    };
    let extensions: Vec<_> =
        LANGUAGES.iter().flat_map(|language| language.extensions).copied().collect();
    format!("it has no source file{found}; submit one that ends in .{}", extensions.join(", ."))
}
