//! A file of a submission that has been read, and what its text says about its role.

use std::collections::BTreeSet;

use super::java::Declarations;
use super::paths;
use super::references::{self, Reference};
use super::tokens::tokens;
use crate::grade::names::extension;
use crate::grade::toolchain::{Language, Syntax};
use crate::input::without_ctrl_z;

pub struct SourceFile {
    pub path: String,
    pub bytes: Vec<u8>,
    /// Its lines end in `\n`.
    pub text: String,
    /// Some bytes are not text in UTF-8 or UTF-16.
    pub is_lossy: bool,
    /// `None` for a header or any other file that is there only because a source refers to it.
    pub language: Option<&'static Language>,
    pub syntax: Syntax,
    pub start: Start,
    pub references: BTreeSet<Reference>,
    /// Empty in any other language.
    pub java: Declarations,
}

/// Whether a program can start in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    No,
    /// Any script with code in it can be run.
    Possible,
    /// It has a `main`, or asks whether it is the main script.
    Declared,
}

impl SourceFile {
    pub fn new(path: String, bytes: &[u8], syntax: Syntax) -> Self {
        let bytes = without_ctrl_z(bytes);
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        // Every tool ends a line at each of these.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let language = Language::of_file(&path);
        let java = match syntax {
            Syntax::Java => Declarations::in_source(&text),
            _ => Declarations::default(),
        };
        Self {
            start: if language.is_some() { start_in(&text, syntax, &java) } else { Start::No },
            references: references::in_text(&text, syntax, &java),
            java,
            bytes: bytes.to_vec(),
            text,
            path,
            is_lossy,
            language,
            syntax,
        }
    }

    /// Its path for the tools. They insist on an extension in lower case, and javac on the name of
    /// the public class.
    pub fn tool_path(&self) -> String {
        if self.language.is_none() {
            return self.path.clone();
        }
        let stem = self.java.public_class.as_deref().unwrap_or(paths::stem(&self.path));
        let name = format!("{stem}.{}", extension(&self.path));
        paths::join(paths::folder(&self.path), &name).unwrap_or(name)
    }
}

fn start_in(text: &str, syntax: Syntax, java: &Declarations) -> Start {
    let script = |comment: &str, declaration: &str| {
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with(comment);
        let code: Vec<_> = text.lines().map(str::trim).filter(is_code).collect();
        if code.iter().any(|line| line.contains(declaration)) {
            Start::Declared
        } else if code.is_empty() {
            Start::No
        } else {
            Start::Possible
        }
    };
    match syntax {
        Syntax::C if defines_main(&tokens(text)) => Start::Declared,
        Syntax::Java if !java.classes_with_main.is_empty() => Start::Declared,
        Syntax::C | Syntax::Java => Start::No,
        Syntax::Python => script("#", "__main__"),
        Syntax::JavaScript => script("//", "require.main"),
    }
}

/// A call or a prototype of `main` is followed by a mark, and its definition by a body.
fn defines_main(tokens: &[&str]) -> bool {
    let mut after_each_main = tokens.split(|&token| token == "main").skip(1);
    after_each_main.any(|after| {
        let mut after_parameters = after.iter().skip_while(|&&token| token != ")").skip(1);
        let is_followed_by_a_body =
            after_parameters.next().is_some_and(|next| ![";", ",", ")"].contains(next));
        after.first() == Some(&"(") && is_followed_by_a_body
    })
}
