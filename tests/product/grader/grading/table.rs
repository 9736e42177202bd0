//! The table belongs to the teacher.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::class::{Class, RIGHT, as_each_user, as_this_user, off_by_one, right_after};
use crate::support::process::eventually;
use crate::support::text::Edit;

/// A submission that is quick to grade, since it has no source.
fn submit_an_essay(class: &Class, name: &str) {
    class.submit(format!("{name}/essay.pdf"), "");
}

#[test]
fn the_same_result_keeps_the_edited_cells_and_refreshes_the_others() {
    let class = as_this_user();
    class.submit("kim/a.c", off_by_one());
    class.submit("park.pdf", "");
    class.grade(1);
    class.edit_table("wrong_answer,0,", "nearly,70,");
    class.edit_table("fatal_second_not_counted", "");
    class.edit_table("not_graded,,", "not_graded,55,");
    class.edit_table("a.c,nearly,70,0,50,0,,0.", "a.c,nearly,70,0,50,0,,9.");
    // The judge's own record has the same time, so that cell is no edit.
    let index = class.read("out/.index.json");
    class.write("out/.index.json", index.edited(r#""cpu_seconds":"0."#, r#""cpu_seconds":"9."#));
    class.submit("late.c", RIGHT);
    for _ in 0..2 {
        let stderr = class.run("class --out out --regrade").stderr;
        assert!(stderr.contains("your score 70 is kept in place of 0"), "{stderr}");
        assert!(stderr.contains("your score 55 is kept)"), "{stderr}");
        assert_eq!(class.cells("kim", "file,verdict,score,cause"), "a.c,nearly,70,");
        assert!(class.cells("kim", "cpu_seconds").starts_with("0."));
        assert_eq!(class.column("score"), ["70", "55", "100"]);
    }
    assert!(!class.path("out/replaced.csv").exists());
}

#[test]
fn another_result_replaces_the_row_and_keeps_the_old_one() {
    let class = as_this_user();
    class.write("a/main.c", off_by_one());
    class.write("b/main.c", RIGHT);
    class.run("a/main.c --single --out out");
    class.edit_table("wrong_answer,0,", "wrong_answer,70,");
    let edited = class.row("main.c");
    let stderr = class.run("b/main.c --single --out out").stderr;
    assert!(stderr.contains("the score was 70 and is now 100"), "{stderr}");
    let mut replaced = class.rows_of("out/replaced.csv");
    replaced[0].retain(|column, _| !column.starts_with("replaced_"));
    assert_eq!(replaced, [edited]);

    class.edit_table("note\n", "note,email\n");
    class.edit_table(",\n", ",,kim@example.com\n");
    class.run("a/main.c --single --out out");
    assert_eq!(class.cells("main.c", "score,email"), "70,kim@example.com");
    let replaced = class.rows_of("out/replaced.csv");
    let cells: Vec<_> = replaced.iter().map(|row| (&*row["score"], &*row["email"])).collect();
    assert_eq!(cells, [("70", ""), ("100", "kim@example.com")]);
}

#[test]
fn columns_their_order_the_separator_and_the_permissions_are_kept() {
    as_each_user(|class| {
        submit_an_essay(class, "=kim");
        submit_an_essay(class, "park");
        class.grade(1);
        let header = "Name;Score;note;submission;file;verdict;passed;total;right_last_number;cause;cpu_seconds;memory_mib";
        let park = "\"Park; J\";7,5;see me;park;;not_graded";
        // This spreadsheet has dropped the text mark, and the separators after the last cell.
        class.write("mine.csv", format!("{header}\r\n{park}\r\nKim;;;=kim;;not_graded\r\n"));
        fs::set_permissions(class.path("mine.csv"), Permissions::from_mode(0o640)).unwrap();
        fs::remove_file(class.path("out/table.csv")).unwrap();
        symlink(class.path("mine.csv"), class.path("out/table.csv")).unwrap();
        class.submit("lee.c", RIGHT);
        class.grade(1);

        let kept =
            format!("\u{feff}{header}\n{park};;;;;;\nKim;;;'=kim;;not_graded;;;;;;\n;100;;lee.c;");
        assert!(class.read("mine.csv").starts_with(&kept), "{}", class.read("mine.csv"));
        assert_eq!(
            fs::metadata(class.path("mine.csv")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    });
}

#[test]
fn a_table_that_cannot_be_read_is_refused_untouched() {
    let class = as_this_user();
    submit_an_essay(&class, "kim");
    class.grade(1);
    let table = class.read("out/table.csv");
    let row = table.lines().last().unwrap();
    for (damaged, cause) in [
        (table.edited("score", "points").into_bytes(), "line 1 has no column `score`"),
        (table.edited("note", "note,Score").into_bytes(), "line 1 has two columns `score`"),
        (format!("Week 1\n{table}").into_bytes(), "line 1 has no column `submission`"),
        (table.edited("not_graded,", "not_graded,7,5").into_bytes(), "line 2 has more cells"),
        ([table.as_bytes(), b"\xb1\xe8\n"].concat(), "line 3 is not UTF-8"),
        (format!("{table}{row}\n").into_bytes(), "`kim` has two rows"),
    ] {
        class.write("out/table.csv", &damaged);
        let stderr = class.grade(2).stderr;
        assert!(stderr.contains("table.csv") && stderr.contains(cause), "{stderr}");
        assert_eq!(fs::read(class.path("out/table.csv")).unwrap(), damaged);
    }
}

#[test]
fn an_edit_that_is_saved_during_a_run_is_kept_even_from_an_older_copy() {
    let class = as_this_user();
    submit_an_essay(&class, "a");
    submit_an_essay(&class, "b");
    class.grade(1);
    let opened = class.read("out/table.csv");
    class.submit("b/main.c", RIGHT);
    class.submit("c.c", RIGHT);
    class.submit("d.c", right_after(&class.wait_for_go()));
    let judge = class.start();
    class.waiting_process();
    eventually("the others are graded", || {
        (class.column("score") == ["", "100", "100"]).then_some(())
    });
    class.write("out/table.csv", opened.edited("a,,not_graded,", "a,,not_graded,55"));
    class.write("go", "");
    // `a` was reported before its score was typed.
    class.finish(judge, 1);
    assert_eq!(class.column("score"), ["55", "100", "100", "100"]);
}

#[test]
fn an_id_that_has_become_a_number_finds_its_row_if_only_one_fits() {
    let class = as_this_user();
    for id in ["0042", "202412345678"] {
        class.submit(format!("{id}/a.c"), "");
    }
    class.grade(0);
    class.edit_table("0042,a.c,compile_error,0", "42,a.c,compile_error,70");
    class.edit_table("202412345678,", "2.02412E+11,");
    submit_an_essay(&class, "202412345679");
    assert!(!class.grade(1).stderr.contains("warning"));
    assert_eq!(class.column("submission"), ["0042", "202412345678", "202412345679"]);
    assert_eq!(class.column("score"), ["70", "0", ""]);

    class.edit_table("202412345678,", "2.02412E+11,");
    class.edit_table("202412345679,", "2.02412E+11,");
    let table = class.read("out/table.csv");
    let cause = "a spreadsheet has saved a name such as `202412345678` as `2.02412E+11`";
    assert!(class.grade(2).stderr.contains(cause));
    assert_eq!(class.read("out/table.csv"), table);
    let another = class.run("class/0042 --single --out out");
    assert!(another.code == 0 && another.stderr.contains(cause), "{another:?}");
}

#[test]
fn name_sets_the_row_of_a_single_submission() {
    let class = as_this_user();
    class.write("main.c", RIGHT);
    for (name, code) in [("kim", 0), ("..", 0), ("../lee", 2), ("", 2)] {
        assert_eq!(class.run(&format!("main.c --single --name={name} --out out")).code, code);
    }
    assert_eq!(class.run(". --name kim --out out").code, 2);
    assert_eq!(class.column("submission"), ["kim", ".."]);
    assert_eq!(class.cells("kim", "file,score"), "main.c,100");
    assert!(class.feedback("kim").starts_with("accepted") && !class.path("feedback.txt").exists());
}

#[test]
fn a_typed_score_settles_a_row_that_is_not_graded() {
    let class = as_this_user();
    submit_an_essay(&class, "kim");
    class.submit("lee.js", "");
    class.write_script("bin/node", "exit 1");
    class.grade(1);
    for (name, exit_code) in [("kim", 1), ("lee.js", 0)] {
        let file = class.cells(name, "file");
        class.edit_table(
            &format!("{name},{file},not_graded,"),
            &format!("{name},{file},not_graded,0"),
        );
        class.grade(exit_code);
    }
    assert!(!class.read("out/kim/results.json").contains("score"));
}
