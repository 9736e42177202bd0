//! What a file of a submission is, by its name or else by its text.

use super::files::{FileEntry, Kind};
use crate::grader::names::extension;
use crate::grader::toolchain::Language;
use crate::input::decode;

const HEADERS: [&str; 4] = ["h", "hh", "hpp", "hxx"];
/// C and C++ include files with these extensions as they do headers.
const FRAGMENTS: [&str; 5] = ["def", "inc", "inl", "ipp", "tpp"];
/// Eclipse adds these files to a project, and they hold no code.
const JAVA_DECLARATIONS: [&str; 2] = ["module-info.java", "package-info.java"];
const OTHER_ARCHIVES: [&str; 10] =
    ["7z", "alz", "bz2", "egg", "gz", "rar", "tar", "tgz", "xz", "zst"];
const OTHER_LANGUAGES: &[&str] = &[
    "clj", "cs", "dart", "ex", "exs", "f90", "fs", "go", "groovy", "hs", "ipynb", "jl", "jsx",
    "kt", "lua", "m", "ml", "nim", "pas", "php", "pl", "pyw", "r", "rb", "rs", "scala", "swift",
    "ts", "tsx", "vb", "zig",
];
/// Reports, pictures, settings and build scripts. They may quote code, but are not the program.
const DOCUMENTS: &[&str] = &[
    "bat", "bmp", "cfg", "cmake", "cmd", "doc", "docx", "gif", "gradle", "htm", "html", "hwp",
    "iml", "ini", "jpeg", "jpg", "json", "kts", "log", "md", "mk", "mov", "mp4", "pdf", "png",
    "ps1", "rst", "rtf", "sh", "svg", "tex", "toml", "xml", "yaml", "yml",
];
const DOCUMENT_NAMES: [&str; 5] = ["cmakelists", "dockerfile", "makefile", "readme", "report"];
/// Every solution prints its answer. These are compared in lower case, and without white space.
const PRINT_STATEMENTS: [&str; 9] = [
    "print(",
    "printf(",
    "println",
    "puts(",
    "cout<<",
    "console.log",
    ".write(",
    "writeln(",
    "writeline(",
];
const MAX_SEARCHED_BYTES: u64 = 64 << 10;

/// The language of a source that the judge can build.
pub fn language_of(file: &FileEntry) -> Option<&'static Language> {
    language_by_name(file).filter(|_| file.kind == Kind::File)
}

fn language_by_name(file: &FileEntry) -> Option<&'static Language> {
    let name = file.name();
    Language::of_file(&name).filter(|_| !JAVA_DECLARATIONS.contains(&name.as_str()))
}

/// Whether it is a source or a header.
pub fn is_code(file: &FileEntry) -> bool {
    language_of(file).is_some() || ends_in(file, &HEADERS)
}

/// Whether a build can use it.
pub fn is_built(file: &FileEntry) -> bool {
    file.kind == Kind::File && (is_code(file) || ends_in(file, &FRAGMENTS))
}

pub fn is_other_archive(file: &FileEntry) -> bool {
    file.kind == Kind::File && ends_in(file, &OTHER_ARCHIVES)
}

pub fn is_jar(file: &FileEntry) -> bool {
    file.kind == Kind::File && ends_in(file, &["jar"])
}

pub fn is_document(file: &FileEntry) -> bool {
    let name = file.name().to_lowercase();
    ends_in(file, DOCUMENTS) || DOCUMENT_NAMES.contains(&name.trim_end_matches(".txt"))
}

/// Whether its name is that of code in any language, or of an archive.
pub fn is_named_as_code(file: &FileEntry) -> bool {
    let is_source = language_by_name(file).is_some();
    let other_kinds = [&HEADERS[..], &FRAGMENTS, OTHER_LANGUAGES, &OTHER_ARCHIVES, &["zip"]];
    is_source || other_kinds.iter().any(|extensions| ends_in(file, extensions))
}

pub fn could_be_code(file: &FileEntry) -> bool {
    let has_the_name = is_named_as_code(file) || is_source_saved_as_text(file);
    file.kind != Kind::Other && has_the_name || reads_like_a_program(file)
}

/// Notepad saves `game.py` as `game.py.txt`.
fn is_source_saved_as_text(file: &FileEntry) -> bool {
    file.name().to_lowercase().strip_suffix(".txt").and_then(Language::of_file).is_some()
}

/// Whether it is text that prints something. A file that can't be read may be.
pub fn reads_like_a_program(file: &FileEntry) -> bool {
    if file.kind != Kind::File || is_document(file) {
        return false;
    }
    let mut start = Vec::new();
    if file.copy_start(MAX_SEARCHED_BYTES, &mut start).is_err() {
        return true;
    }
    let text: String = decode(&start).to_lowercase().split_whitespace().collect();
    !text.contains('\0') && PRINT_STATEMENTS.iter().any(|statement| text.contains(statement))
}

fn ends_in(file: &FileEntry, extensions: &[&str]) -> bool {
    extensions.contains(&extension(&file.name()).as_str())
}
