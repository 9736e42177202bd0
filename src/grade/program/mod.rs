//! Finds the one source file of a submission. An error here is the reason why it is not graded.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::class::Content;
use super::files::{self, Entry, Kind};
use super::names::extension;
use super::toolchain::{LANGUAGES, Language};
use crate::input::{decode, without_ctrl_z};
use crate::quote::quote;

const MAX_ENTRIES: usize = 10_000;
const MAX_SOURCE_MIB: u64 = 1;
/// Of all of a submission's zips together.
const MAX_ZIP_MIB: u64 = 100;
const MAX_ZIP_DEPTH: usize = 3;
const MAX_LISTED_FILES: usize = 5;

/// Eclipse adds these to a project, and they hold no code.
const JAVA_DECLARATIONS: [&str; 2] = ["module-info.java", "package-info.java"];

pub struct Source {
    /// Its path within the submission.
    pub file: String,
    pub language: &'static Language,
    pub text: String,
}

pub fn find(content: Content) -> Result<Source> {
    let mut entries = match content {
        Content::Folder(folder) => files::in_folder(&folder, MAX_ENTRIES + 1)?,
        Content::Entries(entries) => entries,
    };
    let mut used = Used::default();
    used.add_entries(entries.len())?;

    // A zip beside a source is just another file.
    let mut depth = 0;
    while !entries.iter().any(|entry| language_of(entry).is_some()) && entries.iter().any(is_zip) {
        depth += 1;
        ensure!(depth <= MAX_ZIP_DEPTH, "its zips are nested more than {MAX_ZIP_DEPTH} deep");
        let zips: Vec<_> = entries.extract_if(.., |entry| is_zip(entry)).collect();
        for zip in zips {
            entries.append(&mut open_zip(&zip, &mut used)?);
        }
    }

    entries.sort_by(|a, b| a.path.cmp(&b.path));
    let sources: Vec<_> =
        entries.iter().filter_map(|entry| Some((entry, language_of(entry)?))).collect();
    match sources[..] {
        [(entry, language)] => read(entry, language),
        [] => Err(explain_no_source(&entries)),
        _ => {
            let files = list(sources.iter().map(|(entry, _)| *entry));
            bail!("it has {} source files, {files}; submit only one", sources.len())
        }
    }
}

/// How much of a submission's limits has been used.
#[derive(Default)]
struct Used {
    entries: usize,
    zip_bytes: u64,
}

impl Used {
    fn add_entries(&mut self, count: usize) -> Result<()> {
        self.entries = self.entries.saturating_add(count);
        ensure!(self.entries <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} files and folders");
        Ok(())
    }
}

fn language_of(entry: &Entry) -> Option<&'static Language> {
    let name = entry.name();
    let may_hold_code = entry.kind == Kind::File && !JAVA_DECLARATIONS.contains(&name.as_str());
    Language::of_file(&name).filter(|_| may_hold_code)
}

fn is_zip(entry: &Entry) -> bool {
    entry.kind == Kind::File && extension(&entry.name()) == "zip"
}

fn open_zip(zip: &Entry, used: &mut Used) -> Result<Vec<Entry>> {
    // A zip within a zip can't be searched where it is.
    let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
    let max_bytes = MAX_ZIP_MIB << 20;
    used.zip_bytes += zip.copy_start(max_bytes - used.zip_bytes + 1, &mut copy)?;
    ensure!(used.zip_bytes <= max_bytes, "its zips are larger than {MAX_ZIP_MIB} MiB");

    let cannot_open = || format!("cannot open `{}`", zip.shown_path());
    used.add_entries(files::count_in_zip(&copy).with_context(cannot_open)?)?;
    files::in_zip(copy).with_context(cannot_open)
}

fn read(entry: &Entry, language: &'static Language) -> Result<Source> {
    let (file, max_bytes, mut bytes) = (entry.shown_path(), MAX_SOURCE_MIB << 20, Vec::new());
    let length = entry.copy_start(max_bytes + 1, &mut bytes)?;
    ensure!(length <= max_bytes, "`{file}` is larger than {MAX_SOURCE_MIB} MiB");
    Ok(Source { file, language, text: decode(without_ctrl_z(&bytes)).into_owned() })
}

fn explain_no_source(entries: &[Entry]) -> anyhow::Error {
    let of_kind = |kind| entries.iter().filter(move |entry| entry.kind == kind);
    if let Some(link) = of_kind(Kind::Link).next() {
        return anyhow!(
            "it has no source file: `{}` is a link, and links are not followed",
            link.shown_path()
        );
    }
    let found = match of_kind(Kind::File).next() {
        Some(_) => format!(", only {}", list(of_kind(Kind::File))),
        None => String::new(),
    };
    let extensions: Vec<_> =
        LANGUAGES.iter().flat_map(|language| language.extensions).copied().collect();
    anyhow!("it has no source file{found}; submit one that ends in .{}", extensions.join(", ."))
}

fn list<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let mut paths: Vec<_> =
        entries.map(|entry| quote(&entry.shown_path())).take(MAX_LISTED_FILES + 1).collect();
    if paths.len() > MAX_LISTED_FILES {
        paths[MAX_LISTED_FILES] = "…".to_owned();
    }
    paths.join(", ")
}
