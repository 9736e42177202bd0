//! The results folder, over several runs.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use super::class::{Class, PYTHON, RIGHT, as_each_user, as_this_user, off_by_one, right_after};
use crate::support::process::eventually;
use crate::support::text::Edit;

const HEADER: &str = "\u{feff}submission,file,verdict,score,passed,total,right_last_number,cause,cpu_seconds,memory_mib,note\n";

#[test]
fn the_seed_is_drawn_once_or_written_by_the_teacher() {
    as_each_user(|class| {
        class.submit("a.c", RIGHT);
        let draw = || {
            fs::remove_dir_all(class.path("out")).unwrap();
            class.grade(0);
            class.read("out/seed")
        };
        let (first, second) = (draw(), draw());
        assert!(first != second && first.trim().parse::<u64>().is_ok());
        assert_eq!(fs::metadata(class.path("out/seed")).unwrap().permissions().mode() & 0o077, 0);
        class.grade(0);
        assert_eq!(class.read("out/seed"), second);

        // PowerShell's `echo 7 > seed` is the same seed as `7`, so no row is outdated.
        class.write("out/seed", "7");
        class.grade(0);
        class.write("out/seed", b"\xff\xfe7\0\r\0\n\0");
        class.write("late.c", RIGHT);
        let stderr = class.run("late.c --single --out out").stderr;
        let lines: Vec<_> =
            stderr.lines().filter(|line| !line.starts_with("some tools are older")).collect();
        assert_eq!(lines, ["[1/1] late.c: accepted"]);

        class.write("out/seed", "seven");
        assert!(class.grade(2).stderr.contains("out/seed: expected a whole number from 0 to"));
    });
}

#[test]
fn a_new_seed_is_synced() {
    let class = as_this_user();
    // This library copies each file that is synced, as it is at that moment.
    let source = r#"int fsync(int file) {
        char text[99];
        return write(open("synced", 02101, 0600), text, pread(file, text, 99, 0L)), 0;
    }"#;
    class.write("sync.c", format!("#include <fcntl.h>\n#include <unistd.h>\n{source}"));
    let args = ["-shared", "-fPIC", "-w", "-o", "sync.so", "sync.c"];
    assert!(class.as_user("gcc").args(args).status().unwrap().success());
    class.submit("kim.pdf", "");
    class.command("class --out new").env("LD_PRELOAD", class.path("sync.so")).output().unwrap();
    assert!(class.read("synced").contains(&class.read("new/seed")));
}

#[test]
fn the_table_opens_in_a_spreadsheet_and_names_stay_text() {
    as_each_user(|class| {
        for name in ["=1+1.c", "'=1+1.c", "@a, b.c", "김철수/+1.c"] {
            class.submit(name, RIGHT);
        }
        class.grade(0);
        class.grade(0);
        assert!(class.read("out/table.csv").starts_with(HEADER));
        assert_eq!(class.column("submission"), ["''=1+1.c", "'=1+1.c", "'@a, b.c", "김철수"]);
        assert_eq!(class.cells("김철수", "file"), "'+1.c");
    });
}

#[test]
fn a_later_run_replaces_its_own_rows_and_keeps_the_rest_as_they_are() {
    as_each_user(|class| {
        class.submit("s10.c", off_by_one());
        class.submit("s9.c", off_by_one());
        class.grade(0);
        let edited = class.read("out/table.csv").edited("wrong_answer,0", "wrong_answer,90");
        let with_a_cleared_row = edited + ",,,,,,,,,,\n";
        class.write("out/table.csv", with_a_cleared_row.replace('\n', "\r\n"));
        class.write("late/s10.c", RIGHT);
        class.write("late/s2.c", RIGHT);
        assert!(!class.run("late --out out").stderr.contains("warning"));
        assert_eq!(class.column("submission"), ["s9.c", "s10.c", "s2.c"]);
        assert_eq!(class.column("score"), ["90", "100", "100"]);
        assert_eq!(class.feedback("s10.c"), "accepted: 50 of 50 hidden tests passed\n");

        class.write("out/seed", "8");
        let stderr = class.run("late --out out").stderr;
        assert!(
            stderr.contains("warning: 1 of the kept rows, such as `s9.c`, came from another seed"),
            "{stderr}"
        );
    });
}

#[test]
fn the_results_may_lie_in_the_class_and_serve_one_run_at_a_time() {
    as_each_user(|class| {
        class.submit("a.c", RIGHT);
        for out in ["grades/week1", "grades/week1", "grades/week2", "new"] {
            let stdout = class.run(&format!("class --out class/{out}")).stdout;
            assert!(stdout.starts_with("1 of 1 finished, 1 accepted"), "{stdout}");
        }
        let other_run = File::open(class.path("out")).unwrap();
        other_run.lock().unwrap();
        assert!(class.grade(2).stderr.contains("another `grade` is writing there"));
    });
}

pub fn copy_sample(class: &Class, format: &str) {
    let sample =
        format!("{}/tests/product/grader/grading/format-{format}/.", env!("CARGO_MANIFEST_DIR"));
    assert!(
        Command::new("cp").args(["-R", &sample]).arg(class.path("out")).status().unwrap().success()
    );
}

/// `format-1` was written by version 0.3.0, and must never be changed.
#[test]
fn a_folder_of_format_1_opens_whole() {
    as_each_user(|class| {
        copy_sample(class, "1");
        let (rows, seed, feedback) =
            (class.rows(), class.read("out/seed"), class.feedback("lee.py"));
        class.submit("0.c", RIGHT);
        class.grade(0);
        assert_eq!((&class.rows()[..4], rows.len()), (&rows[..], 4));
        assert_eq!((class.read("out/seed"), class.feedback("lee.py")), (seed, feedback));
    });
}

#[test]
fn edits_in_a_folder_of_format_1_survive_a_rerun() {
    let class = as_this_user();
    copy_sample(&class, "1");
    class.edit_table(
        "lee.py,wrong_answer,0,40,50,40,apple_not_removed,0.157,14,",
        "lee.py,close,70,40,50,40,apple_not_removed,9.999,14,appealed",
    );
    class.edit_table("not_graded,,", "not_graded,55,");
    class.submit("lee.py", PYTHON.edited("apples.remove(head)", "pass"));
    class.submit("park.pdf", "");
    for _ in 0..2 {
        class.grade(0);
        assert_eq!(class.cells("lee.py", "verdict,score,note"), "close,70,appealed");
        assert!(class.feedback("lee.py").contains(&class.cells("lee.py", "passed")));
        assert_ne!(class.cells("lee.py", "cpu_seconds"), "9.999");
        assert_eq!(class.cells("park.pdf", "score"), "55");
        assert!(class.rows().len() == 4 && !class.path("out/replaced.csv").exists());
    }
}

/// `format-2` was written by `grade`, with a score set to 70 afterwards. It must never be changed.
#[test]
fn a_folder_of_format_2_opens_whole_with_its_edit() {
    let class = as_this_user();
    copy_sample(&class, "2");
    let (scores, replaced) = (class.column("score"), class.read("out/replaced.csv"));
    class.submit("lee.py", PYTHON.edited("apples.remove(head)", "pass"));
    let stderr = class.grade(0).stderr;
    assert!(stderr.contains("your score 70 is kept") && !stderr.contains("warning"), "{stderr}");
    assert_eq!((class.column("score"), class.read("out/replaced.csv")), (scores, replaced));
}

#[test]
fn in_a_folder_of_format_2_edited_feedback_is_kept_and_a_new_single_result_stands() {
    let class = as_this_user();
    copy_sample(&class, "2");
    let evidence = class.read("out/.evidence/lee.py.txt");
    class.write("out/lee.py/feedback.txt", "See me.");
    class.write("fix.c", RIGHT);
    class.run("fix.c --single --name lee.py --out out");
    assert_eq!(class.read("out/.replaced/lee.py/1/feedback.txt"), "See me.");
    assert_eq!(class.read("out/.replaced/lee.py/1/evidence.txt"), evidence);

    class.submit("lee.py", "print(9)");
    class.submit("김철수.c", RIGHT);
    class.grade(0);
    assert_eq!(class.cells("lee.py", "score"), "100");
    assert_eq!(class.names_in("out/.replaced"), ["lee.py"]);
}

/// `format-3` was written by version 0.5.0, with a result from `--single` for `choi` and a score set to 70
/// afterwards. It must never be changed.
#[test]
fn a_folder_of_format_3_opens_whole_with_its_edit_and_its_single_result() {
    let class = as_this_user();
    copy_sample(&class, "3");
    let kept = || {
        let files = ["replaced.csv", "choi/feedback.txt", ".replaced/choi/1/feedback.txt"];
        (class.column("score"), files.map(|name| class.read(&format!("out/{name}"))))
    };
    let before = kept();
    class.submit("choi/main.c", "int main(void) {}");
    class.submit("choi/final.7z", "");
    class.submit("lee.py", "print(9)");
    let outcome = class.run("class --out out --regrade");
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert!(outcome.stderr.contains("choi: accepted (its result from --single stands)"));
    assert!(outcome.stderr.contains("your score 70 is kept"), "{outcome:?}");
    assert_eq!(kept(), before);
}

#[test]
fn a_deleted_table_and_feedback_of_format_3_are_written_again() {
    let class = as_this_user();
    copy_sample(&class, "3");
    let feedback = class.feedback("choi");
    fs::remove_file(class.path("out/table.csv")).unwrap();
    fs::remove_dir_all(class.path("out/choi")).unwrap();
    class.submit("choi/main.c", "int main(void) {}");
    class.submit("choi/final.7z", "");
    class.grade(0);
    assert_eq!(
        (class.cells("choi", "score"), class.feedback("choi")),
        ("100".to_owned(), feedback)
    );
    assert_eq!(class.rows().len(), 4);
}

#[test]
fn a_newer_format_is_refused() {
    as_each_user(|class| {
        copy_sample(class, "1");
        let index = class.read("out/.index.json");
        class.submit("lee.py/a.c", RIGHT);
        class.write("out/.index.json", index.edited("\"format\":1", "\"format\":6"));
        assert!(class.grade(2).stderr.contains("needs a newer snake-judge"));
    });
}

#[test]
fn after_ctrl_c_or_a_crash_the_table_has_the_finished_rows_and_no_program_is_left() {
    for signal in [Signal::INT, Signal::KILL] {
        as_each_user(|class| {
            class.submit("a.c", RIGHT);
            class.submit("b.c", right_after("pause();"));
            let mut judge = class.command("class --out out").spawn().unwrap();
            eventually("one is graded and one runs", || {
                (class.path("out/table.csv").exists()
                    && class.rows().len() == 1
                    && class.processes().len() == 1)
                    .then_some(())
            });
            kill_process(Pid::from_child(&judge), signal).unwrap();
            let status = judge.wait().unwrap();
            class.assert_all_accepted(1);
            if signal == Signal::INT {
                assert_eq!((status.code(), class.names_in("tmp").len()), (Some(130), 0));
            }
            eventually("no program is left", || class.processes().is_empty().then_some(()));
        });
    }
}
