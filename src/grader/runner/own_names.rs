//! Gives the files in a compiler's or a program's messages the names that their author knows.

use crate::grader::process::CUT_MARK;

#[derive(Clone, Default)]
pub struct OwnNames {
    /// These scratch folders are dropped from a path. Each ends in `/`.
    pub folders: Vec<String>,
    /// The name of the judge's copy of a source, and the author's path of it.
    pub copy: Option<(String, String)>,
}

impl OwnNames {
    pub fn put_into(&self, messages: &str) -> String {
        if self.folders.is_empty() {
            return messages.to_owned();
        }
        let mut text = without_cut_lines(messages);
        for folder in &self.folders {
            // Node.js names a module by its URL.
            text = text.replace(&format!("file://{folder}"), "").replace(folder, "");
        }
        match &self.copy {
            Some((name, own_path)) => replace_whole_name(&text, name, own_path),
            None => text,
        }
    }
}

/// The lines beside a cut may hold a part of a path, which can't be replaced.
fn without_cut_lines(messages: &str) -> String {
    let Some((start, end)) = messages.split_once(&format!("\n{CUT_MARK}\n")) else {
        return messages.to_owned();
    };
    let start = start.rsplit_once('\n').map_or(start, |(whole, _)| whole);
    let end = end.trim_end().split_once('\n').map_or(end, |(_, whole)| whole);
    format!("{start}\n{CUT_MARK}\n{end}")
}

/// `Main.c` is not replaced in `Main.class` or `lib/Main.c`.
fn replace_whole_name(text: &str, name: &str, own_path: &str) -> String {
    let is_in_a_path = |character: char| character.is_alphanumeric() || "/_".contains(character);
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(name) {
        let end = start + name.len();
        if !text[..start].ends_with(is_in_a_path) && !text[end..].starts_with(is_in_a_path) {
            replaced += &text[copied..start];
            replaced += own_path;
            copied = end;
        }
    }
    replaced + &text[copied..]
}
