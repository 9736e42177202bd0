//! Programs as editors save them: in several files, and among other files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::{
    CALLS_PLAY, CPP, JAVA, JAVASCRIPT, PYTHON, RIGHT, as_this_user, off_by_one, play_in_c,
    python_library, submit_all, zip,
};
use crate::support::text::Edit;

/// A right program in Python that has to tell two Korean keys apart, in CP949.
fn python_with_korean_keys(first_line: &str) -> Vec<u8> {
    let program = PYTHON.edited("second += 1", "second += 3 - len(keys)");
    [first_line.as_bytes(), b"\nkeys = {'\xb0\xa1': 0, '\xb3\xaa': 1}\n", program.as_bytes()]
        .concat()
}

#[test]
fn a_c_program_can_have_headers_and_several_sources_of_any_name() {
    let class = as_this_user();
    let (play, wrong) = (play_in_c(), off_by_one());
    let including =
        |header: &str| format!("#include \"{header}\"\nint main(void) {{ return play(); }}");
    submit_all(
        &class,
        &[
            ("header/main.c", &including("snake.h")),
            ("header/snake.h", &play),
            ("renamed/src/MAIN.C", &format!("#include \"Snake.h\"\n{}", including("snake.h"))),
            ("renamed/include/snake-1.h", &format!("#pragma once\n{play}")),
            ("options/-o.c", CALLS_PLAY),
            ("options/@Main.c", &play),
            ("unfinished/main.c", RIGHT),
            ("unfinished/old.c", "void f( {"),
            ("clion/main.c", RIGHT),
            ("clion/cmake-build-debug/CMakeFiles/3.28/CompilerIdC/CMakeCCompilerId.c", &wrong),
            ("clion/tests/check.c", &wrong),
            ("clion/tempCodeRunnerFile.c", &wrong),
            ("lone/build/test_snake.c", RIGHT),
            ("misplaced/node_modules/snake.c", RIGHT),
        ],
    );
    class.submit("korean-name.c", [b"int \xb9\xec;\n", RIGHT.as_bytes()].concat());
    let tells_bytes_apart = b"_Static_assert(sizeof \"\xb9\xec\" == 3, \"\");\n";
    class.submit("korean-text.c", [tells_bytes_apart, RIGHT.as_bytes()].concat());
    class.grade(0);
    class.assert_all_accepted(9);
    assert_eq!(class.cells("options", "file"), "'-o.c");
}

#[test]
fn a_python_program_can_import_its_own_files_and_declare_its_encoding() {
    let class = as_this_user();
    submit_all(
        &class,
        &[
            ("imports/main.py", "import py_compile"),
            ("imports/py_compile.py", PYTHON),
            ("repository/collections.py", PYTHON),
            ("repository/read_junit.py", include_str!("../../../graders/read_junit.py")),
            ("repository/test_snake.py", "import unittest"),
            ("repository/tempCodeRunnerFile.py", "second"),
        ],
    );
    class.submit("keys.py", python_with_korean_keys("# coding: cp949"));
    class.grade(0);
    class.assert_all_accepted(3);
}

#[test]
fn a_python_program_can_be_a_package() {
    let class = as_this_user();
    let either_way = "try:\n from . import game\nexcept ImportError:\n import game";
    let library = python_library();
    submit_all(
        &class,
        &[
            ("package/v1.0/snake/__main__.py", "from . import game\ngame.play()"),
            ("package/v1.0/snake/game.py", &library),
            ("either/snake/__main__.py", &format!("{either_way}\ngame.play()")),
            ("either/snake/game.py", &library),
            ("from-the-top/src/main.py", "from src.game import play\nplay()"),
            ("from-the-top/src/game-1.PY", &library),
            ("missing.py", "from . import game"),
        ],
    );
    class.grade(0);
    assert_eq!(class.column("score"), ["100", "100", "0", "100"]);
}

#[test]
fn a_failing_program_that_has_lost_characters_is_told_so() {
    let class = as_this_user();
    class.submit("keys.py", python_with_korean_keys(""));
    class.grade(0);
    assert_eq!(class.cells("keys.py", "score"), "0");
    for text in [class.cells("keys.py", "note"), class.feedback("keys.py")] {
        assert!(text.contains("some of its characters were lost"), "{text}");
    }
}

#[test]
fn a_file_past_a_limit_is_never_a_0_and_spoils_no_other() {
    let class = as_this_user();
    let (half, whole) = (" ".repeat(1 << 19), " ".repeat((1 << 20) + 1));
    submit_all(
        &class,
        &[
            ("fits/main.c", &format!("#include \"a.h\"\n{RIGHT}{half}")),
            ("fits/a.h", &half),
            ("fits/large.py", &whole),
            ("header/main.c", &format!("#include \"a.h\"\n{RIGHT}")),
            ("header/a.h", &whole),
            ("video/main.c", &off_by_one()),
            ("video/a.mp4", &whole),
        ],
    );
    let many: Vec<_> = (1..130).map(|number| format!("{number}.c")).collect();
    let mut total = vec![("0.c", &b"int main( {"[..])];
    total.extend(many.iter().map(|name| (&**name, half.as_bytes())));
    class.submit("total.zip", zip(&total));
    class.submit("deep.zip", zip(&[(&("a/".repeat(30_000) + "a.c"), b"")]));
    class.submit("name.zip", zip(&[(&format!("{}.c", "a".repeat(300)), RIGHT.as_bytes())]));
    class.grade(1);
    class.assert_not_graded("deep.zip", "nested more than 50 deep");
    class.assert_not_graded("header", "`a.h` is larger than 1 MiB");
    class.assert_not_graded("total.zip", "its files together are larger than 64 MiB");
    assert_eq!(
        ["fits", "name.zip", "video"].map(|name| class.cells(name, "score")),
        ["100", "100", "0"]
    );
}

#[test]
fn an_environment_of_20000_files_is_skipped_in_a_folder_and_in_a_zip() {
    let class = as_this_user();
    let mut files = vec![("snake.py".to_owned(), PYTHON), ("mine/pyvenv.cfg".to_owned(), "")];
    files.extend((0..20_000).map(|number| (format!("mine/lib/{}/{number}.py", number % 50), "x")));
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in &files {
        class.submit(format!("folder/{name}"), content);
        writer.start_file(format!("project/{name}"), stored).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    class.submit("zipped.zip", writer.finish().unwrap().into_inner());
    submit_all(
        &class,
        &[
            ("inside/venv/pyvenv.cfg", ""),
            ("inside/venv/Scripts/activate_this.py", "x"),
            ("inside/venv/snake.py", PYTHON),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(3);
}

#[test]
fn a_conda_environment_is_skipped_in_a_folder_and_in_a_zip() {
    let class = as_this_user();
    let files = [
        ("snake.py", PYTHON.as_bytes()),
        ("env/conda-meta/history", b""),
        ("env/lib/python3.12/this.py", b"print(1)"),
    ];
    files.iter().for_each(|(name, content)| class.submit(format!("folder/{name}"), content));
    class.submit("zipped.zip", zip(&files));
    class.grade(0);
    class.assert_all_accepted(2);
}

#[test]
#[ignore = "needs the five languages"]
fn projects_in_the_other_languages_get_100() {
    let class = as_this_user();
    let helper_with_main = "class Cell { public static void main(String[] a) {} }\nclass Snake";
    let two_mains = JAVA.edited("public class Main", helper_with_main);
    let uses_cpp_20 = format!("#include <set>\nbool has = std::set<int>().contains(1);\n{CPP}");
    let as_a_module = JAVASCRIPT.edited(r#"require("fs")"#, "fs");
    submit_all(
        &class,
        &[
            ("Snake.java", &two_mains),
            (
                "java/src/app/@x.java",
                "package app; class Start { public static void main(String[] a) { game.Game.main(a); } }",
            ),
            (
                "java/src/game/Game-1.java",
                &format!("package game;\n{}", JAVA.edited("class Main", "class Game")),
            ),
            ("java/src/app/StartTest.java", "import org.junit.Test; class StartTest {}"),
            ("modern.cpp", &uses_cpp_20),
            ("studio/main.cpp", "#include \"pch.h\"\nint main() { return play(); }"),
            ("studio/pch.h", "#pragma once\nextern \"C\" int play();"),
            ("studio/pch.cpp", "#include \"pch.h\""),
            ("studio/play.c", &format!("#include \"pch.h\"\n{}", play_in_c())),
            ("mixed/main.cpp", "extern \"C\" int play();\nint main() { return play(); }"),
            ("mixed/play.c", &format!("int class;\n{}", play_in_c())),
            ("relative.js", &JAVASCRIPT.edited("/dev/stdin", "dev/stdin")),
            ("npm/index.js", "require('./lib/snake');"),
            ("npm/lib/snake.js", &JAVASCRIPT.edited("/dev/stdin", "./dev/stdin")),
            ("npm/snake.test.js", "test()"),
            ("npm/node_modules/jest/index.js", "x"),
            ("module/main.js", "import './snake.js';"),
            ("module/snake.js", &format!("import fs from 'fs';\n{as_a_module}")),
            ("module/package.json", r#"{"type": "module"}"#),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(8);

    let class = as_this_user();
    class.submit("broken.cpp", format!("{uses_cpp_20}\nerror"));
    class.submit("kim.java", &two_mains);
    class.grade(0);
    assert!(class.feedback("broken.cpp").contains("no member named"));
    assert_eq!(class.cells("kim.java", "score"), "100");
}
