//! The names of submissions and their files.

use unicode_normalization::UnicodeNormalization;

/// A folder that has both of these files is a results folder of `grade`.
pub const RESULTS_INDEX: &str = ".index.json";
pub const RESULTS_SEED: &str = "seed";

/// Whether a class or a folder is listed without this name.
pub fn is_ignored(name: &[u8]) -> bool {
    is_hidden(name) || is_from_the_system(name) || is_lock_file(name)
}

/// Word and Excel keep such a file beside a document that is open.
pub fn is_lock_file(name: &[u8]) -> bool {
    name.starts_with(b"~$")
}

pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".")
}

/// Whether macOS or Windows has added this name to a folder.
pub fn is_from_the_system(name: &[u8]) -> bool {
    let names: [&[u8]; 4] = [b"__MACOSX", b".DS_Store", b"Thumbs.db", b"desktop.ini"];
    name.starts_with(b"._") || names.contains(&name)
}

/// A name as one line of text. Bytes that are not UTF-8 are escaped, so different names stay different.
pub fn readable(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().nfc() {
            if breaks_the_layout(character) {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// The first few names, quoted, and then how many more there are.
pub fn list(names: impl IntoIterator<Item = String>) -> String {
    const MAX_LISTED: usize = 10;
    let mut names = names.into_iter();
    let listed: Vec<_> = names.by_ref().take(MAX_LISTED).map(|name| quote_path(&name)).collect();
    match names.count() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// A long path loses its start, since the file's own name tells more.
fn quote_path(path: &str) -> String {
    const MAX_BYTES: usize = 100;
    match path.ceil_char_boundary(path.len().saturating_sub(MAX_BYTES)) {
        0 => format!("`{path}`"),
        start => format!("`…{}`", &path[start..]),
    }
}

/// Returns the extension in lower case, or an empty text if there is none.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// `snake.h` for `snake-1.h` or `snake-UUID.h`, which is what Canvas calls a later upload of it.
pub fn without_copy_number(name: &str) -> String {
    const UUID: &str = "-00000000-0000-0000-0000-000000000000";
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.to_owned() };
    let is_uuid =
        |end: &str| end.replace(|character: char| character.is_ascii_hexdigit(), "0") == UUID;
    let before_uuid = stem
        .split_at_checked(stem.len().saturating_sub(UUID.len()))
        .filter(|(_, end)| is_uuid(end));
    let before_number = stem.rsplit_once('-').filter(|(_, end)| is_number(end));
    match before_uuid.or(before_number) {
        Some((first_stem, _)) => format!("{first_stem}.{extension}"),
        None => name.to_owned(),
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is a control, a line separator, or a mark that reverses the direction of text.
fn breaks_the_layout(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_letters_and_loses_its_controls() {
        assert_eq!(readable("O'Brien สมศักดิ์.py".as_bytes()), "O'Brien สมศักดิ์.py");
        assert_eq!(readable("\u{1100}\u{1175}\u{11b7}.c".as_bytes()), "김.c");
        assert_eq!(readable(b"\xb1\xe8\n\x1b[2J.c"), r"\xb1\xe8\n\u{1b}[2J.c");
    }
}
