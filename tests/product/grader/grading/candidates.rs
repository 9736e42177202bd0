//! Every source that could start a program is tried, and the best result counts.

use super::class::{
    CALLS_PLAY, CPP, JAVA, JAVASCRIPT, PYTHON, RIGHT, as_this_user, off_by_one, play_in_c,
    python_library, submit_all, zip,
};
use crate::support::games::Random;
use crate::support::text::Edit;

const PYCHARM: &str = "def print_hi(name):\n    print(f'Hi, {name}')\n\nif __name__ == '__main__':\n    print_hi('PyCharm')\n";
const INTELLIJ: &str = r#"public class Main { public static void main(String[] args) {
    System.out.printf("Hello and welcome!"); for (int i = 1; i <= 5; i++) System.out.println("i = " + i); } }"#;

/// A program that passes the samples, and fails the hidden suite.
fn keeps_its_apples(right: &str) -> String {
    right.replace("apple[row][col] = 0;", "").replace("apples.remove(head)", "pass")
}

#[test]
fn a_right_script_counts_whatever_lies_beside_it() {
    let class = as_this_user();
    let library = python_library();
    let by_path = "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/parts')\nimport game\ngame.play()";
    submit_all(
        &class,
        &[
            ("check/check.py", "import snake\nprint('done')"),
            ("check/snake.py", PYTHON),
            ("copies/a.py", PYTHON),
            ("copies/b.py", PYTHON),
            ("debug/draw.py", "def draw(:"),
            ("debug/game.py", &library),
            ("debug/run.py", "DEBUG = False\nif DEBUG: import draw\nimport game\ngame.play()"),
            ("driver/snake.py", &library),
            ("driver/test.py", "import snake\nsnake.play()"),
            ("first-try/final.py", PYTHON),
            ("first-try/snake.py", &keeps_its_apples(PYTHON)),
            ("path/parts/game.py", &library),
            ("path/run.py", by_path),
            ("pycharm/coding_test.py", PYTHON),
            ("pycharm/main.py", PYCHARM),
            ("venv/a.py", PYTHON),
            ("venv/env/bin/activate", ""),
            ("zip-and-draft/draft.c", "int main( {"),
            ("zip-and-test/test_snake.py", "import unittest"),
        ],
    );
    for number in 0..20 {
        class.submit(format!("venv/env/lib/python2.7/{number}.py"), PYCHARM.repeat(20));
    }
    for name in ["zip-and-draft/final.zip", "zip-and-test/final.zip"] {
        class.submit(name, zip(&[("a.py", PYTHON.as_bytes())]));
    }
    class.grade(0);
    class.assert_all_accepted(10);
    let files = "snake.py a.py run.py test.py final.py run.py coding_test.py a.py final.zip/a.py final.zip/a.py";
    assert_eq!(class.column("file").join(" "), files);
    assert_eq!(class.cells("pycharm", "note"), "it also has `main.py`");
}

#[test]
fn a_python_module_is_found_wherever_the_students_own_path_led_to_it() {
    let class = as_this_user();
    let library = python_library();
    let entries = ["'../parts'", "os.path.abspath('parts')", r"'C:\\kim\\parts\\'"];
    for (student, entry) in entries.iter().enumerate() {
        let main = format!("import os, sys\nsys.path.insert(0, {entry})\nimport game\ngame.play()");
        class.submit(format!("{student}/app/main.py"), main);
        class.submit(format!("{student}/parts/game.py"), &library);
        class.submit(format!("{student}/old/game.py"), keeps_its_apples(&library));
    }
    // The module has the name of a folder above it.
    class.submit("source-root/game/main.py", "import game\ngame.play()");
    class.submit("source-root/game/src/game.py", &library);
    class.submit("nearest/v2/src/main.py", "import game\ngame.play()");
    class.submit("nearest/v2/game.py", &library);
    class.submit("nearest/v1/src/game.py", keeps_its_apples(&library));
    class.grade(0);
    class.assert_all_accepted(5);
}

#[test]
fn the_compiler_and_the_linker_find_a_c_programs_files() {
    let class = as_this_user();
    let play = play_in_c();
    let calling = |first_lines: &str| format!("{first_lines}\nint main(void) {{ return play(); }}");
    submit_all(
        &class,
        &[
            ("broken/main.c", CALLS_PLAY),
            ("broken/draw.c", "void draw( {"),
            ("broken/play.c", &play),
            ("duplicate/main.c", CALLS_PLAY),
            ("duplicate/a.c", &keeps_its_apples(&play)),
            ("duplicate/b.c", &play),
            ("each-other/src/main.c", &calling("#include \"game/board.h\"")),
            ("each-other/include/game/board.h", "#pragma once\n#include \"game/snake.h\""),
            (
                "each-other/include/game/snake.h",
                &format!("#pragma once\n#include \"game/board.h\"\n{play}"),
            ),
            (
                "macro/main.c",
                &calling(
                    "#define TEXT(x) #x\n#define HEADER(x) TEXT(x.inc)\n#include HEADER(game)",
                ),
            ),
            ("macro/parts/game.inc", &play),
            ("second-main/main.c", CALLS_PLAY),
            ("second-main/snake.c", &format!("{play}\n#if 0\nint main(void) {{}}\n#endif")),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(5);
}

#[test]
fn c_links_as_older_and_newer_compilers_link_it() {
    let (class, play) = (as_this_user(), play_in_c());
    let with_header = |source: &str| format!("#include \"a.h\"\n{source}");
    // A call through this pointer is never inlined.
    let calls_one = |source: &str| {
        source.edited("    int size,", "int (*volatile f)(void) = one; f(); int size,")
    };
    let inline = "inline int one(void) { return 1; }\n";
    submit_all(
        &class,
        &[
            ("common/a.h", "int calls;"),
            ("common/main.c", &with_header(CALLS_PLAY)),
            ("common/play.c", &with_header(&play)),
            (
                "value/main.c",
                &format!("int start;\n{}", RIGHT.edited("length = 1;", "length = start;")),
            ),
            ("value/data.c", "int start = 1;"),
            ("inline.c", &format!("{inline}{}", calls_one(RIGHT))),
            ("inline/main.c", CALLS_PLAY),
            ("inline/play.c", &format!("{inline}{}", calls_one(&play))),
            ("inline-of-c99/a.h", inline),
            ("inline-of-c99/main.c", &with_header(&format!("extern int one(void);\n{CALLS_PLAY}"))),
            ("inline-of-c99/play.c", &with_header(&calls_one(&play))),
            ("initialiser/main.c", "int (*game)(void);\nint main(void) { return game(); }"),
            (
                "initialiser/play.c",
                &format!(
                    "{play}extern int (*game)(void);\n__attribute__((constructor)) void f(void) {{ game = play; }}"
                ),
            ),
            ("initialiser/unused.c", "int play(void) { return 1; }"),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(6);
}

#[test]
#[ignore = "writes 300 MiB"]
fn objects_past_their_limit_are_the_submissions_fault() {
    let class = as_this_user();
    class.submit("kim/main.c", RIGHT);
    class.grade(0);
    class.submit("kim/main.c", CALLS_PLAY);
    for name in ["a", "b", "play"] {
        class.submit(format!("kim/{name}.c"), format!("char {name}[100 << 20] = {{1}};"));
    }
    class.grade(1);
    class.assert_not_graded(
        "kim",
        "`play.c` is left out, as its sources compile to more than 256 MiB",
    );
    assert!(!class.feedback("kim").contains("machine"));
}

#[test]
#[ignore = "needs the five languages"]
fn the_other_languages_find_their_files_too() {
    let class = as_this_user();
    let named = |name: &str| JAVA.edited("class Main", &format!("class {name}"));
    let game = named("Game").edited("void main(String[] args)", "void play()");
    let calls_game = "public class Start { public static void main(String[] a) { Game.play(); } }";
    let as_a_function = format!("module.exports = () => {{ {JAVASCRIPT} }};");
    submit_all(
        &class,
        &[
            ("cpp-helper/main.c", CALLS_PLAY),
            ("cpp-helper/play.cpp", &CPP.edited("int main()", "extern \"C\" int play()")),
            ("all-cpp/main.c", CALLS_PLAY),
            ("all-cpp/play.cpp", &play_in_c()),
            ("initialiser/main.cpp", "int (*game)();\nint main() { return game(); }"),
            (
                "initialiser/play.cpp",
                &(CPP.edited("int main()", "int play()")
                    + "extern int (*game)();\nstatic auto registered = game = play;"),
            ),
            ("deque/Deque.java", "public class Deque {"),
            ("deque/Game.java", &format!("import java.util.Deque;\n{game}")),
            ("deque/Start.java", calls_game),
            ("flattened/Game.java", &format!("package game;\n{game}")),
            ("flattened/Start.java", &format!("package app;\nimport game.Game;\n{calls_game}")),
            ("intellij/src/CodingTest.java", &named("CodingTest")),
            ("intellij/src/Main.java", INTELLIJ),
            (
                "second-class/Board.java",
                &format!("{} public class Board {{}}", game.edited("public class", "class")),
            ),
            ("second-class/Start.java", calls_game),
            ("beside-broken/Draft.java", "public class Draft { oops } class Cell {}"),
            (
                "beside-broken/Other.java",
                &format!("{} public class Other {{}}", game.edited("public class", "class")),
            ),
            ("beside-broken/Start.java", calls_game),
            ("windows/main.js", "require('./Game')();"),
            ("windows/game.js", &as_a_function),
            ("repository/gold/BOJ_3190.java", &named("BOJ_3190")),
        ],
    );
    for number in 10_000..11_000 {
        let solution = INTELLIJ.edited("Main", &format!("BOJ_{number}")) + &" ".repeat(2_000);
        class.submit(format!("repository/gold/BOJ_{number}.java"), solution);
    }
    class.grade(0);
    class.assert_all_accepted(10);
    assert_eq!(class.run("class/intellij --single --main Main.java --out out").code, 0);
    assert_eq!(class.cells("intellij", "file,score"), "src/Main.java,0");
}

#[test]
fn a_tree_of_2000_sources_works() {
    let class = as_this_user();
    (0..2_000).for_each(|number| {
        class.submit(format!("kim/{number}/a.py"), PYTHON.edited("+= 1", "+= 2"))
    });
    submit_all(
        &class,
        &[("kim/뱀/a.py", "import b\nb.play()"), ("kim/뱀/b.py", &python_library())],
    );
    assert_eq!(class.run("class/kim --single --out out").code, 0);
    assert_eq!(class.cells("kim", "file,score"), "뱀/a.py,100");
    assert!(class.cells("kim", "note").ends_with("and 1991 more"));
}

#[test]
fn if_none_passes_the_likeliest_is_graded_and_explained() {
    let class = as_this_user();
    let guarded = python_library().edited("return second", "return second - 1")
        + "if __name__ == '__main__':\n    assert end_second('2 0 0'.split())";
    submit_all(
        &class,
        &[
            ("broken-helper/main.c", CALLS_PLAY),
            ("broken-helper/play.c", "int play(void) { oops }"),
            ("greeting/main.py", &PYCHARM.repeat(9)),
            ("greeting/work.py", "print(9"),
            ("guard/main.py", "import snake\nsnake.play()"),
            ("guard/snake.py", &guarded),
            ("largest/a.py", "print(1)"),
            ("largest/b.py", "print(2) # longer"),
            ("name/3190.py", "print(1)"),
            ("name/b.py", "print(2) # longer"),
            ("samples/a.c", &keeps_its_apples(RIGHT)),
            ("samples/snake.c", &off_by_one()),
            ("unfinished/1000.py", "a, b = map(int, input().split())\nprint(a + b)"),
            ("unfinished/3190.py", "n = input()"),
        ],
    );
    class.grade(0);
    assert_eq!(class.column("file").join(" "), "main.c work.py main.py b.py 3190.py a.c 3190.py");
    assert_eq!(class.column("score"), ["0"; 7]);
    assert_eq!(class.cells("guard", "cause"), "fatal_second_not_counted");
    let feedback = class.feedback("broken-helper");
    assert!(feedback.contains("\n  play.c:1:") && !feedback.contains("submission/"), "{feedback}");
}

#[test]
fn a_solution_among_twelve_other_scripts_gets_its_grade() {
    let class = as_this_user();
    for (student, solution) in [("right", RIGHT), ("wrong", &keeps_its_apples(RIGHT))] {
        class.submit(format!("{student}/work.c"), solution);
        for number in 0..12 {
            class.submit(
                format!("{student}/main{number}.py"),
                format!("print(1){}", " ".repeat(2_000)),
            );
        }
    }
    class.grade(0);
    assert_eq!([class.column("file"), class.column("score")], [["work.c"; 2], ["100", "0"]]);
}

#[test]
fn the_note_says_when_the_file_that_is_named_for_the_puzzle_has_failed() {
    let class = as_this_user();
    submit_all(
        &class,
        &[
            ("book/3190.c", &off_by_one()),
            ("book/book_answer.c", RIGHT),
            ("library/main.py", "import snake\nsnake.play()"),
            ("library/snake.py", &python_library()),
            // The larger one is tried first.
            ("right-first/3190.py", "print(9)"),
            ("right-first/3190_2.py", PYTHON),
            ("two-right/3190.py", PYTHON),
            ("two-right/3190_2.py", PYTHON),
            ("wrong-first/3190.py", &PYTHON.edited("return second", "return second + 1")),
            ("wrong-first/3190_2.py", PYTHON),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(5);
    let notes = [
        "`3190.c` is named for the puzzle, and failed; it also has `3190.c`",
        "it also has `snake.py`",
        "`3190.py` is named for the puzzle, and failed; it also has `3190.py`",
        "it also has `3190_2.py`",
        "`3190.py` is named for the puzzle, and failed; it also has `3190.py`",
    ];
    assert_eq!(class.column("note"), notes);
}

#[test]
fn the_named_file_alone_counts() {
    let class = as_this_user();
    submit_all(
        &class,
        &[
            ("broken/main.c", "int main( {"),
            ("broken/main-2.c", RIGHT),
            ("broken/reference.c", RIGHT),
            ("empty/main.c", ""),
            ("empty/snake.c", RIGHT),
            ("greeting/main.c", "int main() { puts(\"Hi\"); }"),
            ("greeting/snake.c", RIGHT),
            ("large/main.c", &" ".repeat(2 << 20)),
            ("large/snake.c", RIGHT),
            ("other.c", RIGHT),
            ("wrong/main.c", &keeps_its_apples(RIGHT)),
            ("wrong/snake.c", RIGHT),
            ("wrong/Main.kt", ""),
        ],
    );
    let outcome = class.run("class --out out --main main.c");
    assert!(outcome.code == 1 && !outcome.stderr.contains("warning: --main"), "{outcome:?}");
    assert_eq!(class.column("score"), ["0", "0", "0", "", "100", "0"]);
    assert_eq!(class.cells("wrong", "file,note"), "main.c,it also has `snake.c`");
    class.assert_not_graded("large", "`main.c` is larger than 1 MiB");

    let outcome = class.run("class --out out --main mian.c");
    assert!(outcome.stderr.contains("warning: --main `mian.c` names no program"), "{outcome:?}");
    class.assert_all_accepted(6);
}

#[test]
fn a_0_means_that_everything_was_tried() {
    let class = as_this_user();
    let wrong_helper = keeps_its_apples(&play_in_c());
    submit_all(
        &class,
        &[
            ("helpers/main.c", CALLS_PLAY),
            ("helpers/a.c", &wrong_helper),
            ("helpers/b.c", &wrong_helper),
            ("many/main.c", &off_by_one()),
            ("right/a.c", RIGHT),
            ("right/final.rar", ""),
            ("right/final.zip", "not a zip"),
        ],
    );
    (0..50).for_each(|number| class.submit(format!("many/{number}.c"), "int main() {}"));
    let archives = ["7z", "egg", "rar", "tar.gz", "zip"];
    for ending in archives {
        class.submit(format!("{ending}/main.c"), off_by_one());
        class.submit(format!("{ending}/final.{ending}"), "");
    }
    class.grade(1);
    assert_eq!(class.cells("right", "score"), "100");
    class.assert_not_graded("helpers", "the linker had to choose among `a.c`, `b.c`");
    class.assert_not_graded(
        "many",
        "wrong_answer, with 0 of 50 tests passed, but only 50 of its 51 programs",
    );
    for ending in archives {
        class.assert_not_graded(ending, &format!("`final.{ending}`"));
        assert!(class.cells(ending, "note").contains("--main"));
        let feedback = class.feedback(ending);
        assert!(feedback.contains("Suspect: fatal_second_not_counted"), "{feedback}");
        assert!(!feedback.contains("--main") && !feedback.contains("--single"), "{feedback}");
    }

    // `--main` settles which file is the program, but not which helper it uses.
    assert_eq!(class.run("class --out out --main main.c").code, 1);
    class.assert_not_graded("helpers", "the linker had to choose");
    assert_eq!(class.column("score").iter().filter(|score| *score == "0").count(), 6);
}

#[test]
fn a_file_that_gets_100_alone_never_gets_0_whatever_is_put_beside_it() {
    let names = [
        "snake.c",
        "main.c",
        "stdio.h",
        "a.h",
        "a-1.c",
        "snake.py",
        "main.py",
        "collections.py",
        "sys.py",
        "sitecustomize.py",
        "__init__.py",
        "pyvenv.cfg",
        "CMakeCache.txt",
        "final.zip",
        "final.7z",
        "test.c",
        "3190/a.py",
        "../main.py",
        "../snake.c",
    ];
    let (wrong, weak) = (off_by_one(), keeps_its_apples(RIGHT));
    let contents = [
        "",
        "main(",
        "\0\u{1}",
        "print(9)",
        "raise SystemExit(1)",
        PYCHARM,
        CALLS_PLAY,
        &wrong,
        &weak,
    ];
    let (class, mut random) = (as_this_user(), Random::new(30));
    for student in 0..12 {
        for _ in 0..=random.below(8) {
            class.submit(format!("{student}/work/{}", random.pick(&names)), random.pick(&contents));
        }
        let (name, right) = random.pick(&[
            ("a.c", RIGHT),
            ("test.c", RIGHT),
            ("test_a.py", PYTHON),
            ("sys.py", PYTHON),
        ]);
        class.submit(format!("{student}/work/{name}"), right);
    }
    class.grade(0);
    class.assert_all_accepted(12);
}
