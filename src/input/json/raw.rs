//! Takes apart JSON text that serde_json has already found to be well formed.
//!
//! Asking serde_json for each level would check every escape again, which in a batch costs more
//! than playing the games.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, Error, Visitor};

/// An array's elements, or an object's keys and values in turn.
pub fn children(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = &container[1..];
    std::iter::from_fn(move || {
        let start = rest.bytes().position(|byte| !is_separator(byte))?;
        let child;
        (child, rest) = rest[start..].split_at(value_length(&rest[start..]));
        (!child.is_empty()).then_some(child)
    })
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b':' | b' ' | b'\t' | b'\r' | b'\n')
}

fn value_length(text: &str) -> usize {
    let (mut length, mut depth) = (0, 0);
    while let Some(&byte) = text.as_bytes().get(length) {
        match byte {
            b'"' => length = closing_quote(text, length),
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 0 => depth -= 1,
            b']' | b'}' => break,
            _ if depth == 0 && is_separator(byte) => break,
            _ => {}
        }
        length += 1;
    }
    length
}

fn closing_quote(text: &str, opening: usize) -> usize {
    let is_escaped = |quote: usize| {
        text[..quote].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
    };
    let mut quotes = text[opening + 1..].match_indices('"').map(|(offset, _)| opening + 1 + offset);
    quotes.find(|&quote| !is_escaped(quote)).unwrap_or(text.len() - 1)
}

/// The bytes of a string value. Unlike a `String`, they may hold a lone surrogate.
pub fn unquote(value: &str) -> Option<Cow<'_, [u8]>> {
    struct Bytes;

    impl Visitor<'_> for Bytes {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.to_vec())
        }
    }

    let content = value.strip_prefix('"')?.strip_suffix('"')?;
    if !content.contains('\\') {
        return Some(Cow::Borrowed(content.as_bytes()));
    }
    serde_json::Deserializer::from_str(value).deserialize_bytes(Bytes).ok().map(Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_quotes_inside_strings_are_text() {
        let values = [r#""a\"],""#, r#""\\""#, r#"{"}": [1, "\\\"["]}"#, "-1e3", "[]", "null"];
        let array = format!("[ {}\n]", values.join(" ,\t"));
        assert_eq!(children(&array).collect::<Vec<_>>(), values);
        assert_eq!(
            children(r#"{"k":{},"l":0}"#).collect::<Vec<_>>(),
            [r#""k""#, "{}", r#""l""#, "0"]
        );
    }
}
