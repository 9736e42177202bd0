//! Edits and results from `--single` stay for as long as the student's code is the same.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::class::{Class, RIGHT, as_each_user, as_this_user, submit_all, zip};
use super::exports::zip_with_raw_names;
use crate::support::text::Edit;

/// Types 77 as the score of every row.
fn type_scores(class: &Class) {
    let mut table = class.read("out/table.csv");
    for verdict in ["accepted,100", "wrong_answer,0", "compile_error,0", "not_graded,"] {
        let (name, _) = verdict.split_once(',').unwrap();
        table = table.replace(&format!(",{verdict},"), &format!(",{name},77,"));
    }
    class.write("out/table.csv", table);
}

#[track_caller]
fn assert_scores_stay(class: &Class, args: &str, rows: usize) {
    let outcome = class.run(&format!("{args} --out out"));
    assert_eq!(class.column("score"), vec!["77"; rows], "{outcome:?}");
    assert!(outcome.code == 0 && !class.path("out/replaced.csv").exists(), "{outcome:?}");
}

fn rename(class: &Class, from: &str, to: &str) {
    fs::rename(class.path("class").join(from), class.path("class").join(to)).unwrap();
}

#[test]
fn a_receipt_is_no_file_of_the_students() {
    let class = as_this_user();
    let download = |grade: &str| {
        for (user, file) in [("kim", "a.c"), ("lee", "essay.pdf")] {
            let attempt = format!("HW_{user}_attempt_2026-11-06-10-15-00");
            class.submit(format!("{attempt}_{file}"), "#error");
            class.submit(format!("{attempt}.txt"), format!("print(1)\nCurrent Grade: {grade}"));
        }
    };
    download("Needs Grading");
    class.run("class --lms blackboard --out out");
    assert_eq!(class.column("verdict"), ["compile_error", "not_graded"]);
    type_scores(&class);
    download("77");
    assert_scores_stay(&class, "class --lms blackboard", 2);
}

#[test]
fn what_a_compiler_or_word_leaves_and_a_new_report_change_no_edit_and_no_single_result() {
    let class = as_this_user();
    submit_all(
        &class,
        &[("essay/report.docx", "text"), ("fixed/a.c", "#error"), ("kim/a.c", RIGHT)],
    );
    class.submit("lone.docx", "text");
    class.grade(1);
    class.write("fix.c", RIGHT);
    class.run("fix.c --single --name fixed --out out");
    fs::remove_file(class.path("out/replaced.csv")).unwrap();
    type_scores(&class);
    class.write("out/kim/feedback.txt", "Late.");

    let compiled = class.as_user("gcc").args(["class/kim/a.c", "-o", "a.out"]).status();
    assert!(compiled.unwrap().success());
    for student in ["fixed", "kim"] {
        class.submit(format!("{student}/a.out"), fs::read(class.path("a.out")).unwrap());
        class.submit(format!("{student}/Main.class"), b"\xca\xfe\xba\xbe\0\0println");
        class.submit(format!("{student}/report.md"), RIGHT);
        class.submit(format!("{student}/junit.jar"), zip(&[("Test.class", b"")]));
    }
    for name in ["essay/~$report.docx", "fixed/~$report.docx", "kim/~$report.docx", "~$lone.docx"] {
        class.submit(name, "the teacher");
    }
    assert_scores_stay(&class, "class", 4);
    assert_eq!(class.cells("fixed", "file,verdict"), "fix.c,accepted");
    assert_eq!(class.feedback("kim"), "Late.");
}

#[test]
fn names_and_folders_are_no_part_of_the_code() {
    let class = as_this_user();
    class.submit("kim_11_70_snake.c", "#error");
    class.run("class --lms canvas --out out");
    type_scores(&class);
    rename(&class, "kim_11_70_snake.c", "kim_LATE_11_90_snake-1.c");
    assert_scores_stay(&class, "class --lms canvas", 1);
    assert_eq!(class.cells("kim_11", "file"), "snake-1.c");

    let (class, folder) = (as_this_user(), "Kim_7_assignsubmission_file");
    class.submit(format!("{folder}/src/a.c"), "#error");
    class.run("class --lms moodle --out out");
    type_scores(&class);
    rename(&class, &format!("{folder}/src/a.c"), &format!("{folder}_a.c"));
    fs::remove_dir_all(class.path("class").join(folder)).unwrap();
    assert_scores_stay(&class, "class --lms moodle", 1);

    let class = as_this_user();
    class.submit("kim.zip", zip_with_raw_names(&[b"\xb9\xec\xb9\xec.c"]));
    class.grade(0);
    type_scores(&class);
    assert_scores_stay(&class, "class --zip-encoding cp949", 1);
    assert_eq!(class.cells("kim.zip", "file"), "뱀뱀.c");
}

#[test]
fn a_change_to_any_file_that_could_be_code_replaces_the_row() {
    let class = as_this_user();
    let names = ["a.h", "a.ipynb", "a.jar", "a.kt", "a.tar", "code.txt", "in.dat", "inner.dat"];
    let upload = |text: &str| {
        for name in names {
            class.submit(format!("{name}/main.c"), "#include \"in.dat\"\n#error");
            class.submit(format!("{name}/in.dat"), "#include \"inner.dat\"\n");
            class.submit(format!("{name}/inner.dat"), "");
            let content = match name {
                "a.jar" => zip(&[("A.java", text.as_bytes())]),
                "code.txt" => format!("print({text})").into(),
                _ => format!("// {text}").into(),
            };
            class.submit(format!("{name}/{name}"), content);
        }
    };
    upload("first");
    class.grade(1);
    type_scores(&class);
    upload("second");
    class.grade(1);
    assert_eq!(class.rows_of("out/replaced.csv").len(), names.len());
    assert!(!class.column("score").contains(&"77".to_owned()));
}

#[test]
fn with_the_same_code_only_another_verdict_replaces_the_edits() {
    let class = as_this_user();
    let is_wrong = format!("(second % 2 && !access({:?}, F_OK))", class.path("odd"));
    let source =
        RIGHT.edited(r#"\n", second"#, &format!(r#"\n", second + (second == 3 || {is_wrong})"#));
    class.submit("kim/a.c", format!("#include <unistd.h>\n{}", source.edited("== 3", "< 30")));
    class.submit("lee/snake.c", format!("#include <cstdio>\n{RIGHT}"));
    class.grade(0);
    type_scores(&class);
    let passed = || class.cells("kim", "passed").parse::<u8>().unwrap();
    let before = passed();

    class.write("odd", "");
    assert_scores_stay(&class, "class --regrade", 2);
    assert!(passed() < before);
    rename(&class, "lee/snake.c", "lee/snake.cpp");
    assert!(class.grade(0).stderr.contains("the score was 77 and is now 100"));
    assert_eq!(class.column("score"), ["77", "100"]);
}

#[test]
fn a_file_that_is_unreadable_for_a_moment_is_a_fault_of_the_machine() {
    as_each_user(|class| {
        // Root reads any file.
        if rustix::process::geteuid().is_root() && !class.is_another_user() {
            return;
        }
        let names = ["a.c", "b.ipynb", "c.pdf"];
        names.iter().for_each(|name| class.submit(name, "#error"));
        class.grade(1);
        type_scores(class);
        let table = class.read("out/table.csv");
        for (mode, faults) in [(0o000, 3), (0o600, 0)] {
            for name in names {
                let path = class.path("class").join(name);
                fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
            }
            let stderr = class.run("class --out out").stderr;
            assert_eq!(stderr.matches("a fault of the machine").count(), faults, "{stderr}");
            assert_eq!(class.read("out/table.csv"), table);
        }
    });
}
