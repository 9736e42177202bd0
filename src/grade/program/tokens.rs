//! Splits C, C++ and Java into words.

pub fn is_name(token: &str) -> bool {
    token.starts_with(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Words and single marks, without comments and quoted text.
pub fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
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
            let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
            tokens.push(token);
            after
        };
        rest = rest.trim_start();
    }
    tokens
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
