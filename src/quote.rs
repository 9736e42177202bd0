//! Makes users' text safe to show in a message, a log or a terminal.

use std::borrow::Cow;

const MAX_QUOTED_CHARS: usize = 64;

/// `text` with control and invisible characters escaped.
pub fn escape(text: &str) -> String {
    text.chars().map(escape_char).collect()
}

/// `text`, escaped and cut to 64 characters. A cut text ends in `…`.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_QUOTED_CHARS && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    let (mut width, mut last_cut) = (0, 0);
    for piece in text.chars().map(escape_char) {
        width += piece.chars().count();
        if width > MAX_QUOTED_CHARS {
            shown.truncate(last_cut);
            shown.push('…');
            break;
        }
        shown.push_str(&piece);
        if width < MAX_QUOTED_CHARS {
            last_cut = shown.len();
        }
    }
    Cow::Owned(shown)
}

/// An [`excerpt`] between backticks.
pub fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// The lines of a program's output, safe to show.
pub fn escaped_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| escape(&line.replace('\t', "    ")))
}

/// `word` as it has to be typed in a shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "+,-./:=_".contains(character);
    if word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", escape(word).replace('\'', r"'\''"))
}

fn escape_char(character: char) -> String {
    match character {
        ' '..='~' => character.to_string(),
        _ => character.escape_debug().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(escape("\x1b[2J\0\n\u{202e}답 \"a\""), r#"\u{1b}[2J\0\n\u{202e}답 "a""#);
    }

    #[test]
    fn cuts_at_64_characters_and_never_inside_an_escape() {
        assert_eq!(excerpt(&"가".repeat(64)), "가".repeat(64));
        assert_eq!(excerpt(&"가".repeat(65)), "가".repeat(63) + "…");
        assert_eq!(excerpt(&"\x1b".repeat(65)), r"\u{1b}".repeat(10) + "…");
    }
}
