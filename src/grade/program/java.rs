//! What a Java source declares, and the names that Java insists on for its file and its main class.

use super::tokens::{is_name, tokens};

const DEFAULT_CLASS: &str = "Main";
const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// No real `main` lies deeper, and the names of all the classes around it have to be joined.
const MAX_NESTING: usize = 8;

/// A source that does not compile may seem to declare anything.
#[derive(Default)]
pub struct Declarations {
    package: Vec<String>,
    /// javac wants it in a file of its name.
    pub public_class: Option<String>,
    /// Other files can use these.
    pub outer_classes: Vec<String>,
    pub inner_classes: Vec<String>,
    /// Each with any classes around it.
    pub classes_with_main: Vec<String>,
}

impl Declarations {
    /// The class to run with its package, and whether that is sure to be the one that is meant.
    /// `file_names` may say which of several it is.
    pub fn main_class(&self, file_names: &[&str]) -> (String, bool) {
        let mains = || self.classes_with_main.iter().map(String::as_str);
        let is_named = |class: &&str| {
            let has_word = |name: &&str| {
                name.split(['-', '.', ' '])
                    .any(|word| word == *class || word.ends_with(&format!("_{class}")))
            };
            file_names.iter().any(has_word)
        };
        let named =
            mains().find(|&class| class == self.file_stem()).or_else(|| mains().find(is_named));
        let class = named.or(mains().next()).unwrap_or(self.file_stem());
        let path: Vec<_> = self.package.iter().map(String::as_str).chain([class]).collect();
        (path.join("."), named.is_some() || self.classes_with_main.len() <= 1)
    }

    pub fn file_stem(&self) -> &str {
        self.public_class.as_deref().unwrap_or(DEFAULT_CLASS)
    }

    pub fn in_source(source: &str) -> Self {
        let tokens = tokens(source);
        let mut found = Self::default();
        // For each open brace, the class whose body it is, if any.
        let mut braces: Vec<Option<&str>> = Vec::new();
        // Since the last brace or semicolon.
        let mut statement_start = 0;
        for (position, &token) in tokens.iter().enumerate() {
            let statement = &tokens[statement_start..position];
            match token {
                ";" if statement.first() == Some(&"package") => {
                    let names = statement[1..].iter().copied().filter(|word| is_name(word));
                    found.package = names.map(str::to_owned).collect();
                }
                "{" => {
                    let class = declared_class(statement);
                    if braces.is_empty() && statement.contains(&"public") {
                        found.public_class = found.public_class.or(class.map(str::to_owned));
                    }
                    if braces.is_empty() {
                        found.outer_classes.extend(class.map(str::to_owned));
                    } else {
                        found.inner_classes.extend(class.map(str::to_owned));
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
            let found = Declarations::in_source(&source);
            assert_eq!(found.file_stem(), file_stem, "{source}");
            assert_eq!(found.main_class(&[]), (main_class.to_owned(), true), "{source}");
        }

        let source = format!("class Cell {{ {MAIN} }} class Snake {{ {MAIN} }}");
        for (file_name, main_class, is_sure) in [
            ("Snake.java", "Snake", true),
            ("kim_1_2_Snake-1.java", "Snake", true),
            ("kim.java", "Cell", false),
        ] {
            let found = Declarations::in_source(&source).main_class(&[file_name]);
            assert_eq!(found, (main_class.to_owned(), is_sure));
        }
    }
}
