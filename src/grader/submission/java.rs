//! What a Java source declares, and the names that Java insists on for its file and its main class.

use super::tokens::{is_name, tokens};
use super::{MAX_CANDIDATES, paths};

const DEFAULT_CLASS: &str = "Main";
const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// No real `main` lies in more classes, and no real package has more names.
const MAX_NESTING: usize = 16;
/// No real file has more outer classes.
const MAX_CLASSES: usize = 16;

/// A source that does not compile may seem to declare anything.
#[derive(Default)]
pub struct Declarations {
    package: Vec<String>,
    /// javac wants a public class in a file of the same name.
    public_class: Option<String>,
    /// The source's classes, without the inner ones.
    pub classes: Vec<String>,
    /// An inner class is named with the classes around it, as in `Outer$Inner`.
    classes_with_main: Vec<String>,
}

impl Declarations {
    /// The classes that could be run, with their package. There is at least one.
    pub fn main_classes(&self) -> Vec<String> {
        let mut classes: Vec<_> = self.classes_with_main.iter().map(String::as_str).collect();
        classes.sort_by_key(|&class| class != self.file_stem());
        if classes.is_empty() {
            classes.push(self.file_stem());
        }
        classes.into_iter().map(|class| self.in_package(class, ".")).collect()
    }

    pub fn file_stem(&self) -> &str {
        self.public_class.as_deref().unwrap_or(DEFAULT_CLASS)
    }

    /// Where javac seeks the source that the student keeps at `path`.
    pub fn path_for_javac(&self, path: &str) -> String {
        let class = self.public_class.as_ref().or(self.classes.first());
        self.in_package(class.map_or(paths::stem(path), String::as_str), "/") + ".java"
    }

    pub fn is_named_as(&self, path: &str) -> bool {
        paths::name(&self.path_for_javac(path)) == paths::name(path)
    }

    /// The folder at which the package starts. If the folders were flattened, it is the file's own.
    pub fn root_of<'a>(&self, path: &'a str) -> &'a str {
        let folder = paths::folder(path);
        folder.strip_suffix(&self.package.join("/")).unwrap_or(folder).trim_end_matches('/')
    }

    fn in_package(&self, class: &str, separator: &str) -> String {
        [&self.package[..], &[class.to_owned()]].concat().join(separator)
    }

    pub fn in_source(source: &str) -> Self {
        let mut found = Self::default();
        // For each open brace, the class whose body it is, if any.
        let mut braces: Vec<Option<&str>> = Vec::new();
        // The tokens since the last brace or semicolon.
        let mut statement = Vec::new();
        for token in tokens(source) {
            match token {
                ";" if statement.first() == Some(&"package") => {
                    let names = statement[1..].iter().copied().filter(|word| is_name(word));
                    found.package = names.take(MAX_NESTING).map(str::to_owned).collect();
                }
                "{" if braces.is_empty() && declares_main(&statement) => {
                    // The whole file is one class, which javac names after the file.
                    return Self::default();
                }
                "{" => {
                    found.add(&statement, &braces);
                    braces.push(declared_class(&statement));
                }
                "}" => drop(braces.pop()),
                _ => statement.push(token),
            }
            if matches!(token, ";" | "{" | "}") {
                statement.clear();
            }
        }
        found
    }

    /// `statement` opens a brace, within `braces`.
    fn add(&mut self, statement: &[&str], braces: &[Option<&str>]) {
        if let Some(class) = declared_class(statement).filter(|_| braces.is_empty()) {
            if self.classes.len() < MAX_CLASSES {
                self.classes.push(class.to_owned());
            }
            if statement.contains(&"public") {
                self.public_class.get_or_insert_with(|| class.to_owned());
            }
        }
        let has_room =
            braces.len() <= MAX_NESTING && self.classes_with_main.len() <= MAX_CANDIDATES;
        if declares_main(statement) && has_room {
            let classes: Option<Vec<_>> = braces.iter().copied().collect();
            self.classes_with_main.extend(classes.map(|classes| classes.join("$")));
        }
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
            ("public record Cell() {} void main() {}".to_owned(), "Main", "Main"),
            ("public class Game {}".to_owned(), "Game", "Game"),
            ("} public class ../x { \"".to_owned(), "Main", "Main"),
        ] {
            let found = Declarations::in_source(&source);
            assert_eq!(found.file_stem(), file_stem, "{source}");
            assert_eq!(found.main_classes()[0], main_class, "{source}");
        }
    }
}
