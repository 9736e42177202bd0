//! Which files a submission's code includes.

use super::file_kinds::{is_built, language_of};
use super::files::FileEntry;
use super::paths;
use super::source::Text;
use super::tokens::{import_lines, tokens};
use crate::toolchain::Syntax;

/// The names are loose, since a file may be included under another spelling.
pub fn names_included_by(source: &str) -> impl Iterator<Item = String> {
    let written = import_lines(source).flat_map(|line| line.split(['"', '\'', '<', '>']));
    written.filter(|piece| piece.contains('.')).map(paths::loose_name)
}

/// The headers that have a `main`, and that nothing includes. No build would try those programs.
pub fn stray_programs(files: &[FileEntry]) -> Vec<&FileEntry> {
    let mut read_bytes = 0;
    // A file that can't be read is reported by the build that needs it.
    let mut text_of = |file| {
        let content = Text::read(file, Syntax::C, &mut read_bytes).map(|text| text.content);
        String::from_utf8_lossy(&content.unwrap_or_default()).into_owned()
    };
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
