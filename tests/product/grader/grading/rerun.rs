//! Grading again changes only what has changed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::class::{Class, RIGHT, as_this_user, off_by_one, right_after, zip};
use crate::support::process::eventually;
use crate::support::text::Edit;

/// `a.c` is right and `b.c` is wrong.
fn graded_class() -> Class {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    class.submit("b.c", off_by_one());
    class.write("fix.c", RIGHT);
    class.grade(0);
    class
}

#[test]
fn an_old_copy_of_a_row_is_brought_up_to_date_and_keeps_the_teachers_own_columns() {
    for score in ["0", "70"] {
        let class = graded_class();
        class.edit_table("wrong_answer,0,", &format!("wrong_answer,{score},"));
        let opened = class.read("out/table.csv");
        class.submit("b.c", RIGHT);
        class.grade(0);
        class.write(
            "out/table.csv",
            opened.edited("note\n", "note,mine\n").trim_end().to_owned() + ",see me\n",
        );

        assert!(class.grade(0).stderr.contains("the row of `b.c` was an old copy"));
        assert!(!class.grade(0).stderr.contains("old copy"));
        assert_eq!(
            class.cells("b.c", "verdict,score,passed,cause,mine"),
            "accepted,100,50,,see me"
        );
    }
}

#[test]
fn a_row_that_differs_from_every_earlier_one_stays_and_its_verdict_is_reported() {
    let class = graded_class();
    let opened = class.read("out/table.csv");
    class.submit("a.c", off_by_one());
    class.submit("b.c", RIGHT);
    class.grade(0);
    // One row is typed by hand, and the other is an old copy with a new score.
    let typed = opened
        .edited("accepted,100,50,50,50,,", "accepted,100,50,50,0,,")
        .edited(",\nb.c", ",on time\nb.c");
    let saved = typed.edited("wrong_answer,0,", "wrong_answer,70,");
    class.write("out/table.csv", &saved);
    let stderr = class.grade(0).stderr;
    assert_eq!(class.read("out/table.csv"), saved);
    for said in [
        "`a.c` stays as you saved it, with `accepted`, but its latest verdict is wrong_answer",
        "`b.c` stays as you saved it, with `wrong_answer`, but its latest verdict is accepted",
    ] {
        assert!(stderr.contains(said), "{stderr}");
    }
}

#[test]
fn a_score_that_the_teacher_sets_back_is_no_old_copy() {
    let class = graded_class();
    class.submit("b.c", RIGHT);
    class.grade(0);
    class.edit_table("b.c,accepted,100", "b.c,accepted,0");
    class.grade(0);
    assert_eq!(class.cells("b.c", "verdict,score"), "accepted,0");
}

#[test]
fn a_first_table_is_in_order_and_later_rows_go_at_its_end() {
    let class = as_this_user();
    class.submit("s2.c", right_after(&class.wait_for_go()));
    class.submit("s10.c", RIGHT);
    let judge = class.command("class --out out --jobs 2").spawn().unwrap();
    class.waiting_process();
    eventually("the later name is graded first", || (class.rows().len() == 1).then_some(()));
    class.write("go", "");
    class.finish(judge, 0);
    ["s1.c", "s3.c"].iter().for_each(|name| class.submit(name, RIGHT));
    class.grade(0);
    assert_eq!(class.column("submission"), ["s2.c", "s10.c", "s1.c", "s3.c"]);
}

#[test]
fn the_old_evidence_and_edited_feedback_are_kept_in_a_private_folder() {
    let class = graded_class();
    let evidence = class.read("out/.evidence/b.c.txt");
    let comment = class.feedback("a.c") + "Well done.\n";
    class.write("out/a.c/feedback.txt", &comment);
    class.submit("a.c", off_by_one());
    class.submit("b.c", RIGHT);
    let stderr = class.grade(0).stderr;
    assert_eq!(
        stderr.matches("the feedback that you edited is now in out/.replaced/a.c/1").count(),
        1
    );
    assert_eq!(class.read("out/.replaced/a.c/1/feedback.txt"), comment);
    assert_eq!(class.read("out/.replaced/b.c/1/evidence.txt"), evidence);
    assert_eq!(class.names_in("out/.replaced/b.c/1"), ["evidence.txt"]);
    assert_eq!(fs::metadata(class.path("out/.replaced")).unwrap().permissions().mode() & 0o077, 0);

    class.write("out/a.c/results.json", r#"{"score": 70}"#);
    class.submit("a.c", RIGHT);
    class.grade(0);
    assert_eq!(class.read("out/.replaced/a.c/2/results.json"), r#"{"score": 70}"#);
    assert_eq!(class.read("out/.replaced/a.c/1/feedback.txt"), comment);
}

#[test]
fn a_comment_on_a_submission_without_a_grade_stays_in_place() {
    let class = as_this_user();
    class.submit("essay.pdf", "");
    class.grade(1);
    class.write("out/essay.pdf/feedback.txt", "Send me the source.");
    class.grade(1);
    assert_eq!(class.feedback("essay.pdf"), "Send me the source.");
}

/// How many rows the run has left alone.
#[track_caller]
fn unchanged(class: &Class, args: &str) -> usize {
    let outcome = class.run(&format!("{args} --out out"));
    assert_eq!(outcome.code, 0, "{outcome:?}");
    let count = outcome.stdout.split_once("; ").and_then(|(_, rest)| rest.split_once(" unchanged"));
    count.map_or(0, |(count, _)| count.parse().unwrap())
}

#[test]
fn an_unchanged_upload_keeps_its_row_and_files() {
    let class = graded_class();
    class.write("out/b.c/feedback.txt", "See me.");
    let files = || {
        ["table.csv", "b.c/feedback.txt", ".evidence/b.c.txt"]
            .map(|name| class.read(&format!("out/{name}")))
    };
    let before = files();
    let outcome = class.grade(0);
    let summary = "2 of 2 finished, 1 accepted, 1 wrong_answer; 2 unchanged and not graded again\n";
    assert!(outcome.stdout.starts_with(summary) && outcome.stderr.is_empty(), "{outcome:?}");
    assert_eq!(files(), before);
    assert!(!class.path("out/.replaced").exists());
}

#[test]
fn a_change_to_anything_that_a_grade_depends_on_grades_it_again() {
    let class = as_this_user();
    let files: [(&str, &[u8]); 2] = [("a.c", RIGHT.as_bytes()), ("notes.txt", b"")];
    class.submit("kim.zip", zip(&files));
    class.submit("lee/a.c", RIGHT);
    assert_eq!(unchanged(&class, "class"), 0);
    class.submit("kim.zip", zip(&[files[1], files[0]]));
    assert_eq!(unchanged(&class, "class"), 2, "the same files in another zip");
    fs::rename(class.path("class/lee/a.c"), class.path("class/lee/b.c")).unwrap();
    assert_eq!(unchanged(&class, "class"), 1, "a name");
    class.submit("lee/b.c", RIGHT.edited("A right", "a right"));
    assert_eq!(unchanged(&class, "class"), 1, "a byte");
    class.write("out/seed", "8");
    assert_eq!(unchanged(&class, "class"), 0, "the seed");
    let gcc = class.real_path_of("gcc");
    class.write_script(
        "bin/gcc",
        &format!(
            r#"[ $1 = -v ] && echo gcc version 99 && echo COLLECT_GCC={gcc} || exec {gcc} "$@""#
        ),
    );
    assert_eq!(unchanged(&class, "class"), 0, "the tool");
    assert_eq!(
        ["class --regrade", "class", "class --main a.c"].map(|args| unchanged(&class, args)),
        [0, 2, 0]
    );
}

#[test]
fn a_single_result_stands_until_the_upload_in_the_class_changes() {
    let class = graded_class();
    class.submit("park.pdf", "");
    class.submit("two/a.c", RIGHT);
    class.submit("two/b.c", off_by_one());
    class.grade(1);
    for args in
        ["fix.c --name b.c", "fix.c --name b.c", "fix.c --name park.pdf", "class/two --main b.c"]
    {
        assert_eq!(unchanged(&class, &format!("{args} --single")), 0);
    }
    assert_eq!([unchanged(&class, "class"), unchanged(&class, "class --regrade")], [4, 3]);
    class.write("out/seed", "8");
    assert!(class.grade(0).stderr.contains("stands, though it came from another hidden suite"));
    assert_eq!(class.column("score"), ["100", "100", "100", "0"]);

    class.submit("b.c", off_by_one() + "// again");
    assert_eq!(unchanged(&class, "class"), 3);
    assert_eq!(class.cells("b.c", "score"), "0");
}

#[test]
fn a_single_result_does_not_outlive_an_upload_that_cannot_be_opened() {
    let class = as_this_user();
    let names = ["broken.zip", "deep", "late.ipynb"];
    let upload = |text: &str| {
        class.submit("broken.zip", text);
        class.submit(format!("deep/{}a.c", "a/".repeat(51)), text);
        class.submit("late.ipynb", " ".repeat(3 << 20) + text);
    };
    upload("first");
    class.grade(1);
    class.write("fix.c", RIGHT);
    for name in names {
        assert_eq!(unchanged(&class, &format!("fix.c --single --name {name}")), 0);
    }
    assert_eq!(unchanged(&class, "class"), 3);
    upload("second");
    class.grade(1);
    assert_eq!(class.column("verdict"), ["not_graded"; 3]);
}

#[test]
fn a_main_that_matches_nothing_gets_its_warning_beside_unchanged_rows_too() {
    let class = graded_class();
    assert_eq!(unchanged(&class, "fix.c --single --name b.c"), 0);
    for (name, has_warning) in [("mian.c", true), ("mian.c", true), ("b.c", false), ("b.c", false)]
    {
        let stderr = class.run(&format!("class --out out --main {name}")).stderr;
        assert_eq!(stderr.contains("names no program"), has_warning, "{stderr}");
    }
}

#[test]
fn a_first_upload_after_a_single_result_is_graded() {
    let class = graded_class();
    for (name, is_new) in [("a.c", false), ("c.c", true)] {
        let stderr = class.run(&format!("fix.c --single --name {name} --out out")).stderr;
        assert_eq!(stderr.contains("so --name adds one"), is_new, "{stderr}");
    }
    class.submit("c.c", off_by_one());
    assert_eq!(unchanged(&class, "class"), 2);
    assert_eq!(class.cells("c.c", "score"), "0");
}
