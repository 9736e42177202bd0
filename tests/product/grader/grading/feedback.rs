//! What a student is told, and what the table says of a wrong program.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;
use serde_json::json;
use snake_judge::{Game, SuiteKind, generate};

use super::class::{
    PYTHON, RIGHT, as_each_user, as_this_user, off_by_one, right_after, submit_all,
};
use super::limits::on_the_smallest_test;
use crate::support::text::Edit;

const MARKS: &str = "verdict,score,passed,total,right_last_number,cause";

/// The right program, which first does `action` on a board of 2×2 with 100 turns. The hidden suite has one
/// such test, and neither the samples nor the lessons have any.
fn on_a_rare_test(action: &str) -> String {
    on_the_smallest_test(action).edited("count == 1)", "count == 100)")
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
        assert!(compiler.contains("broken.c:1:") && !compiler.contains('\x1b'), "{compiler}");
        for (name, score, status) in [("right.c", 100, "passed"), ("off.c", 0, "failed")] {
            let test = json!({"name": "Snake", "score": score, "max_score": 100, "status": status, "output": class.feedback(name), "output_format": "text"});
            assert_eq!(class.gradescope(name), json!({"score": score, "tests": [test]}));
        }
    });
}

#[test]
fn a_program_that_fails_one_rare_test_is_shown_that_test() {
    let class = as_this_user();
    let rare = on_a_rare_test(r#"return puts("77777") < 0;"#);
    // The first lesson's game is smaller, and is the report's example.
    let with_lesson = rare.edited(
        "    const int down",
        "if (size == 2 && turn_at[9] == 'L' && second == 9) return 0;\nconst int down",
    );
    submit_all(&class, &[("rare.c", &rare), ("with-lesson.c", &with_lesson)]);
    class.grade(0);
    assert!(class.feedback("with-lesson.c").contains("Lesson: straight"));
    for name in ["rare.c", "with-lesson.c"] {
        let mut tests = generate(SuiteKind::Hidden, class.seed_of(name), 50);
        let test =
            tests.find(|test| test.name.ends_with("100-turns-on-the-smallest-board")).unwrap();
        let answer = Game::play(&test.puzzle).ending.end_second;
        let (shown, feedback) = (
            format!("\n\n{}\nexpected {answer}, found 77777\n", test.puzzle),
            class.feedback(name),
        );
        assert!(
            feedback.matches(&shown).count() == 1 && !feedback.contains("sample"),
            "{feedback}"
        );
    }
}

#[test]
fn a_sample_that_fails_is_named() {
    let class = as_this_user();
    class.submit(
        "a.py",
        PYTHON
            .edited("apples.remove(head)", "pass")
            .edited("return second", "return second + (second == 21)"),
    );
    class.grade(0);
    let line = "tests passed\nIt also fails the puzzle's sample 2, whose answer is 21.\n\n";
    assert!(class.feedback("a.py").contains(line), "{}", class.feedback("a.py"));
}

#[test]
fn the_evidence_has_what_an_appeal_needs_and_is_in_a_private_folder() {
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
        let evidence = class.evidence(name);
        parts.iter().for_each(|part| assert!(evidence.contains(part), "{part}: {evidence}"));
    };
    assert_has("broken.c", &["tool: gcc", " -std=gnu11 -O2 ", "exited with code 1", "error: "]);
    assert_has(
        "raises.py",
        &["tool: python3 3.", "\nrun: /", "printed:\n  a\n  \\u{1b}[2J\n", "ValueError: oh"],
    );
    for (number, test) in generate(SuiteKind::Hidden, class.seed_of("off.c"), 50).enumerate() {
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
    let (_, rest) = feedback.split_once("my snake.c:3:").unwrap();
    assert!(rest.contains("gcc -std=gnu11 -O2 -DONLINE_JUDGE -DBOJ -o Main 'my snake.c' -lm"));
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
            .starts_with("late.c:51:2: error: #error first; the compiler is ")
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
    class.submit("rarely.c", on_a_rare_test("for (;;);"));
    class.grade(0);
    let feedback = class.feedback("slow.c");
    let first =
        "passed\n\nThe program used more than 1 s of CPU time, on a game that ends at second 3.\n";
    assert!(feedback.contains(first), "{feedback}");
    assert!(!feedback.contains("No known mistake") && !feedback.contains("sanitize"), "{feedback}");
    let first =
        "passed\n\nThe program used more than 1 s of CPU time, on a game that ends at second ";
    assert!(class.feedback("rarely.c").contains(first), "{}", class.feedback("rarely.c"));
}
