//! Reads a source, and gives it the form that its tool needs.

use super::files::FileEntry;
use super::java::Declarations;
use super::paths::{self, PuzzleWord};
use super::tokens::{import_lines, tokens};
use crate::grader::fault::{Fault, require};
use crate::grader::names::extension;
use crate::grader::toolchain::{Language, Layout, Syntax};
use crate::input::without_ctrl_z;

const MAX_FILE_MIB: u64 = 1;
const MAX_TOTAL_MIB: u64 = 64;
/// A build depends on no more of a file than this. A Ctrl-Z at its end, of up to two bytes, is within the limit.
pub const MAX_READ_BYTES: u64 = (MAX_FILE_MIB << 20) + 2;

/// What is known of a source. Its text is not kept, since a submission may have thousands.
pub struct SourceFile {
    pub path: String,
    pub language: &'static Language,
    pub bytes: usize,
    /// Whether `main` is a word of its code, and not only of a comment.
    pub has_main: bool,
    pub can_start: bool,
    /// Whether it imports a file that is named for the puzzle.
    pub imports_the_puzzle: bool,
    pub has_lost_characters: bool,
    /// The declarations are empty unless the source is in Java.
    pub(super) java: Declarations,
    pub(super) entry: FileEntry,
}

/// A file as a tool gets it.
pub struct Text {
    pub content: Vec<u8>,
    /// Some bytes were not text in UTF-8 or UTF-16, and were replaced.
    has_lost_characters: bool,
}

impl SourceFile {
    pub(super) fn read(
        entry: &FileEntry,
        language: &'static Language,
        read_bytes: &mut u64,
    ) -> Result<Self, Fault> {
        let Text { content, has_lost_characters } = Text::read(entry, language.syntax, read_bytes)?;
        let (path, text) = (entry.shown_path(), String::from_utf8_lossy(&content));
        let has_main = tokens(&text).any(|token| token == "main");
        let can_start = if language.is_script() {
            !text.trim().is_empty()
        } else {
            text.contains("main") || paths::name(&path).to_lowercase().contains("main")
        };
        let imports_the_puzzle = import_lines(&text).any(paths::has_puzzle_word);
        let is_java = language.syntax == Syntax::Java;
        let java = if is_java { Declarations::in_source(&text) } else { Declarations::default() };
        let (bytes, entry) = (content.len(), entry.clone());
        Ok(Self {
            path,
            language,
            bytes,
            has_main,
            can_start,
            imports_the_puzzle,
            has_lost_characters,
            java,
            entry,
        })
    }

    pub(super) fn puzzle_word(&self) -> PuzzleWord {
        paths::puzzle_word(&self.path)
    }

    /// Whether one of its imports has the other file's name.
    pub fn imports(&self, other: &Self) -> bool {
        let name = paths::loose_name(&other.path);
        let text = String::from_utf8_lossy(&self.content().unwrap_or_default()).to_lowercase();
        let is_in_a_name =
            |character: char| character.is_alphanumeric() || "_-".contains(character);
        let mut words =
            import_lines(&text).flat_map(|line| line.split(|character| !is_in_a_name(character)));
        words.any(|word| word == paths::stem(&name))
    }

    pub fn content(&self) -> Result<Vec<u8>, Fault> {
        Ok(Text::read(&self.entry, self.language.syntax, &mut 0)?.content)
    }

    /// Copies the source as `Main`, unless Java needs another name. Otherwise `random.py` would import itself.
    pub fn alone(&self, main_class: &str) -> Result<Layout, Fault> {
        let name = format!("{}.{}", self.java.file_stem(), extension(&self.path));
        let layout = Layout::of_one_file(name, self.content()?);
        Ok(Layout {
            own_paths: vec![self.path.clone()],
            main_class: main_class.to_owned(),
            ..layout
        })
    }
}

impl Text {
    /// Adds the file's size to `read_bytes`, which counts all of a submission's files.
    pub fn read(entry: &FileEntry, syntax: Syntax, read_bytes: &mut u64) -> Result<Self, Fault> {
        let path = entry.shown_path();
        require(*read_bytes < MAX_TOTAL_MIB << 20, || {
            format!(
                "`{path}` is left out, as its files together are larger than {MAX_TOTAL_MIB} MiB"
            )
        })?;
        let mut bytes = Vec::new();
        *read_bytes += entry.copy_start(MAX_READ_BYTES, &mut bytes)?;
        let bytes = without_ctrl_z(&bytes);
        require(bytes.len() as u64 <= MAX_FILE_MIB << 20, || {
            format!("`{path}` is larger than {MAX_FILE_MIB} MiB")
        })?;

        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        // Every tool takes CRLF and a lone CR for the end of a line.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if is_lossy && can_tool_read_bytes(&text, syntax) {
            return Ok(Self { content: bytes.to_vec(), has_lost_characters: false });
        }
        // Now that the text is UTF-8, Python must not obey a comment such as `# coding: cp949`.
        let lines = text.split_inclusive('\n').enumerate().map(|(index, line)| {
            let is_obeyed = syntax == Syntax::Python && index < 2 && declares_encoding(line);
            if is_obeyed { line.replace("coding", "code") } else { line.to_owned() }
        });
        Ok(Self { content: lines.collect::<String>().into_bytes(), has_lost_characters: is_lossy })
    }
}

/// Whether the tool can make more of a file's bytes than UTF-8 does.
fn can_tool_read_bytes(text: &str, syntax: Syntax) -> bool {
    // Declaring one of these does not help. `ansi` and `mbcs` exist only on Windows.
    const USELESS_ENCODINGS: [&str; 4] = ["utf", "ascii", "ansi", "mbcs"];
    let names_another_encoding = |line: &str| {
        declares_encoding(line)
            && !USELESS_ENCODINGS.iter().any(|name| line.to_lowercase().contains(name))
    };
    match syntax {
        // A compiler takes any bytes in a comment or a string, but not in a name.
        Syntax::C => !tokens(text).any(|token| token == "\u{fffd}"),
        Syntax::Python => text.lines().take(2).any(names_another_encoding),
        Syntax::Java | Syntax::JavaScript => false,
    }
}

fn declares_encoding(python_line: &str) -> bool {
    python_line.trim_start().starts_with('#') && python_line.contains("coding")
}
