//! Upgrading a results folder moves no grade and loses no edit.

use std::os::unix::fs::symlink;

use super::class::{Class, PYTHON, RIGHT, as_this_user};
use super::own_tests::table_of_answers;
use super::results::copy_sample;
use crate::support::text::Edit;

/// The seed of every sample.
const SHARED_SEED: i64 = 7;

/// A sample, with the uploads that it was made from. `format-3-of-0.6` was written by version 0.6.0, with
/// a result from `--single` for `choi`. Three scores and a feedback were then edited, and a run for `han`
/// was killed. `format-4` was written in the same way by 0.7.0, and also has an edited row from Blackboard.
/// `format-5` was written by 0.8.0 with the same edits, but no run was killed, and `jung` then handed in a
/// right program. The samples must never be changed.
fn class_of(format: &str) -> Class {
    let class = as_this_user();
    copy_sample(&class, format);
    class.submit("김철수.c", RIGHT);
    class.submit("park.pdf", "");
    match format {
        "3" => class.submit("lee.py", "print(9)"),
        _ => class.submit("lee.py", PYTHON.edited("apples.remove(head)", "pass")),
    }
    if format.starts_with(['3', '4', '5']) {
        class.submit("choi/main.c", "int main(void) {}");
        class.submit("choi/final.7z", "");
    }
    if format == "4" {
        class.write(format!("blackboard/{ATTEMPT}_a.c"), "#error");
        class.write(format!("blackboard/{ATTEMPT}.txt"), "Current Grade: Needs Grading");
    }
    if ["3-of-0.6", "4", "5"].contains(&format) {
        class.submit("jung/main.c", "int main(void) { return 0 }");
        symlink("main.c", class.path("class/jung/link")).unwrap();
    }
    class
}

const FORMATS: [&str; 5] = ["1", "2", "3", "3-of-0.6", "4"];
const ATTEMPT: &str = "HW_wu_attempt_2026-11-06-10-15-00";

#[test]
fn a_folder_of_format_5_opens_whole_with_its_earlier_grades() {
    let class = class_of("5");
    let feedback = class.feedback("lee.py");
    assert!(feedback.ends_with("See me about the apples.\n"));
    assert_eq!(class.column("score"), ["100", "100", "70", "55", "100"]);
    for flag in ["", " --regrade"] {
        assert_eq!(class.run(&format!("class --out out{flag}")).code, 0);
        // The class has the earlier code of `jung`, for which 90 was typed.
        assert_eq!(class.column("score"), ["100", "90", "70", "55", "100"]);
        assert_eq!(class.feedback("lee.py"), feedback);
    }
}

#[test]
fn a_plain_run_changes_no_cell_of_an_older_row_and_says_once_how_many_there_are() {
    for (format, count) in [("3", 3), ("3-of-0.6", 4), ("4", 6)] {
        let class = class_of(format);
        let (rows, evidence) = (class.rows(), class.evidence("lee.py"));
        for _ in 0..2 {
            let stderr = class.run("class --out out").stderr;
            assert_eq!(class.rows()[..rows.len()], rows, "{format}");
            let lines: Vec<_> = stderr.lines().filter(|line| line.contains("version")).collect();
            assert_eq!(lines.len(), 1, "{stderr}");
            assert!(lines[0].starts_with(&format!("{count} of the rows")), "{stderr}");
            assert!(lines[0].contains("older version") && lines[0].contains("--regrade"));
        }
        assert_eq!(class.evidence("lee.py"), evidence);
    }
}

#[test]
fn an_older_row_keeps_its_typed_score_when_it_is_graded_again_on_tests_of_its_own() {
    for format in FORMATS {
        let class = class_of(format);
        class.edit_table("김철수.c,accepted,100", "김철수.c,accepted,95");
        let names = class.column("submission");
        let marks =
            || -> Vec<_> { names.iter().map(|name| class.cells(name, "verdict,score")).collect() };
        let replaced = || std::fs::read(class.path("out/replaced.csv")).ok();
        let before = (marks(), replaced());
        for flag in [" --regrade", "", " --regrade"] {
            let outcome = class.run(&format!("class --out out{flag}"));
            assert!(outcome.code < 2 && !outcome.stderr.contains("warning"), "{outcome:?}");
            assert_eq!((marks(), replaced()), before, "{format}{flag}");
            // The other samples have rows that are not in this class.
            let is_up_to_date = format.starts_with('3');
            assert_eq!(!outcome.stderr.contains("older version"), is_up_to_date, "{outcome:?}");
        }
        assert!(class.read("out/.index.json").starts_with(r#"{"format":5,"#));
        assert_ne!(class.seed_of("lee.py"), SHARED_SEED);
    }
}

#[test]
fn one_run_on_the_last_download_ties_an_older_edit_to_its_code() {
    let class = class_of("4");
    let row = class.row("HW_wu");
    for grade in ["Needs Grading", "60"] {
        class.write(format!("blackboard/{ATTEMPT}.txt"), format!("Current Grade: {grade}"));
        assert_eq!(class.run("blackboard --lms blackboard --out out").code, 0);
        assert_eq!(class.row("HW_wu"), row);
    }
    class.grade(0);
    class.submit("jung/report.pdf", "");
    class.submit("choi/report.pdf", "");
    class.grade(0);
    assert_eq!(["jung", "choi"].map(|name| class.cells(name, "score")), ["90", "100"]);
}

#[test]
fn an_older_fault_of_the_machine_is_tried_again() {
    let class = class_of("4");
    let index = class.read("out/.index.json");
    let reason = r#""note":"it has no source file"#;
    class.write("out/.index.json", index.edited(reason, r#""note":"a fault of the machine: "#));
    assert!(class.grade(0).stdout.contains("5 of 5 finished"));
    assert!(class.read("out/.index.json").contains(reason));
}

#[test]
fn a_changed_upload_of_an_older_row_gets_its_own_tests() {
    for format in FORMATS {
        for is_first_run in [true, false] {
            let class = class_of(format);
            if !is_first_run {
                class.run("class --out out");
            }
            class.submit("lee.py", table_of_answers(SHARED_SEED));
            class.run("class --out out");
            // Format 2 has a typed score, and no record of the upload.
            let score = if format == "2" && is_first_run { 70 } else { 0 };
            let cells = class.cells("lee.py", "verdict,score");
            assert_eq!(cells, format!("wrong_answer,{score}"), "{format}");
            assert_ne!(class.seed_of("lee.py"), SHARED_SEED);
        }
    }
}

#[test]
fn an_older_folder_keeps_its_edited_feedback_its_single_result_and_its_pending_grade() {
    for format in ["3-of-0.6", "4"] {
        let class = class_of(format);
        let feedback = class.feedback("lee.py");
        assert!(feedback.ends_with("See me about the apples.\n"));
        for flag in ["", " --regrade"] {
            let stderr = class.run(&format!("class --out out{flag}")).stderr;
            assert!(
                stderr.contains("choi: accepted (its result from --single stands)"),
                "{stderr}"
            );
            assert_eq!(class.column("score")[..5], ["100", "90", "70", "55", "100"]);
            assert_eq!(class.feedback("lee.py"), feedback);
        }
        assert!(
            class.cells("han", "score") == "100" && class.feedback("han").starts_with("accepted")
        );
    }
}

#[test]
fn an_edit_in_an_older_folder_goes_with_the_upload_that_it_was_typed_for() {
    for format in ["3-of-0.6", "4"] {
        let class = class_of(format);
        let scores = || ["jung", "park.pdf"].map(|name| class.cells(name, "score"));
        class.submit("jung/main.c", "int main( {");
        class.submit("park.pdf", "finished");
        class.grade(1);
        assert_eq!(scores(), ["0", ""]);
        assert_eq!(class.read("out/replaced.csv").matches("kept no record of its code").count(), 2);
        class.submit("jung/main.c", "int main(void) { return 0 }");
        class.submit("park.pdf", "");
        class.grade(0);
        assert_eq!(scores(), ["90", "55"]);
    }
}
