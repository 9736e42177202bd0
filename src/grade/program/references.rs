//! Finds where a source refers to other files. Most references lead to the language's own library.

use std::collections::BTreeSet;

use super::java::Declarations;
use super::tokens::{is_name, tokens};
use crate::grade::toolchain::Syntax;

/// No real source passes these, and a made-up one would take much memory.
const MAX_REFERENCES: usize = 2_000;
const MAX_MODULE_BYTES: usize = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    Path(Base, String),
    /// A word that may be the name of another file's class.
    Class(String),
}

/// The folder in which the tool looks for a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    OwnFolder,
    FolderOfMainFile,
    Top,
}

pub fn in_text(text: &str, syntax: Syntax, java: &Declarations) -> BTreeSet<Reference> {
    match syntax {
        Syntax::C => text.lines().filter_map(included).collect(),
        Syntax::Java => foreign_words(text, java),
        Syntax::Python => python_statements(text)
            .iter()
            .flat_map(|line| imported(line))
            .take(MAX_REFERENCES)
            .collect(),
        Syntax::JavaScript => text.lines().flat_map(required).take(MAX_REFERENCES).collect(),
    }
}

fn included(line: &str) -> Option<Reference> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let name = directive.strip_prefix("include")?.trim_start();
    let (base, rest) = match name.strip_prefix('"') {
        Some(rest) => (Base::OwnFolder, rest),
        None => (Base::Top, name.strip_prefix('<')?),
    };
    Some(Reference::Path(base, rest.split_once(['"', '>'])?.0.to_owned()))
}

fn foreign_words(java: &str, declared: &Declarations) -> BTreeSet<Reference> {
    let mut words: BTreeSet<_> = tokens(java).into_iter().filter(|word| is_name(word)).collect();
    for own in declared.outer_classes.iter().chain(&declared.inner_classes) {
        words.remove(own.as_str());
    }
    words.into_iter().map(|word| Reference::Class(word.to_owned())).collect()
}

/// Without comments, and with each import on one line.
fn python_statements(text: &str) -> Vec<String> {
    let code: Vec<_> = text.lines().map(|line| line.split('#').next().unwrap_or(line)).collect();
    let code = code.join("\n").replace("\\\n", " ");
    let mut statements: Vec<String> = Vec::new();
    let mut is_list_open = false;
    for line in code.lines() {
        match statements.last_mut().filter(|_| is_list_open) {
            Some(statement) => *statement += line,
            None => statements.extend(line.split([';', ':']).map(|part| part.trim().to_owned())),
        }
        is_list_open = (is_list_open || line.contains("import (")) && !line.contains(')');
    }
    statements
}

fn imported(statement: &str) -> Vec<Reference> {
    let (package, list) = match statement.strip_prefix("from ") {
        Some(rest) => rest.split_once(" import").unwrap_or_default(),
        None => ("", statement.strip_prefix("import ").unwrap_or_default()),
    };
    let package = package.trim();
    let dots = package.len() - package.trim_start_matches('.').len();
    let base = if dots == 0 { Base::FolderOfMainFile } else { Base::OwnFolder };

    let mut references = Vec::new();
    for item in list.split([',', '(', ')']).filter_map(|item| item.split_whitespace().next()) {
        if references.len() > MAX_REFERENCES || package.len() + item.len() > MAX_MODULE_BYTES {
            continue;
        }
        // Each part of `a.b.c` may be a module or a package.
        let mut folder = "../".repeat(dots.saturating_sub(1));
        let parts = package.split('.').chain(item.split('.')).filter(|part| !part.is_empty());
        for part in parts {
            references.push(Reference::Path(base, format!("{folder}{part}.py")));
            folder += &format!("{part}/");
            references.push(Reference::Path(base, format!("{folder}__init__.py")));
        }
    }
    references
}

fn required(line: &str) -> Vec<Reference> {
    if line.trim_start().starts_with("//") {
        return Vec::new();
    }
    let mut paths = Vec::new();
    if ["require", "import", "from"].iter().any(|word| line.contains(word)) {
        let is_relative = |text: &&str| text.starts_with("./") || text.starts_with("../");
        for path in line.split(['"', '\'', '`']).filter(is_relative) {
            paths.extend(["", ".js", ".json", "/index.js"].map(|end| format!("{path}{end}")));
        }
    }
    // It says whether a `.js` file is a module, which matters only to one that is written as such.
    let first_word = line.trim_start().split([' ', '{', '*']).next();
    if matches!(first_word, Some("import" | "export")) {
        paths.push("package.json".to_owned());
    }
    paths.into_iter().map(|path| Reference::Path(Base::OwnFolder, path)).collect()
}
