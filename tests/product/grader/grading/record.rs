//! The index is the one record of what the judge gave. The table and the feedback follow from it.

use std::fs;
use std::process::Command;

use super::class::{Class, RIGHT, as_this_user, off_by_one};

/// `kim.c` does not compile, but has 100 from `--single`. `lee.c` is wrong.
fn class_with_a_single_result() -> Class {
    let class = as_this_user();
    class.submit("kim.c", "int main( {");
    class.submit("lee.c", off_by_one());
    class.grade(0);
    class.write("fix.c", RIGHT);
    assert_eq!(class.run("fix.c --single --name kim.c --out out").code, 0);
    class
}

#[test]
fn a_table_a_row_or_feedback_that_is_deleted_is_written_again() {
    let class = class_with_a_single_result();
    let names = [
        "table.csv",
        "kim.c/feedback.txt",
        "kim.c/results.json",
        "lee.c/feedback.txt",
        "lee.c/results.json",
    ];
    let files = || names.map(|name| class.read(&format!("out/{name}")));
    let before = files();
    fs::remove_file(class.path("out/table.csv")).unwrap();
    fs::remove_dir_all(class.path("out/kim.c")).unwrap();
    fs::remove_file(class.path("out/lee.c/results.json")).unwrap();
    let outcome = class.grade(0);
    assert!(outcome.stderr.contains("without your edits: `kim.c`, `lee.c`"), "{outcome:?}");
    assert!(outcome.stdout.contains("2 unchanged"), "{outcome:?}");
    assert_eq!(files(), before);

    class.edit_table(before[0].lines().nth(1).unwrap(), "");
    class.grade(0);
    assert_eq!(class.cells("kim.c", "score"), "100");
}

#[test]
fn the_advice_on_a_damaged_index_says_what_removing_it_loses() {
    let class = as_this_user();
    class.submit("kim.pdf", "");
    class.write("out/.index.json", "{");
    assert!(class.grade(2).stderr.contains("Removing it loses the results from --single"));
}

fn copy(class: &Class, from: &str, to: &str) {
    let _ = fs::remove_dir_all(class.path(to));
    assert!(
        Command::new("cp")
            .arg("-a")
            .args([from, to].map(|name| class.path(name)))
            .status()
            .unwrap()
            .success()
    );
}

fn class_that_can_be_killed() -> Class {
    let class = as_this_user();
    class.write("kill.c", include_str!("kill_at_write.c"));
    let args = ["-shared", "-fPIC", "-o", "kill.so", "kill.c"];
    assert!(class.as_user("gcc").args(args).status().unwrap().success());
    class
}

/// Returns false if the run makes fewer writes.
fn is_killed_at(write: usize, class: &Class, args: &str) -> bool {
    let mut command = class.command(args);
    command.env("LD_PRELOAD", class.path("kill.so")).env("KILL_AT_WRITE", write.to_string());
    command.output().unwrap().status.code().is_none()
}

/// The row's note, the student's two files and the evidence all have the compiler's message.
#[track_caller]
fn assert_all_show(class: &Class, message: &str) {
    let files = ["kim.c/feedback.txt", "kim.c/results.json", ".evidence/kim.c.txt"];
    let mut shown = Vec::from(files.map(|name| class.read(&format!("out/{name}"))));
    shown.push(class.cells("kim.c", "note"));
    assert!(shown.iter().all(|text| text.contains(message)), "{shown:?}");
}

#[test]
fn a_first_run_that_is_killed_at_any_write_is_finished_by_the_next() {
    let class = class_that_can_be_killed();
    class.submit("kim.c", "#error first");
    let mut write = 1;
    while is_killed_at(write, &class, "class --out out") {
        let outcome = class.run("class --out out");
        assert!(outcome.code == 0 && !outcome.stderr.contains("edited"), "{write}: {outcome:?}");
        assert_all_show(&class, "#error first");
        assert!(!class.path("out/.replaced").exists() && !class.path("out/replaced.csv").exists());
        fs::remove_dir_all(class.path("out")).unwrap();
        write += 1;
    }
    assert!(write > 9, "{write}");
}

#[test]
fn a_typed_score_does_not_outlive_its_upload_when_the_run_is_killed_at_any_write() {
    let class = class_that_can_be_killed();
    class.submit("kim.ipynb", "draft");
    class.grade(1);
    class.edit_table("not_graded,", "not_graded,0");
    copy(&class, "out", "typed");
    class.submit("kim.ipynb", "finished");
    let mut write = 1;
    while is_killed_at(write, &class, "class --out out") {
        assert_eq!(class.run("class --out out").code, 1, "{write}");
        let replaced = class.rows_of("out/replaced.csv");
        assert_eq!(replaced.iter().map(|row| &row["score"]).collect::<Vec<_>>(), ["0"], "{write}");
        copy(&class, "typed", "out");
        write += 1;
    }
    assert!(write > 4, "{write}");
}

#[test]
fn edits_return_with_their_code_although_a_run_is_killed_at_any_write() {
    let class = class_that_can_be_killed();
    class.submit("kim.c", "#error first");
    class.grade(0);
    class.edit_table("compile_error,0", "compile_error,70");
    class.write("out/kim.c/feedback.txt", "See me.");
    copy(&class, "out", "typed");
    let (table, evidence) = (class.read("out/table.csv"), class.evidence("kim.c"));

    for killed_source in ["#error second", "#error first"] {
        let mut kills = 0;
        for write in 1.. {
            copy(&class, "typed", "out");
            for source in ["#error second", "#error first"] {
                class.submit("kim.c", source);
                if source == killed_source {
                    kills += usize::from(is_killed_at(write, &class, "class --out out"));
                }
                assert_eq!(class.run("class --out out").code, 0);
            }
            assert_eq!(class.read("out/table.csv"), table, "{write}");
            assert_eq!(class.feedback("kim.c"), "See me.", "{write}");
            assert_eq!(class.evidence("kim.c"), evidence, "{write}");
            if kills < write {
                break;
            }
        }
        assert!(kills > 9, "{kills}");
    }
}

#[test]
fn a_new_result_that_is_killed_at_any_write_is_entered_whole_or_not_at_all() {
    let class = class_that_can_be_killed();
    class.submit("kim.c", off_by_one());
    class.grade(0);
    class.edit_table("wrong_answer,0,", "wrong_answer,70,");
    copy(&class, "out", "unedited");
    class.write("out/kim.c/feedback.txt", "See me.");
    copy(&class, "out", "edited");
    // A result from --single can't be made again from the class.
    class.write("late.c", "#error second");

    for start in ["unedited", "edited"] {
        let mut results = Vec::new();
        for write in 1.. {
            copy(&class, start, "out");
            if !is_killed_at(write, &class, "late.c --single --name kim.c --out out") {
                break;
            }
            let stderr = class.run("class --out out").stderr;
            let is_new = class.cells("kim.c", "verdict") == "compile_error";
            results.push(is_new);
            if !is_new {
                for name in
                    ["table.csv", "kim.c/feedback.txt", "kim.c/results.json", ".evidence/kim.c.txt"]
                {
                    assert_eq!(
                        class.read(&format!("out/{name}")),
                        class.read(&format!("{start}/{name}"))
                    );
                }
                continue;
            }
            assert_all_show(&class, "#error second");
            assert!(stderr.contains("its result from --single stands"), "write {write}: {stderr}");
            let replaced = class.rows_of("out/replaced.csv");
            assert_eq!(replaced.iter().map(|row| &row["score"]).collect::<Vec<_>>(), ["70"]);

            let folders = class.names_in("out/.replaced/kim.c");
            let kept = folders
                .iter()
                .flat_map(|number| class.names_in(&format!("out/.replaced/kim.c/{number}")));
            let expected: &[&str] = if start == "edited" {
                &["evidence.txt", "feedback.txt"]
            } else {
                &["evidence.txt"]
            };
            assert_eq!(kept.collect::<Vec<_>>(), expected, "write {write}");
        }
        assert!(
            results.len() >= 10 && results.is_sorted() && !results[0] && results[9],
            "{results:?}"
        );
    }
}
