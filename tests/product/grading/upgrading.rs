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
/// was killed. It must never be changed.
fn class_of(format: &str) -> Class {
    let class = as_this_user();
    copy_sample(&class, format);
    class.submit("김철수.c", RIGHT);
    class.submit("park.pdf", "");
    match format {
        "3" => class.submit("lee.py", "print(9)"),
        _ => class.submit("lee.py", PYTHON.edited("apples.remove(head)", "pass")),
    }
    if format.starts_with('3') {
        class.submit("choi/main.c", "int main(void) {}");
        class.submit("choi/final.7z", "");
    }
    if format == "3-of-0.6" {
        class.submit("jung/main.c", "int main(void) { return 0 }");
        symlink("main.c", class.path("class/jung/link")).unwrap();
    }
    class
}

const FORMATS: [&str; 4] = ["1", "2", "3", "3-of-0.6"];

#[test]
fn an_older_row_is_graded_again_on_the_tests_that_it_had() {
    for format in FORMATS {
        let class = class_of(format);
        class.edit_table("김철수.c,accepted,100", "김철수.c,accepted,95");
        let names = class.column("submission");
        let marks = || -> Vec<_> {
            names.iter().map(|name| class.cells(name, "verdict,score,passed")).collect()
        };
        let replaced = || std::fs::read(class.path("out/replaced.csv")).ok();
        let before = (marks(), replaced());
        for flag in ["", " --regrade", " --regrade"] {
            let outcome = class.run(&format!("class --out out{flag}"));
            assert!(outcome.code < 2 && !outcome.stderr.contains("warning"), "{outcome:?}");
            assert_eq!((marks(), replaced()), before, "{format}{flag}");
        }
        assert!(class.read("out/.index.json").starts_with(r#"{"format":4,"#));
        let evidence = class.evidence("lee.py");
        assert!(
            evidence.contains(r#"--seed "$(cat seed)""#) && !evidence.contains("seed: 7"),
            "{evidence}"
        );
    }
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
            assert_eq!(class.cells("lee.py", "verdict,score"), "wrong_answer,0", "{format}");
            assert_ne!(class.seed_of("lee.py"), SHARED_SEED);
        }
    }
}

#[test]
fn a_folder_of_0_6_keeps_its_edited_feedback_its_single_result_and_its_pending_grade() {
    let class = class_of("3-of-0.6");
    let feedback = class.feedback("lee.py");
    let stderr = class.grade(0).stderr;
    assert!(stderr.contains("choi: accepted (its result from --single stands)"), "{stderr}");
    assert_eq!(class.column("score"), ["100", "90", "70", "55", "100", "100"]);
    assert!(
        feedback.ends_with("See me about the apples.\n") && class.feedback("lee.py") == feedback
    );
    assert!(class.feedback("han").starts_with("accepted"));
}

#[test]
fn an_edit_in_a_folder_of_0_6_goes_with_the_upload_that_it_was_typed_for() {
    let class = class_of("3-of-0.6");
    class.submit("jung/main.c", "int main( {");
    class.submit("park.pdf", "finished");
    class.grade(1);
    assert_eq!(["jung", "park.pdf"].map(|name| class.cells(name, "score")), ["0", ""]);
}
