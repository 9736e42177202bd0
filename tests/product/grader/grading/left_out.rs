//! Every file is accounted for. Code that is left out never lets a submission get 0.

use super::class::{
    PYTHON, RIGHT, as_this_user, play_in_c, python_library, stored_zip, submit_all, zip,
};

/// A source that fails at once, which is the cheapest way to get a 0.
const BROKEN: &str = "int main( {";

#[test]
fn a_file_that_could_be_a_program_is_named_in_place_of_a_0() {
    let class = as_this_user();
    let files = [
        ("snake.ipynb", r#"{"cells": []}"#),
        ("Main.kt", "fun main() {}"),
        ("hw.py.txt", PYTHON),
        ("3190. 뱀", PYTHON),
        ("code.txt", RIGHT),
        (".solution", PYTHON),
        ("solution.h", RIGHT),
    ];
    for (student, (name, content)) in files.iter().enumerate() {
        class.submit(format!("{student}/main.c"), BROKEN);
        class.submit(format!("{student}/{name}"), content);
    }
    submit_all(&class, &[("link/main.c", BROKEN), ("right/a.c", RIGHT), ("right/Main.kt", "")]);
    std::os::unix::fs::symlink("../right/a.c", class.path("class/link/a.c")).unwrap();
    class.grade(1);
    for (student, (name, _)) in files.iter().enumerate() {
        class.assert_not_graded(&student.to_string(), &format!("`{name}` may be a program"));
    }
    class.assert_not_graded("link", "`a.c` is a link");
    assert_eq!(class.cells("right", "score"), "100");
}

#[test]
fn a_jar_could_be_code_unless_it_has_no_sources() {
    let class = as_this_user();
    for (student, jar) in [
        ("damaged", b"PK".to_vec()),
        ("library", zip(&[("org/junit/Test.class", b""), ("META-INF/MANIFEST.MF", b"")])),
        ("sources", zip(&[("src/Snake.java", b"")])),
    ] {
        class.submit(format!("{student}/main.c"), BROKEN);
        class.submit(format!("{student}/work.jar"), jar);
    }
    class.grade(1);
    class.assert_not_graded("damaged", "cannot open `work.jar`");
    class.assert_not_graded("sources", "`work.jar` has sources in it");
    assert_eq!(class.cells("library", "score"), "0");
}

#[test]
fn reports_pictures_inputs_makefiles_and_settings_raise_no_doubt() {
    let class = as_this_user();
    let large_input = "1 2\n".repeat(1 << 19);
    for (name, content) in [
        ("main.c", r#"int main( { freopen("input.txt", "r", stdin);"#),
        ("used.c", "#include \"Used.h\""),
        ("used.h", BROKEN),
        ("report.md", RIGHT),
        ("README", PYTHON),
        ("notes.txt", "It prints the second (see the outputs)."),
        ("snake.png", "\u{89}PNG\0"),
        ("snake", "\u{7f}ELF\0printf("),
        ("3190", "6\n0\n1\n3 D\n"),
        ("input.txt", &large_input),
        ("Makefile", "all:\n\tgcc main.c"),
        ("build.gradle.kts", r#"println("built")"#),
        ("snake.vcxproj", "<Project/>"),
        (".vscode/tasks.json", "{}"),
        (".eslintrc.js", "module.exports = {};"),
        ("module-info.java", "module a {}"),
        ("env/pyvenv.cfg", ""),
        ("env/bin/tool", "print('usage')"),
    ] {
        class.submit(format!("kim/{name}"), content);
    }
    assert_eq!(class.run("class/kim --single --out out").code, 0);
    assert_eq!(class.cells("kim", "verdict,score"), "compile_error,0");
}

#[test]
fn a_program_is_tried_under_an_odd_name_or_in_an_environments_folder() {
    let class = as_this_user();
    class.submit("dots.zip", zip(&[("../hw.c", RIGHT.as_bytes()), ("test.c", b"")]));
    submit_all(
        &class,
        &[
            ("hidden/.hw.c", RIGHT),
            ("hidden/main.c", BROKEN),
            ("lib/pyvenv.cfg", ""),
            ("lib/main.py", "from lib.game import play\nplay()"),
            ("lib/lib/game.py", &python_library()),
            ("lib/lib/python3.12/installed.py", "print(1)"),
            ("scripts/pyvenv.cfg", ""),
            ("scripts/main.py", "print('Hi')"),
            ("scripts/scripts/snake.py", PYTHON),
            ("scripts/scripts/activate_this.py", "print(1)"),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(4);
    assert_eq!(class.column("file"), ["hw.c", ".hw.c", "main.py", "scripts/snake.py"]);
    assert!(
        class
            .column("note")
            .iter()
            .all(|note| !note.contains("installed") && !note.contains("activate"))
    );
}

#[test]
fn an_included_file_is_copied_before_pictures_or_else_named() {
    let class = as_this_user();
    let main = "#include \"play.txt\"\nint main(void) { return play(); }";
    let picture = vec![0; 1 << 20];
    let (pictures, play): (Vec<_>, _) =
        ((0..65).map(|number| format!("{number}.png")).collect(), play_in_c());
    let mut files = vec![("main.c", main.as_bytes()), ("play.txt", play.as_bytes())];
    files.extend(pictures.iter().map(|name| (&**name, &picture[..])));
    class.submit("pictures.zip", zip(&files));
    class.submit("large/main.c", format!("#include \"Moves.dat\"\n{RIGHT}"));
    class.submit("large/moves.dat", " ".repeat(2 << 20));
    for flag in ["", " --main main.c"] {
        assert_eq!(class.run(&format!("class --out out{flag}")).code, 1);
        assert_eq!(class.cells("pictures.zip", "score"), "100");
        class.assert_not_graded("large", "`moves.dat` is larger than 1 MiB");
    }
}

#[test]
fn a_zip_of_10000_files_is_within_the_limit() {
    let class = as_this_user();
    let names: Vec<_> = (1..10_000).map(|number| format!("{number}.png")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (&**name, &b""[..])).collect();
    files.push(("a.c", RIGHT.as_bytes()));
    class.write("kim.zip", stored_zip(&files));
    assert_eq!(class.run("kim.zip --single --out out").code, 0);
    class.assert_all_accepted(1);
}
