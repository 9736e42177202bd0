//! Lists the files of a submission that may be its program.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::leftovers::{MARKS, Rank, Skip};
use super::list;
use crate::grade::files::{self, Content, Entry, Kind};
use crate::grade::names;
use crate::grade::toolchain::{LANGUAGES, Language};

const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 50;
const MAX_ZIP_DEPTH: usize = 3;

/// Eclipse adds these to a project, and they hold no code.
const JAVA_DECLARATIONS: [&str; 2] = ["module-info.java", "package-info.java"];

/// In order, with at least one source among them.
pub fn entries_of(content: &Content) -> Result<Vec<Entry>> {
    let mut listing = Listing::of(content, Skip::ToolFolders)?;
    if listing.has_skipped && !listing.has_likely_source() {
        let wider = Listing::of(content, Skip::InstalledFiles).ok();
        let wider = wider.filter(|wider| wider.sources().count() > listing.sources().count());
        // Among installed files, only a lone source can be the student's.
        let all =
            || Listing::of(content, Skip::Nothing).ok().filter(|all| all.sources().count() == 1);
        listing = wider.or_else(all).unwrap_or(listing);
    }
    ensure!(listing.sources().next().is_some(), explain_no_source(&listing.entries));
    listing.entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(listing.entries)
}

pub fn language_of(entry: &Entry) -> Option<&'static Language> {
    let name = entry.name();
    let may_hold_code = entry.kind == Kind::File && !JAVA_DECLARATIONS.contains(&name.as_str());
    Language::of_file(&name).filter(|_| may_hold_code)
}

/// The zips among its files, unopened.
pub fn zips_of(content: &Content) -> Vec<Entry> {
    let entries =
        Listing::with_closed_zips(content, Skip::ToolFolders).map(|listing| listing.entries);
    entries.unwrap_or_default().into_iter().filter(Entry::is_zip).collect()
}

struct Listing {
    skip: Skip,
    entries: Vec<Entry>,
    has_skipped: bool,
    /// With the entries of the zips that have been opened.
    count: usize,
}

impl Listing {
    fn with_closed_zips(content: &Content, skip: Skip) -> Result<Self> {
        let mut listing = Self { skip, entries: Vec::new(), has_skipped: false, count: 0 };
        listing.add_unless_skipped(content.entries.clone())?;
        for folder in &content.folders {
            listing.add_folder(folder)?;
        }
        Ok(listing)
    }

    fn of(content: &Content, skip: Skip) -> Result<Self> {
        let mut listing = Self::with_closed_zips(content, skip)?;
        // A zip beside a source is just another file.
        let (mut depth, mut zip_bytes) = (0, 0);
        while listing.sources().next().is_none() && listing.entries.iter().any(Entry::is_zip) {
            depth += 1;
            ensure!(depth <= MAX_ZIP_DEPTH, "its zips are nested more than {MAX_ZIP_DEPTH} deep");
            let zips: Vec<_> = listing.entries.extract_if(.., |entry| entry.is_zip()).collect();
            for zip in zips {
                listing.add_unless_skipped(zip.open_zip(content.zip_encoding, &mut zip_bytes)?)?;
            }
        }
        Ok(listing)
    }

    fn add_folder(&mut self, top: &Path) -> Result<()> {
        let is_marked = |folder: &Path| MARKS.iter().any(|mark| folder.join(mark).exists());
        let entries = files::in_folder(top, MAX_ENTRIES + 1, |folder| {
            let name = names::readable(folder.file_name().unwrap_or_default().as_bytes());
            let is_skipped =
                self.skip.covers(&name, is_marked(folder), folder.parent().is_some_and(is_marked));
            self.has_skipped |= is_skipped;
            is_skipped
        })?;
        self.add(entries)
    }

    fn add_unless_skipped(&mut self, mut entries: Vec<Entry>) -> Result<()> {
        let is_too_deep = entries.iter().any(|entry| entry.folders().len() > MAX_FOLDER_DEPTH);
        ensure!(!is_too_deep, "its folders are nested more than {MAX_FOLDER_DEPTH} deep");
        let marked: HashSet<_> = entries.iter().filter_map(marked_folder).collect();
        let count = entries.len();
        entries.retain(|entry| {
            let folders = entry.folders();
            !(0..folders.len()).any(|depth| {
                let is_marked = |end: usize| marked.contains(&folders[..end]);
                let name = String::from_utf8_lossy(&folders[depth]);
                self.skip.covers(&name, is_marked(depth + 1), is_marked(depth))
            })
        });
        self.has_skipped |= entries.len() < count;
        self.add(entries)
    }

    fn add(&mut self, mut entries: Vec<Entry>) -> Result<()> {
        self.count += entries.len();
        ensure!(self.count <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} files and folders");
        self.entries.append(&mut entries);
        Ok(())
    }

    fn sources(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| language_of(entry).is_some())
    }

    fn has_likely_source(&self) -> bool {
        self.sources().any(|source| !Rank::of(&source.shown_path(), false).has_side_name)
    }
}

/// The folder that holds a mark, if `entry` is one or lies in one.
fn marked_folder(entry: &Entry) -> Option<Vec<Vec<u8>>> {
    let is_mark = |name: &Vec<u8>| MARKS.iter().any(|mark| mark.as_bytes() == name);
    let depth = entry.path.iter().rposition(is_mark)?;
    Some(entry.path[..depth].to_vec())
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
        Some(_) => format!(", only {}", list(of_kind(Kind::File).map(Entry::shown_path))),
        None => String::new(),
    };
    let extensions: Vec<_> =
        LANGUAGES.iter().flat_map(|language| language.extensions).copied().collect();
    anyhow!("it has no source file{found}; submit one that ends in .{}", extensions.join(", ."))
}
