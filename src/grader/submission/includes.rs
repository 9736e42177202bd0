//! Which files a submission's code includes.

use std::collections::HashMap;

use super::file_kinds::{is_built, language_of};
use super::files::{FileEntry, Kind};
use super::paths;
use super::source::Text;
use super::tokens::{import_lines, tokens};
use crate::grader::toolchain::Syntax;

/// The names are loose, since a file may be included under another spelling.
pub fn names_included_by(source: &str) -> impl Iterator<Item = String> {
    let written = import_lines(source).flat_map(|line| line.split(['"', '\'', '<', '>']));
    written.filter(|piece| piece.contains('.')).map(paths::loose_name)
}

/// The files among the `others` that the `code` includes, also through one another.
pub fn included_by<'a>(code: &[&'a FileEntry], others: Vec<&'a FileEntry>) -> Vec<&'a FileEntry> {
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for file in others {
        by_name.entry(paths::loose_name(&file.name())).or_default().push(file);
    }
    let mut unread: Vec<_> = code.iter().copied().filter(|file| is_built(file)).collect();
    let (mut included, mut read_bytes) = (Vec::new(), 0);
    while let Some(file) = unread.pop().filter(|_| !by_name.is_empty()) {
        for name in names_included_by(&text_of(file, &mut read_bytes)) {
            let mut found = by_name.remove(&name).unwrap_or_default();
            found.retain(|file| file.kind == Kind::File);
            unread.extend(&found);
            included.extend(found);
        }
    }
    included
}

/// A file that can't be read is reported by the build that needs it.
fn text_of(file: &FileEntry, read_bytes: &mut u64) -> String {
    let content = Text::read(file, Syntax::C, read_bytes).map(|text| text.content);
    String::from_utf8_lossy(&content.unwrap_or_default()).into_owned()
}

/// The headers that have a `main`, and that nothing includes. No build would try those programs.
pub fn stray_programs(files: &[FileEntry]) -> Vec<&FileEntry> {
    let mut read_bytes = 0;
    let mut text_of = |file| text_of(file, &mut read_bytes);
    let built = || files.iter().filter(|file| is_built(file));
    let mut strays: Vec<_> = built().filter(|file| language_of(file).is_none()).collect();
    strays.retain(|header| tokens(&text_of(header)).any(|token| token == "main"));
    for file in built() {
        if strays.is_empty() {
            break;
        }
        let included: Vec<_> = names_included_by(&text_of(file)).collect();
        strays.retain(|header| !included.contains(&paths::loose_name(&header.name())));
    }
    strays
}
