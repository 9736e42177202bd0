//! What a compiled program takes from its libraries. Code that the preprocessor has left out plays no part.

use std::fs::File;

use object::{Object, ObjectSymbol, ReadCache};

use crate::grader::process::Program;

const OPENING_IN_C: [&str; 4] = ["fopen", "fopen64", "freopen", "freopen64"];
/// Each is a part of a mangled name. An optimised `ifstream` calls its `filebuf` directly.
const OPENING_IN_CPP: [&str; 3] = ["basic_filebuf", "basic_fstream", "basic_ifstream"];

/// Whether the program imports a way to open files. That can't be seen in a script or a static binary.
pub fn opens_files(program: &Program) -> bool {
    // With arguments it may be an interpreter, whose imports say nothing about the solution.
    if !program.args.is_empty() {
        return false;
    }
    let Ok(content) = File::open(&program.path).map(ReadCache::new) else { return false };
    let Ok(binary) = object::File::parse(&content) else { return false };
    let imports = binary.dynamic_symbols().filter(ObjectSymbol::is_undefined);
    imports.filter_map(|symbol| symbol.name().ok()).any(|name| {
        OPENING_IN_C.contains(&name) || OPENING_IN_CPP.iter().any(|class| name.contains(class))
    })
}
