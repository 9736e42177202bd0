//! Splits C, C++ and Java into words, and finds the imports of any source.

/// A longer name could not be that of a class's file.
const MAX_NAME_BYTES: usize = 240;

pub fn is_name(token: &str) -> bool {
    token.starts_with(is_name_character) && token.len() <= MAX_NAME_BYTES
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Words and single marks, without comments and quoted text.
pub fn tokens(source: &str) -> impl Iterator<Item = &str> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
            rest = if let Some(comment) = rest.strip_prefix("//") {
                comment.split_once('\n').map_or("", |(_, after)| after)
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.split_once("*/").map_or("", |(_, after)| after)
            } else if let Some(quote) = quote {
                after_closing(quote, &rest[quote.len()..])
            } else {
                let word_length =
                    rest.find(|character| !is_name_character(character)).unwrap_or(rest.len());
                let token;
                (token, rest) = rest.split_at(word_length.max(first.len_utf8()));
                return Some(token);
            };
        }
    })
}

fn after_closing<'a>(quote: &str, quoted: &'a str) -> &'a str {
    let mut characters = quoted.chars();
    loop {
        if let Some(after) = characters.as_str().strip_prefix(quote) {
            return after;
        }
        match characters.next() {
            Some('\\') => drop(characters.next()),
            // A lone `'` in C, as in `1'000`, must not hide the lines after it.
            Some('\n') if quote.len() == 1 => return characters.as_str(),
            Some(_) => {}
            None => return "",
        }
    }
}

/// The lines with which a source in any of the languages uses another file.
pub fn import_lines(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(str::trim_start).filter(|line| {
        let is_include =
            line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("include"));
        let is_comment = line.starts_with('#') || line.starts_with("//");
        is_include || !is_comment && (line.contains("import ") || line.contains("require("))
    })
}
