//! An edit belongs to the upload that it was typed for.

use super::class::{Class, RIGHT, as_this_user};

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
fn a_changed_upload_replaces_its_row_whatever_its_verdict() {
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
    assert_eq!(score_after("class/lee.c"), "0");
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
