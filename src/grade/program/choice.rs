//! Which files are the program? A pure function of a submission's files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::file::{SourceFile, Start};
use super::leftovers::Rank;
use super::links::Links;
use super::{list, paths};
use crate::grade::toolchain::Syntax;

pub struct Choice {
    pub main: usize,
    /// The sources that go with it although nothing refers to them by name.
    pub companions: Vec<usize>,
    /// Files that it uses, and that have a start of their own.
    pub rivals: Vec<usize>,
}

/// `main_name` is the teacher's `--main`.
pub fn choose(files: &[SourceFile], links: &Links, main_name: Option<&str>) -> Result<Choice> {
    let sources: Vec<_> = (0..files.len()).filter(|&at| files[at].language.is_some()).collect();
    let uses: BTreeMap<_, _> = sources.iter().map(|&at| (at, links.used_by(at))).collect();
    links.check_cost()?;
    let rank = |at: usize| {
        let uses_a_source = uses[&at].iter().any(|used| uses.contains_key(used));
        Rank::of(&files[at].path, uses_a_source)
    };
    let likeliest = |among: &[usize]| -> Vec<usize> {
        let best = among.iter().map(|&at| rank(at)).min();
        among.iter().copied().filter(|&at| Some(rank(at)) == best).collect()
    };

    let (starts, parts): (Vec<_>, Vec<_>) =
        sources.iter().partition(|&&at| files[at].start != Start::No);
    let candidates = likeliest(if starts.is_empty() { &sources } else { &starts });
    let is_helper = |&at: &usize| {
        candidates.iter().any(|other| uses[other].contains(&at) && !uses[&at].contains(other))
    };
    let (helpers, mut programs): (Vec<_>, Vec<_>) = candidates.iter().copied().partition(is_helper);
    let mut rivals: Vec<_> =
        helpers.into_iter().filter(|&at| files[at].start == Start::Declared).collect();

    // The name decides between programs. It does not turn the only program's helper into one.
    let has_choice = programs.len() > 1 || !rivals.is_empty();
    let is_picked = |&at: &usize| {
        let is_plain_helper = !has_choice && programs.iter().any(|only| uses[only].contains(&at));
        !is_plain_helper && main_name.is_some_and(|name| has_name(&files[at].path, name))
    };
    let picked: Vec<_> = starts.iter().copied().filter(is_picked).collect();
    if !picked.is_empty() {
        (programs, rivals) = (likeliest(&picked), Vec::new());
    }
    let [main] = programs[..] else { bail!(several(files, &programs)) };

    let others = match files[main].syntax {
        Syntax::C => linked_parts(files, main, &parts, &starts, &uses),
        Syntax::Java => Vec::new(),
        // A script can import a file by a name that it works out.
        syntax => {
            sources.into_iter().filter(|&at| at != main && files[at].syntax == syntax).collect()
        }
    };
    let companions = others.into_iter().filter(|&at| rank(at) <= rank(main)).collect();
    Ok(Choice { main, companions, rivals })
}

/// The C and C++ sources without a `main` that are not included, and that lie no nearer to another `main`.
fn linked_parts(
    files: &[SourceFile],
    main: usize,
    parts: &[usize],
    starts: &[usize],
    uses: &BTreeMap<usize, BTreeSet<usize>>,
) -> Vec<usize> {
    let is_c = |at: usize| files[at].language.is_some_and(|language| language.name == "C");
    let is_linked = |&part: &usize| {
        let nearness = |start: usize| paths::nearness(&files[part].path, &files[start].path);
        let can_be_compiled = files[part].syntax == Syntax::C && (is_c(part) || !is_c(main));
        let is_included = parts.iter().chain([&main]).any(|user| uses[user].contains(&part));
        let is_anothers = starts.iter().any(|&start| nearness(start) > nearness(main));
        part != main && can_be_compiled && !is_included && !is_anothers
    };
    parts.iter().copied().filter(is_linked).collect()
}

/// `name` may lack the extension, or start with folders.
fn has_name(path: &str, name: &str) -> bool {
    let loose = paths::loose_name(path);
    let ends_with_name = format!("/{path}").ends_with(&format!("/{name}"));
    ends_with_name || [&loose, paths::stem(&loose)].contains(&&*name.to_lowercase())
}

pub fn several(files: &[SourceFile], programs: &[usize]) -> String {
    let paths = list(programs.iter().map(|&at| files[at].path.clone()));
    format!("it has {} programs, {paths}; --main can name the one to grade", programs.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::toolchain::Language;

    const C: &str = "int main(void) { return 0; }";
    const JAVA: &str = "class Main { static void main(String[] a) { new Board(); } }";
    const CODE: &str = "x = 1";

    /// The main file, the other paths of its program, and any rivals after a `?`.
    fn chosen(listing: &[(&str, &str)], main_name: Option<&str>) -> String {
        let file = |&(path, text): &(&str, &str)| {
            let syntax = Language::of_file(path).map_or(Syntax::C, |language| language.syntax);
            SourceFile::new(path.to_owned(), text.as_bytes(), syntax)
        };
        let files: Vec<_> = listing.iter().map(file).collect();
        let links = Links::new(&files);
        let choice = match choose(&files, &links, main_name) {
            Ok(choice) => choice,
            Err(error) => return error.to_string(),
        };
        let main = files[choice.main].path.clone();
        let places = links.follow(&[&[choice.main], &choice.companions[..]].concat());
        let others = places.into_keys().filter(|place| *place != main);
        let rivals = choice.rivals.iter().map(|&at| format!("?{}", files[at].path));
        [main.clone()].into_iter().chain(others).chain(rivals).collect::<Vec<_>>().join(" ")
    }

    #[test]
    #[rustfmt::skip]
    fn the_program_is_found_among_a_submissions_files() {
        let including = |name: &str| format!("#include {name}\n{C}");
        for (listing, program) in [
            (&[("build/test_snake.py", "")][..], "build/test_snake.py"),
            (&[("a.c", "int main(); // main() {"), ("b.c", C), ("c.cpp", "")], "b.c a.c"),
            (&[("a.c", &including("\"b.c\"")), ("b.c", C)], "a.c b.c ?b.c"),
            (&[("a.c", &including("\"Snake.h\"")), ("snake-1.h", ""), ("b.h", "")], "a.c Snake.h"),
            (&[("src/a.c", &including("\"b.h\"")), ("inc/b.h", "#include <c.h>"), ("inc/c.h", "")], "src/a.c c.h src/b.h"),
            (&[("a.c", C), ("a_test.c", C), ("tests/b.c", C), ("tests/mock.c", "")], "a.c"),
            (&[("test/a.c", C), ("test/b.c", ""), ("test/tempCodeRunnerFile.c", C)], "test/a.c test/b.c"),
            (&[("Main.java", JAVA), ("Board-1.java", "public class Board {}"), ("Old.java", "class Old {")], "Main.java Board.java"),
            (&[("SnakeTest.java", JAVA), ("Board.java", "class Board {}")], "SnakeTest.java Board.java"),
            (&[("a.py", "import os, b as c"), ("b.py", CODE), ("test.py", "import a")], "a.py b.py"),
            (&[("a.py", "from p import (\n b,\n)"), ("p/__init__.py", ""), ("p/b.py", "from .c import x"), ("p/c.py", CODE)], "a.py p/__init__.py p/b.py p/c.py"),
            (&[("a.c", &format!("// a\r#include \"b.h\"\r{C}")), ("b.h", "")], "a.c b.h"),
            (&[("a.py", "# a\rimport b\r"), ("b.py", "# b\rx = 1")], "a.py b.py"),
            (&[("a.py", "# C:\\\r\nimport os, \\\r\n b\r\nfrom c\\\r\nimport x"), ("b.py", CODE), ("c.py", CODE)], "a.py b.py c.py"),
            (&[("src/a.py", "from src.b import x"), ("src/b.py", CODE)], "src/a.py src/b.py src/src/b.py"),
            (&[("snake.py", CODE), ("grade_over_http.py", CODE), ("test_snake.py", CODE)], "snake.py"),
            (&[("debug.py", "import snake"), ("snake.py", "if __name__ == '__main__': x")], "debug.py snake.py ?snake.py"),
            (&[("a.js", "require('./lib/b')"), ("lib/b.js", CODE), ("a.test.js", CODE), ("package.json", "")], "a.js lib/b.js"),
            (&[("a.js", CODE), ("coverage/lcov-report/sorter.js", CODE), ("docs/conf.py", CODE)], "a.js"),
            (&[("src/Main.java", JAVA), ("doc/script.js", CODE), ("htmlcov/a.js", CODE)], "src/Main.java"),
            (&[("src/a.js", "import fs from 'fs'"), ("package.json", "")], "src/a.js src/package.json"),
            (&[("a.c", C), ("b.py", CODE)], "it has 2 programs, `a.c`, `b.py`;"),
            (&[("a.py", "from collections import deque # import b"), ("deque.py", CODE), ("b.py", CODE)], "it has 3 programs,"),
            (&[("test.py", CODE), ("gen.py", CODE)], "it has 2 programs,"),
        ] {
            let found = chosen(listing, None);
            assert!(found == program || program.starts_with("it has") && found.starts_with(program), "{listing:?}: {found}");
        }
    }

    #[test]
    #[rustfmt::skip]
    fn a_name_picks_a_program_only_where_there_is_a_choice() {
        for (listing, name, program) in [
            (&[("a.c", C), ("Snake-1.c", C)][..], "snake.c", "Snake-1.c"),
            (&[("1/a.c", C), ("1/b.c", ""), ("2/a.c", C), ("2/b.c", "")], "2/a.c", "2/a.c 2/b.c"),
            (&[("a.c", C), ("test_snake.c", C)], "test_snake", "test_snake.c"),
            (&[("a.py", "import snake"), ("snake.py", CODE)], "snake.py", "a.py snake.py"),
            (&[("a.c", C)], "snake.c", "a.c"),
        ] {
            assert_eq!(chosen(listing, Some(name)), program);
        }
    }
}
