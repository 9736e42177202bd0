//! An edit belongs to the code that it was typed for.

use super::class::{Class, RIGHT, as_this_user, off_by_one};
use crate::support::text::Edit;

/// The teacher has typed 0 for a draft notebook, and 90 for a missing semicolon.
fn class_with_typed_scores() -> Class {
    let class = as_this_user();
    class.submit("kim.ipynb", "draft");
    class.submit("lee.c", "int main(void) { return 0 }");
    class.submit("park.c", "#error first");
    class.grade(1);
    class.edit_table("kim.ipynb,,not_graded,", "kim.ipynb,,not_graded,0");
    class.edit_table("lee.c,compile_error,0", "lee.c,compile_error,90");
    class
}

fn upload_again(class: &Class) {
    class.submit("kim.ipynb", "finished");
    class.submit("lee.c", "int main( {");
    class.submit("park.c", "#error second");
}

#[test]
fn changed_code_replaces_its_row_whatever_its_verdict() {
    let class = class_with_typed_scores();
    let table = class.read("out/table.csv").replace('\n', ",mine\n");
    class.write("out/table.csv", table);
    class.write("out/kim.ipynb/feedback.txt", "Finish it.");
    assert_eq!(class.run("class --out out --regrade").code, 0);
    assert_eq!(class.column("score"), ["0", "90", "0"]);

    upload_again(&class);
    let stderr = class.grade(1).stderr;
    assert_eq!(class.column("score"), ["", "0", "0"]);
    assert_eq!(class.column("mine"), ["mine"; 3]);
    let replaced = class.rows_of("out/replaced.csv");
    let mut scores: Vec<_> =
        replaced.iter().map(|row| (&*row["submission"], &*row["score"])).collect();
    scores.sort();
    assert_eq!(scores, [("kim.ipynb", "0"), ("lee.c", "90"), ("park.c", "0")]);
    for (name, is_told) in [("kim.ipynb", true), ("lee.c", true), ("park.c", false)] {
        let line = stderr.lines().find(|line| line.contains(&format!("] {name}: "))).unwrap();
        assert_eq!(line.contains("with your edits, is in replaced.csv"), is_told, "{line}");
    }
    assert!(class.feedback("kim.ipynb").starts_with("not_graded"));
    assert_eq!(class.read("out/.replaced/kim.ipynb/1/feedback.txt"), "Finish it.");
}

#[test]
fn edits_can_be_typed_again_but_do_not_come_back_with_an_old_copy_of_the_table() {
    let class = class_with_typed_scores();
    let note = class.cells("kim.ipynb", "note");
    class.edit_table(&note, "see me");
    let opened = class.read("out/table.csv");
    upload_again(&class);
    class.grade(1);
    // The notebook's row is just what typing its edits again would give.
    class.write("out/table.csv", opened);
    assert!(class.grade(0).stderr.contains("the row of `lee.c` was an old copy"));
    assert_eq!(class.column("score"), ["0", "0", "0"]);
    assert_eq!(class.cells("kim.ipynb", "note"), "see me");
}

#[test]
fn an_edit_of_a_single_result_belongs_to_the_files_that_were_graded() {
    let class = class_with_typed_scores();
    let score_after = |path: &str| {
        assert_eq!(class.run(&format!("{path} --single --name lee.c --out out")).code, 0);
        class.cells("lee.c", "score")
    };
    assert_eq!(score_after("class/lee.c"), "90");
    class.write("late.c", "#error late");
    assert_eq!(score_after("late.c"), "0");
    class.edit_table("late.c,compile_error,0", "late.c,compile_error,80");
    assert_eq!(score_after("late.c"), "80");
    assert_eq!(score_after("class/lee.c"), "90");
}

#[test]
fn replaced_rows_have_a_time_and_a_reason() {
    let class = as_this_user();
    let now = || chrono::DateTime::<chrono::Utc>::from(std::time::SystemTime::now()).timestamp();
    let started = now();
    for (name, source) in [("a.c", "#error"), ("a.c", "print(9)"), ("a.py", "print(9)")] {
        let _ = std::fs::remove_dir_all(class.path("class/kim"));
        class.submit(format!("kim/{name}"), source);
        class.grade(0);
    }
    let replaced = class.rows_of("out/replaced.csv");
    let reasons: Vec<_> = replaced.iter().map(|row| &row["replaced_reason"]).collect();
    assert_eq!(reasons, ["its code has changed", "the same code has got another verdict"]);
    for row in replaced {
        let time = chrono::DateTime::parse_from_rfc3339(&row["replaced_at"]).unwrap();
        assert!((started..=now()).contains(&time.timestamp()), "{row:?}");
    }
}

#[test]
fn edits_and_a_single_result_return_with_their_code() {
    let class = as_this_user();
    let upload = |week: &str| {
        class.submit("kim.c", format!("{}// {week}", off_by_one()));
        class.submit("lee.c", format!("#error {week}"));
    };
    let state = || {
        let files =
            ["table.csv", "kim.c/feedback.txt", "kim.c/results.json", ".evidence/kim.c.txt"];
        (files.map(|name| class.read(&format!("out/{name}"))), class.feedback("lee.c"))
    };
    upload("this week");
    class.grade(0);
    class.write("fix.c", RIGHT);
    class.run("fix.c --single --name lee.c --out out");
    class.edit_table("wrong_answer,0", "wrong_answer,70");
    class.edit_table(",\nlee.c", ",see me\nlee.c");
    class.write("out/kim.c/feedback.txt", "Nearly.");
    let this_week = state();

    for _ in 0..2 {
        upload("last week");
        class.grade(0);
        assert_eq!(class.column("score"), ["0", "0"]);
        upload("this week");
        let stderr = class.grade(0).stderr;
        assert!(stderr.contains("its earlier code is back, with your edits"), "{stderr}");
        assert_eq!(state(), this_week);
        assert!(!class.grade(0).stderr.contains("the row of"));
        assert_eq!(state(), this_week);
    }
}

#[test]
fn a_score_that_is_typed_into_a_row_of_earlier_code_is_told_and_returns_with_that_code() {
    let class = as_this_user();
    let upload = |text: &str| {
        class.submit("kim.ipynb", text);
        class.submit("lee.c", format!("#error {text}"));
        class.submit("park.c", format!("#error\n// {text}"));
    };
    upload("first");
    class.grade(1);
    let opened = class.read("out/table.csv");
    upload("second");
    class.grade(1);
    let typed = |table: &str| {
        table.edited("not_graded,", "not_graded,10").replace("compile_error,0", "compile_error,20")
    };
    class.write("out/table.csv", typed(&class.read("out/table.csv")));
    assert_eq!(class.grade(0).stderr, "");

    class.write("out/table.csv", typed(&opened));
    let stderr = class.grade(0).stderr;
    assert_eq!(class.read("out/table.csv"), typed(&opened));
    for name in ["kim.ipynb", "lee.c", "park.c"] {
        let said = format!("`{name}` stays as you saved it, but it is of earlier code");
        assert!(stderr.contains(&said), "{stderr}");
    }
    upload("first");
    class.grade(0);
    assert_eq!(class.read("out/table.csv"), typed(&opened));
}

#[test]
fn an_edit_returns_after_20_other_versions_of_the_code() {
    let class = as_this_user();
    for version in (0..=20).chain([0]) {
        class.submit("kim.ipynb", version.to_string());
        if class.run("class --out out").code == 1 && !class.path("out/replaced.csv").exists() {
            class.edit_table("not_graded,", "not_graded,55");
        }
    }
    assert_eq!(class.cells("kim.ipynb", "score"), "55");
}

#[test]
fn missing_rows_are_named_beside_new_ones_and_are_not_merged() {
    let class = as_this_user();
    class.write("first/anon_x7_70_a.c", "#error");
    class.write("first/lee_12_71_a.c", "#error");
    class.run("first --lms canvas --out out");
    class.edit_table("anon_x7,a.c,compile_error,0", "anon_x7,a.c,compile_error,90");
    let stderr_after = |name: &str| {
        class.submit(name, "#error");
        class.run("class --lms canvas --out out").stderr
    };
    assert!(!stderr_after("lee_12_71_a.c").contains("anon_x7"));
    let stderr = stderr_after("kim_11_70_a.c");
    assert!(stderr.contains("brings new rows, and lacks `anon_x7`;"), "{stderr}");
    assert_eq!(class.column("score"), ["90", "0", "0"]);
}

#[test]
fn a_typed_score_does_not_settle_a_later_upload_that_the_machine_cannot_grade() {
    let class = as_this_user();
    class.submit("kim/a.ipynb", "");
    class.grade(1);
    class.edit_table("not_graded,", "not_graded,0");
    class.submit("kim/a.c", RIGHT);
    class.write_script("bin/gcc", "exit 1");
    assert!(class.grade(1).stderr.contains("its earlier row and feedback are kept"));
}
