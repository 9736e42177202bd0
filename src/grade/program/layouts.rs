//! The ways in which a chosen program's files are given to the tool, in the order in which they are tried.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::choice::Choice;
use super::file::SourceFile;
use super::links::{Links, MAX_PLACES, Places};
use super::{MAX_SOURCE_MIB, paths};
use crate::grade::names::extension;
use crate::grade::toolchain::{Layout, PlacedFile, SOURCE_FOLDER, Syntax};
use crate::quote::quote;

/// What file systems allow, with room for the scratch folder's own path.
const MAX_NAME_BYTES: usize = 250;
const MAX_PATH_BYTES: usize = 800;

pub fn of(
    files: &[SourceFile],
    links: &Links,
    choice: &Choice,
    main_class: &str,
) -> Result<Vec<Layout>> {
    let main = choice.main;
    let mut root_sets = vec![[&[main], &choice.companions[..]].concat()];
    // A source that lies beside the program may be an unfinished or an older part of it.
    if files[main].syntax == Syntax::C && !choice.companions.is_empty() {
        root_sets.push(vec![main]);
    }

    let mut layouts = Vec::new();
    for roots in root_sets {
        let places = links.follow(&roots);
        let units: Vec<_> = match files[main].syntax {
            Syntax::C => roots,
            Syntax::Java | Syntax::Python => {
                [main].into_iter().chain(links.used_by(main)).collect()
            }
            Syntax::JavaScript => vec![main],
        };
        links.check_cost()?;
        let own_paths: Vec<_> = units.iter().map(|&unit| files[unit].path.clone()).collect();
        let paths = paths_of(files, &places)?;
        let units: Vec<_> = units
            .iter()
            .map(|unit| Some(paths.get(unit)?[0].clone()))
            .collect::<Option<_>>()
            .context("two of its sources need the same name")?;
        let has_readable_bytes = paths.keys().any(|&at| can_tool_read_bytes(&files[at]));
        let mixes_c_with_cpp =
            extension(&units[0]) != "c" && units.iter().any(|unit| extension(unit) == "c");
        // A declared encoding may be wrong, and bytes that a compiler refuses may not matter.
        for &keeps_bytes in if has_readable_bytes { &[true, false][..] } else { &[false] } {
            let is_decoded = |file: &SourceFile| !(keeps_bytes && can_tool_read_bytes(file));
            let placed = |(&at, paths): (&usize, &Vec<String>)| {
                let file = &files[at];
                let content = if is_decoded(file) { as_utf8(file) } else { file.bytes.clone() };
                PlacedFile { paths: paths.clone(), content }
            };
            let layout = Layout {
                files: paths.iter().map(placed).collect(),
                units: units.clone(),
                own_paths: own_paths.clone(),
                main_class: main_class.to_owned(),
                has_lost_characters: paths
                    .keys()
                    .any(|&at| files[at].is_lossy && is_decoded(&files[at])),
                compiles_c_as_c: false,
            };
            let with_c_as_c =
                mixes_c_with_cpp.then(|| Layout { compiles_c_as_c: true, ..layout.clone() });
            layouts.push(layout);
            layouts.extend(with_c_as_c);
        }
    }
    Ok(layouts)
}

/// The paths of each file in the scratch folder, its own first.
fn paths_of(files: &[SourceFile], places: &Places) -> Result<BTreeMap<usize, Vec<String>>> {
    let mut paths: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (place, &at) in places {
        paths.entry(at).or_default().push(format!("{SOURCE_FOLDER}/{place}"));
    }
    for (&at, paths) in &mut paths {
        let own = format!("{SOURCE_FOLDER}/{}", files[at].tool_path());
        paths.sort_by_key(|path| *path != own);
    }
    // Under its own name, a lone `random.py` would import itself.
    if let (1, Some(&only)) = (places.len(), places.values().next()) {
        paths.insert(only, vec![name_of_lone_source(&files[only])]);
    }
    check_limits(files, &paths)?;
    Ok(paths)
}

/// Its stem is `Main`, unless Java insists on another.
fn name_of_lone_source(file: &SourceFile) -> String {
    format!("{}.{}", file.java.file_stem(), extension(&file.path))
}

fn check_limits(files: &[SourceFile], paths: &BTreeMap<usize, Vec<String>>) -> Result<()> {
    let max_bytes = (MAX_SOURCE_MIB << 20) as usize;
    for file in paths.keys().map(|&at| &files[at]) {
        ensure!(
            file.bytes.len() <= max_bytes,
            "`{}` is larger than {MAX_SOURCE_MIB} MiB",
            file.path
        );
    }
    let bytes: usize = paths.keys().map(|&at| files[at].bytes.len()).sum();
    ensure!(bytes <= max_bytes, "its sources together are larger than {MAX_SOURCE_MIB} MiB");

    let all: Vec<_> = paths.values().flatten().collect();
    let folders: BTreeSet<_> = all.iter().flat_map(|path| paths::ancestors(path)).collect();
    ensure!(
        all.len() <= MAX_PLACES && folders.len() <= MAX_PLACES,
        "its program has more than {MAX_PLACES} files or folders"
    );
    for path in all {
        let is_usable = path.len() <= MAX_PATH_BYTES
            && path.split('/').all(|name| name.len() <= MAX_NAME_BYTES && !name.contains('\0'))
            && !folders.contains(path.as_str());
        ensure!(is_usable, "no file can be made at {}", quote(path));
    }
    Ok(())
}

/// Whether the tool can make more of the file's bytes than UTF-8 does.
fn can_tool_read_bytes(file: &SourceFile) -> bool {
    let names_another_encoding =
        |line: &str| declares_encoding(line) && !line.to_lowercase().contains("utf");
    let can_read = match file.syntax {
        Syntax::C => true,
        Syntax::Python => file.text.lines().take(2).any(names_another_encoding),
        Syntax::Java | Syntax::JavaScript => false,
    };
    file.is_lossy && can_read
}

/// Python must not obey a comment such as `# coding: cp949` in the first two lines of this.
fn as_utf8(file: &SourceFile) -> Vec<u8> {
    let lines = file.text.split_inclusive('\n').enumerate().map(|(index, line)| {
        let is_obeyed = file.syntax == Syntax::Python && index < 2 && declares_encoding(line);
        if is_obeyed { line.replace("coding", "code") } else { line.to_owned() }
    });
    lines.collect::<String>().into_bytes()
}

fn declares_encoding(python_line: &str) -> bool {
    python_line.trim_start().starts_with('#') && python_line.contains("coding")
}
