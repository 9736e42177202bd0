//! Finds a class that lies inside folders of its own.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::items::ClassItem;
use super::lms::Lms;
use crate::grader::names;
use crate::grader::submission::{Project, import_lines};

/// Gradescope puts this file beside the submissions.
pub const METADATA: &[u8] = b"submission_metadata.yml";
const MAX_DEPTH: usize = 10;
/// Each of these names is that of a project's part, and not of a student.
const PART_NAMES: [&str; 11] =
    ["3190", "app", "index", "lib", "main", "snake", "solution", "src", "test", "tests", "뱀"];

/// A folder or zip with several programs.
pub struct Wrapped {
    /// The names that lead to it, each with whether it is a zip.
    steps: Vec<(Vec<u8>, bool)>,
    pub items: Vec<ClassItem>,
    /// The folder or zip could also be one student's project.
    pub is_unclear: bool,
}

/// A `place` that could be a class or one submission.
#[derive(Debug, thiserror::Error)]
#[error("`{place}` has several programs, and may be a class or one student's project")]
pub struct UnclearFolder {
    place: String,
    /// Each zip has to be unpacked into its folder before `path` exists.
    pub zips: Vec<(PathBuf, PathBuf)>,
    pub path: PathBuf,
}

impl Wrapped {
    pub fn place(&self) -> String {
        self.steps.iter().map(|(name, _)| names::readable(name)).collect::<Vec<_>>().join("/")
    }

    /// `download` is the folder or zip in which it was found.
    pub fn as_unclear(&self, download: &Path) -> UnclearFolder {
        let (mut path, mut is_in_zip, mut zips) =
            (download.to_owned(), download.is_file(), Vec::new());
        for (name, is_zip) in &self.steps {
            if is_in_zip {
                let folder = Path::new(path.file_stem().unwrap_or_default())
                    .with_added_extension("unzipped");
                zips.push((std::mem::replace(&mut path, folder.clone()), folder));
            }
            path.push(OsStr::from_bytes(name));
            is_in_zip = *is_zip;
        }
        UnclearFolder { place: self.place(), zips, path }
    }
}

/// Returns `None` if `lone` is one submission.
pub fn class_in(lone: &ClassItem, results_folder: Option<&Path>) -> Option<Wrapped> {
    search(lone, results_folder, MAX_DEPTH)
}

fn search(lone: &ClassItem, results_folder: Option<&Path>, depth: usize) -> Option<Wrapped> {
    if depth == 0 || Lms::Moodle.fits(&lone.shown_name()) {
        return None;
    }
    // An item that can't be read gets a row that says why.
    let items = lone.children(results_folder).ok()?;
    let mut wrapped = match &items[..] {
        _ if is_an_export(&items) => Wrapped { steps: Vec::new(), items, is_unclear: false },
        [only] => search(only, results_folder, depth - 1)?,
        _ => with_several_programs(lone, items)?,
    };
    wrapped.steps.insert(0, (lone.name.clone(), !lone.is_folder));
    Some(wrapped)
}

fn is_an_export(items: &[ClassItem]) -> bool {
    let names: Vec<_> = items.iter().map(ClassItem::shown_name).collect();
    let is_all_from = |lms: Lms| names.iter().all(|name| lms.fits(name));
    items.iter().any(|item| item.name == METADATA)
        || Lms::likeliest(&names).is_some_and(is_all_from)
}

/// A program and the modules that it imports count as one.
fn with_several_programs(lone: &ClassItem, items: Vec<ClassItem>) -> Option<Wrapped> {
    let programs: Vec<_> = items.iter().filter_map(ItemWithProgram::of).collect();
    let is_imported = |module: &&ItemWithProgram| {
        programs
            .iter()
            .any(|other| other.stem != module.stem && other.imports.contains(&module.stem))
    };
    let imported = programs.iter().filter(is_imported).count();
    if programs.len() - imported < 2 {
        return None;
    }

    let is_a_part = |ItemWithProgram { stem, .. }: &ItemWithProgram| {
        let tested = stem.replace("test", "");
        let is_its_subject =
            |other: &ItemWithProgram| other.stem == tested.trim_matches(['_', '-']);
        PART_NAMES.contains(&stem.as_str())
            || tested != *stem && programs.iter().any(is_its_subject)
    };
    // A student's own zip often has several sources, but seldom a zipped program.
    let may_be_an_upload = !lone.is_folder && !programs.iter().any(|program| program.is_zip);
    let is_unclear = imported > 0 || may_be_an_upload || programs.iter().any(is_a_part);
    Some(Wrapped { steps: Vec::new(), items, is_unclear })
}

/// A file, folder or zip that holds a program. The names here are in lower case.
struct ItemWithProgram {
    stem: String,
    is_zip: bool,
    /// The words with which its programs import other files.
    imports: HashSet<String>,
}

impl ItemWithProgram {
    fn of(item: &ClassItem) -> Option<Self> {
        let project = Project::read(&item.content).ok()?;
        let sources = project.candidates.iter().map(|candidate| &candidate.source);
        let programs: Vec<_> =
            sources.filter(|source| source.has_main || source.language.is_script()).collect();
        let mut imports = HashSet::new();
        for source in &programs {
            let text =
                String::from_utf8_lossy(&source.content().unwrap_or_default()).to_lowercase();
            imports.extend(import_lines(&text).flat_map(words).map(str::to_owned));
        }
        let name = item.shown_name().to_lowercase();
        let stem = name.split('.').next().unwrap_or_default().to_owned();
        let is_zip = names::extension(&name) == "zip";
        (!programs.is_empty()).then_some(Self { stem, is_zip, imports })
    }
}

/// A number could be a student's id by chance, so only names count.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| word.starts_with(char::is_alphabetic))
}
