//! Finds the two names that Java insists on: that of the source's file, and that of its main class.

const DEFAULT_CLASS: &str = "Main";
const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// No real `main` lies deeper, and the names of all the classes around it have to be joined.
const MAX_NESTING: usize = 8;

pub struct Names {
    /// javac wants a public class in a file of its name.
    pub file_stem: String,
    /// With its package, and any classes around it.
    pub main_class: String,
}

impl Default for Names {
    fn default() -> Self {
        Self { file_stem: DEFAULT_CLASS.to_owned(), main_class: DEFAULT_CLASS.to_owned() }
    }
}

impl Names {
    /// A source that does not compile may get any names.
    pub fn in_source(source: &str) -> Self {
        let Declarations { package, public_class, classes_with_main } =
            Declarations::of(&tokens(source));
        let file_stem = public_class.unwrap_or(DEFAULT_CLASS);
        let mains = || classes_with_main.iter().map(String::as_str);
        let main_class =
            mains().find(|&class| class == file_stem).or(mains().next()).unwrap_or(file_stem);
        let path: Vec<_> = package.into_iter().chain([main_class]).collect();
        Self { file_stem: file_stem.to_owned(), main_class: path.join(".") }
    }
}

#[derive(Default)]
struct Declarations<'a> {
    package: Vec<&'a str>,
    public_class: Option<&'a str>,
    classes_with_main: Vec<String>,
}

impl<'a> Declarations<'a> {
    fn of(tokens: &[&'a str]) -> Self {
        let mut found = Self::default();
        // For each open brace, the class whose body it is, if any.
        let mut braces: Vec<Option<&str>> = Vec::new();
        // Since the last brace or semicolon.
        let mut statement_start = 0;
        for (position, &token) in tokens.iter().enumerate() {
            let statement = &tokens[statement_start..position];
            match token {
                ";" if statement.first() == Some(&"package") => {
                    found.package =
                        statement[1..].iter().copied().filter(|word| is_name(word)).collect();
                }
                "{" => {
                    let class = declared_class(statement);
                    if braces.is_empty() && statement.contains(&"public") {
                        found.public_class = found.public_class.or(class);
                    }
                    if declares_main(statement) && (1..=MAX_NESTING).contains(&braces.len()) {
                        let classes: Option<Vec<_>> = braces.iter().copied().collect();
                        found.classes_with_main.extend(classes.map(|classes| classes.join("$")));
                    }
                    braces.push(class);
                }
                "}" => drop(braces.pop()),
                _ => {}
            }
            if matches!(token, ";" | "{" | "}") {
                statement_start = position + 1;
            }
        }
        found
    }
}

fn declared_class<'a>(statement: &[&'a str]) -> Option<&'a str> {
    let declares = |pair: &&[&str]| TYPE_KEYWORDS.contains(&pair[0]) && is_name(pair[1]);
    statement.windows(2).find(declares).map(|pair| pair[1])
}

fn declares_main(statement: &[&str]) -> bool {
    statement.windows(3).any(|words| words == ["void", "main", "("])
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Words and single marks, without comments and quoted text.
fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        rest = if let Some(comment) = rest.strip_prefix("//") {
            comment.split_once(['\n', '\r']).map_or("", |(_, after)| after)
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
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_found_in_any_layout() {
        const MAIN: &str = "public static void main(String[] args) {}";
        for (source, file_stem, main_class) in [
            (format!("class Main {{ {MAIN} }}"), "Main", "Main"),
            (
                format!("package a . b; import x.*; public final class 뱀 {{ {MAIN} }}"),
                "뱀",
                "a.b.뱀",
            ),
            (
                format!("class Cell {{ public int x() {{}} }} class Game {{ {MAIN} }}"),
                "Main",
                "Game",
            ),
            (format!("class Try {{ {MAIN} }} public class Game {{ {MAIN} }}"), "Game", "Game"),
            (format!("public class A {{ public static class B {{ {MAIN} }} }}"), "A", "A$B"),
            (format!("@SuppressWarnings({{\"all\"}}) public enum E {{ ; {MAIN} }}"), "E", "E"),
            (format!("// public class Old {{\n/* package p; */ class A {{ {MAIN} }}"), "Main", "A"),
            (
                format!("class A {{ char c = '{{', q = '\\''; String s = \"\\\"}}\"; {MAIN} }}"),
                "Main",
                "A",
            ),
            (format!("class A {{ String s = \"\"\"\n \" }} \"\"\"; {MAIN} }}"), "Main", "A"),
            ("public class Game {}".to_owned(), "Game", "Game"),
            ("} public class ../x { \"".to_owned(), "Main", "Main"),
        ] {
            let names = Names::in_source(&source);
            assert_eq!(
                (&*names.file_stem, &*names.main_class),
                (file_stem, main_class),
                "{source}"
            );
        }
    }
}
