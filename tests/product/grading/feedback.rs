//! What a student is told, and what the table says of a wrong program.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::json;
use snake_judge::{Game, SuiteKind, generate};

use super::class::{PYTHON, RIGHT, SEED, as_each_user, as_this_user, off_by_one, right_after};
use super::limits::on_the_smallest_test;
use crate::support::text::Edit;

const MARKS: &str = "verdict,score,passed,total,right_last_number,cause";

fn inputs(kind: SuiteKind, seed: i64) -> Vec<String> {
    generate(kind, seed, 50).map(|test| test.puzzle.to_string()).collect()
}

fn open_inputs() -> Vec<String> {
    [inputs(SuiteKind::Public, 0), inputs(SuiteKind::Lessons, 0)].concat()
}

const READS_ITS_INPUT: &str = "static char text[9999]; pread(0, text, sizeof text - 1, 0);";

/// The right program, which first does `action` unless its test is a public one or a lesson.
fn when_hidden(action: &str) -> String {
    let known: Vec<_> =
        open_inputs().iter().map(|input| format!("!strcmp(text, {input:?})")).collect();
    right_after(&format!("{READS_ITS_INPUT} if (!({})) {{ {action} }}", known.join(" || ")))
}

#[test]
fn the_score_is_all_or_nothing_and_the_cause_is_a_suspect_or_else_a_lesson() {
    as_each_user(|class| {
        class.submit("right.c", RIGHT);
        class.submit("off.c", off_by_one());
        class.submit("chatty.c", right_after(r#"printf("N? ");"#));
        class.submit("crashes.c", "int main() { return *(volatile int *) 0; }");
        class.submit("broken.c", "int main( { \x1b[2J");
        class.grade(0);
        assert_eq!(class.cells("right.c", MARKS), "accepted,100,50,50,50,");
        assert_eq!(class.cells("off.c", MARKS), "wrong_answer,0,0,50,0,fatal_second_not_counted");
        assert_eq!(class.cells("chatty.c", MARKS), "wrong_answer,0,0,50,50,extra_text");
        assert_eq!(class.cells("crashes.c", MARKS), "runtime_error,0,0,50,0,no_output");
        assert_eq!(class.cells("broken.c", MARKS), "compile_error,0,0,50,0,");

        assert_snapshot!("feedback", class.feedback("off.c"));
        let compiler = class.feedback("broken.c");
        assert!(compiler.contains("Main.c:1:") && !compiler.contains('\x1b'), "{compiler}");
        for (name, score, status) in [("right.c", 100, "passed"), ("off.c", 0, "failed")] {
            let test = json!({"name": "Snake", "score": score, "max_score": 100, "status": status, "output": class.feedback(name), "output_format": "text"});
            assert_eq!(class.gradescope(name), json!({"score": score, "tests": [test]}));
        }
    });
}

#[test]
fn nothing_of_a_hidden_run_reaches_the_feedback() {
    as_each_user(|class| {
        let (open_inputs, read) = (open_inputs(), READS_ITS_INPUT);
        let leak = r#"printf("LEAK %s", text); fprintf(stderr, "LEAK %s", text);"#;
        class.submit("prints.c", when_hidden(leak));
        class.submit("crashes.c", when_hidden(&format!("{leak} return 99;")));
        class.submit(
            "echoes.c",
            right_after(&format!("{read} fputs(text, stderr); return !puts(text);")),
        );

        let outcome = class.grade(0);
        assert_eq!(class.column("score"), ["0"; 3]);
        assert!(class.feedback("prints.c").contains("passes the public tests and the lessons"));
        assert_eq!(class.cells("prints.c", "cause"), "extra_text");
        let mut shown = vec![outcome.stdout, outcome.stderr, class.read("out/table.csv")];
        shown.extend(class.column("submission").iter().map(|name| class.feedback(name)));
        let words = shown.concat().split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            !words.contains("LEAK")
                && !words.contains("code 99")
                && !words.contains(&SEED.to_string()),
            "{words}"
        );
        for hidden in
            inputs(SuiteKind::Hidden, SEED).iter().filter(|input| !open_inputs.contains(input))
        {
            assert!(!words.contains(&hidden.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
    });
}

#[test]
fn a_hidden_run_cannot_mark_its_files_for_a_later_run() {
    // A hidden run reads the file, and fails. Any later run that sees the mark says so.
    let marks = |path: &str| {
        let program =
            when_hidden(r#"if (read(open(path, O_RDONLY), text, 1) == 1) return puts("0") < 0;"#);
        let looks = r#"struct stat s; stat(path, &s); if (s.st_atim.tv_sec * 1e9 + s.st_atim.tv_nsec > s.st_ctim.tv_sec * 1e9 + s.st_ctim.tv_nsec) return puts("LEAK") < 0;"#;
        program
            .edited(READS_ITS_INPUT, &format!("char path[999] = \"\"; {path} {READS_ITS_INPUT}"))
            .edited("    int size,", &format!("{looks} int size,"))
    };
    let class = as_this_user();
    let in_the_tree = marks(r#"strcpy(path, __FILE__); strcpy(strrchr(path, '/'), "/bit");"#);
    for (name, content) in
        [("a.c", &*format!("#include \"a.h\"\n{in_the_tree}")), ("a.h", ""), ("bit", "0")]
    {
        class.submit(format!("tree/{name}"), content);
    }
    class.submit(
        "script.py",
        format!("{MARKS_ITS_FOLDER}{PYTHON}")
            .edited("OPEN_INPUTS", &format!("{:?}", open_inputs())),
    );

    // The second candidate passes only if it can see the first one's mark.
    let needs_the_mark = in_the_tree.edited(r#"== 1) return puts("0") < 0;"#, "< 0) {}").edited(
        r#"tv_nsec) return puts("LEAK") < 0;"#,
        r#"tv_nsec) {} else return puts("0") < 0;"#,
    );
    for (name, content) in [
        ("snake.c", &*format!("#include \"a.h\"\n{in_the_tree}")),
        ("b.c", &format!("#include \"a.h\"\n{needs_the_mark}")),
        ("a.h", ""),
        ("bit", "0"),
    ] {
        class.submit(format!("two/{name}"), content);
    }
    class.grade(0);
    assert_eq!(class.column("score"), ["0"; 3]);
    for name in class.column("submission") {
        let feedback = class.feedback(&name);
        assert!(feedback.contains("passes the public tests and the lessons"), "{name}: {feedback}");
    }
}

/// The same for a source that is built alone. It marks the compiler's output, which Python does not read.
const MARKS_ITS_FOLDER: &str = "import io, os, sys
text, path = sys.stdin.read(), __file__ + 'c'
sys.stdin = io.StringIO(text)
if text not in OPEN_INPUTS: open(path, 'rb').read(); print(0)
elif os.stat(path).st_atime_ns > os.stat(path).st_ctime_ns: print('LEAK')
";

#[test]
fn the_evidence_has_what_an_appeal_needs_and_is_the_teachers_alone() {
    let class = as_this_user();
    class.submit("broken.c", "int main( {");
    class.submit("off.c", off_by_one());
    class.submit("raises.py", "print('a\\n\\x1b[2J')\nraise ValueError('oh')");
    class.submit("right.py", PYTHON);
    class.submit("essay.pdf", "");
    class.grade(1);
    assert_eq!(class.names_in("out/.evidence"), ["broken.c.txt", "off.c.txt", "raises.py.txt"]);
    assert_eq!(fs::metadata(class.path("out/.evidence")).unwrap().permissions().mode() & 0o077, 0);
    let assert_has = |name: &str, parts: &[&str]| {
        let evidence = class.read(&format!("out/.evidence/{name}.txt"));
        parts.iter().for_each(|part| assert!(evidence.contains(part), "{part}: {evidence}"));
    };
    assert_has("broken.c", &["tool: gcc", " -std=gnu11 -O2 ", "exited with code 1", "error: "]);
    assert_has(
        "raises.py",
        &["tool: python3 3.", "\nrun: /", "printed:\n  a\n  \\u{1b}[2J\n", "ValueError: oh"],
    );
    for (number, test) in generate(SuiteKind::Hidden, SEED, 50).enumerate() {
        let answer = Game::play(&test.puzzle).ending.end_second;
        let input = if number == 0 { format!("input:\n{}", test.puzzle) } else { String::new() };
        let outputs = format!("expected: {answer}\nprinted: {}\n{input}", answer - 1);
        let heading = format!("Test {}: wrong_answer\nThe program exited with code 0", test.name);
        assert_has("off.c", &[&heading, &outputs]);
    }
    assert_eq!(class.names_in("out/off.c"), ["feedback.txt", "results.json"]);

    class.write("off.c", RIGHT);
    class.run("off.c --single --out out");
    assert!(!class.path("out/.evidence/off.c.txt").exists());
}

#[test]
fn the_cause_of_a_program_that_never_gets_to_the_game_is_a_clue() {
    let class = as_this_user();
    class.submit("file.py", format!("import sys\nsys.stdin = open('input.txt')\n{PYTHON}"));
    class.submit(
        "sentence.c",
        RIGHT.edited(r#""%d\n", second"#, r#""It ends after %d s.", second"#),
    );
    class.grade(0);
    assert_eq!(class.column("cause"), ["reads_a_file", "extra_text"]);
    assert!(class.column("submission").iter().all(|name| !class.feedback(name).contains("Lesson")));
}

#[test]
fn a_failing_c_program_is_shown_its_command_and_the_warnings_that_point_at_bugs() {
    let class = as_this_user();
    let has_bugs = "int count(void) { int unused; scanf(\"%*d\"); }\nint main() { count(); }";
    class
        .submit("my snake.c", format!("#define _FORTIFY_SOURCE 2\n#include <stdio.h>\n{has_bugs}"));
    class.submit("rare.c", on_the_smallest_test("return 1;"));
    class.submit("really-cpp.c", "#include <deque>\nint main() {}");
    class.grade(0);

    let feedback = class.feedback("my snake.c");
    let (start, rest) = feedback.split_once("my snake.c:3:").unwrap();
    assert!(start.contains("gcc -std=gnu11 -O2 -DONLINE_JUDGE -DBOJ -o Main 'my snake.c' -lm"));
    assert!(rest.contains("[-Wreturn-type]") && !feedback.contains("unused"), "{feedback}");
    assert!(!feedback.contains("sanitize"));
    let feedback = class.feedback("rare.c");
    assert!(feedback.contains("-fsanitize=address") && feedback.contains("snake-judge test"));
    assert!(class.feedback("really-cpp.c").contains("Rename it to end in .cpp"));
}

#[test]
fn a_compile_error_has_the_first_error_as_its_note_and_names_what_only_visual_studio_has() {
    let class = as_this_user();
    let many_warnings = "#warning a line that fills the compiler's messages\n".repeat(50);
    class.submit("late.c", format!("{many_warnings}#error first\n{many_warnings}#error second"));
    class.submit("print.py", "print 9");
    class.submit("scanf_s.c", RIGHT.replace("scanf", "scanf_s"));
    class.submit("stdafx.h.c", format!("#include \"stdafx.h\"\n{RIGHT}"));
    class.submit("SDKDDKVer.h/a.c", format!("#include \"stdafx.h\"\n{RIGHT}"));
    class.submit("SDKDDKVer.h/stdafx.h", "#include <SDKDDKVer.h>");
    class.grade(0);
    assert!(
        class
            .cells("late.c", "note")
            .starts_with("Main.c:51:2: error: #error first; the compiler is ")
    );
    assert!(class.cells("print.py", "note").starts_with("SyntaxError: Missing parentheses"));
    assert!(class.cells("scanf_s.c", "note").contains("undefined reference to `scanf_s'"));
    for row in ["scanf_s.c", "stdafx.h.c", "SDKDDKVer.h"] {
        let advice = format!("Only Visual Studio has `{}`", row.trim_end_matches(".c"));
        assert!(class.feedback(row).contains(&advice), "{}", class.feedback(row));
    }
}

#[test]
fn a_program_that_is_only_too_slow_is_told_so_first() {
    let class = as_this_user();
    class.submit("slow.c", on_the_smallest_test("for (;;);"));
    class.submit("secretly.c", when_hidden("for (;;);"));
    class.grade(0);
    let feedback = class.feedback("slow.c");
    let first =
        "failed.\n\nThe program used more than 1 s of CPU time, on a game that ends at second 3.\n";
    assert!(feedback.contains(first), "{feedback}");
    assert!(!feedback.contains("No known mistake") && !feedback.contains("sanitize"), "{feedback}");
    let first =
        "tests passed\n\nThe program ran out of time on a hidden test. It has 1 s of CPU time.\n";
    assert!(class.feedback("secretly.c").contains(first), "{}", class.feedback("secretly.c"));
}
