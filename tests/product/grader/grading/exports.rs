//! Classes as learning management systems export them.

use super::class::{
    CALLS_PLAY, Class, PYTHON, RIGHT, as_this_user, off_by_one, play_in_c, submit_all, zip,
};
use crate::support::text::Edit;

const SOURCE: &[u8] = RIGHT.as_bytes();

type Listing<'a> = &'a [(&'a str, &'a [u8])];
type Files = Vec<(String, Vec<u8>)>;

fn write_zip(class: &Class, name: &str, files: &Files) {
    let entries: Vec<_> = files.iter().map(|(name, content)| (&**name, &content[..])).collect();
    class.write(name, zip(&entries));
}

/// A zip whose names are these bytes, and are not marked as Unicode.
pub fn zip_with_raw_names(names: &[&[u8]]) -> Vec<u8> {
    let stand_in = |number: usize| number.to_string().repeat(names[number].len());
    let stand_ins: Vec<_> = (0..names.len()).map(stand_in).collect();
    let mut bytes = zip(&stand_ins.iter().map(|name| (&**name, SOURCE)).collect::<Vec<_>>());
    for (name, stand_in) in names.iter().zip(&stand_ins) {
        for _ in ["its header", "the directory"] {
            let start = bytes.windows(name.len()).position(|at| at == stand_in.as_bytes()).unwrap();
            bytes[start..][..name.len()].copy_from_slice(name);
        }
    }
    bytes
}

/// The uploads of 12 students, as (student, attempt, file, content). Student 12 resubmits later.
fn uploads(has_resubmitted: bool) -> Vec<(usize, usize, &'static str, Vec<u8>)> {
    let wrong = off_by_one().into_bytes();
    let mut uploads: Vec<_> =
        (1..=4).map(|student| (student, 1, "snake_3190.c", SOURCE.into())).collect();
    uploads.extend([
        (5, 1, "main.c", b"#include \"snake.h\"".to_vec()),
        (5, 1, "snake-1.h", SOURCE.into()),
        (6, 1, "snake.c", SOURCE.into()),
        (6, 1, "test_snake.c", wrong.clone()),
        (7, 1, "project.zip", zip(&[("p/main.c", SOURCE), ("p/cmake-build-debug/a.c", &wrong)])),
        (8, 1, "report.pdf", Vec::new()),
        (8, 1, "snake.c", SOURCE.into()),
        (9, 1, "snake.c", wrong.clone()),
        (10, 1, "report.pdf", Vec::new()),
        (11, 1, "text.html", b"<p>sorry</p>".to_vec()),
        (12, 1, "old.c", wrong),
    ]);
    uploads.extend(has_resubmitted.then(|| (12, 2, "snake.c", SOURCE.into())));
    uploads
}

fn export(lms: &str, has_resubmitted: bool) -> Files {
    let mut files = Files::new();
    for (number, (student, attempt, file, content)) in
        uploads(has_resubmitted).into_iter().enumerate()
    {
        // Only Blackboard exports earlier attempts.
        if has_resubmitted && (student, attempt) == (12, 1) && lms != "blackboard" {
            continue;
        }
        let late = if attempt == 2 { "LATE_" } else { "" };
        let prefix = format!("HW_1_s_{student}_attempt_2026-11-0{attempt}-10-15-00");
        let name = match (lms, file) {
            ("canvas", "text.html") => format!("s{student}_{student}_text.html"),
            ("canvas", _) => format!("s{student}_{late}{student}_{}_{file}", 100 + number),
            ("moodle", "text.html") => {
                format!("S {student}_{student}_assignsubmission_onlinetext/a.html")
            }
            ("moodle", _) => format!("S {student}_{student}_assignsubmission_file/{file}"),
            (_, "text.html") => format!("{prefix}.txt"),
            _ => format!("{prefix}_{file}"),
        };
        files.push((name, content));
    }
    files
}

#[test]
fn each_export_gives_one_row_for_each_student_in_every_download() {
    for (lms, last) in [("canvas", "s12_12"), ("moodle", "S 12_12"), ("blackboard", "HW_1_s_12")] {
        let class = as_this_user();
        for (has_resubmitted, last_score) in [(false, "0"), (true, "100")] {
            write_zip(&class, "class.zip", &export(lms, has_resubmitted));
            let outcome = class.run(&format!("class.zip --lms {lms} --out out"));
            assert!(outcome.code == 1 && !outcome.stderr.contains("--lms"), "{outcome:?}");
            let scores = [&["100"; 8][..], &["0", "", "", last_score]].concat();
            assert_eq!(class.column("score"), scores, "{lms}");
        }
        assert_eq!(class.cells(last, "file"), "snake.c");
        assert_eq!(class.cells(last, "note") == "LATE", lms == "canvas");
    }
}

#[test]
fn without_the_flag_each_name_has_a_row_and_with_it_each_name_that_does_not_fit() {
    let class = as_this_user();
    for name in ["kim_1_7_a.pdf", "kim_1_8_b.pdf", "notes.txt"] {
        class.submit(name, "");
    }
    assert!(class.grade(1).stderr.contains("use --lms canvas"));
    assert_eq!(class.rows().len(), 3);
    assert!(class.run("class --lms moodle --out out").stderr.contains("--lms moodle fits none"));
    class.run("class --lms canvas --out other");
    let rows = class.rows_of("other/table.csv");
    assert_eq!(
        rows.iter().map(|row| &row["submission"]).collect::<Vec<_>>(),
        ["kim_1", "notes.txt"]
    );
}

#[test]
fn a_class_is_found_inside_wrapping_folders_and_a_lone_program_is_not_taken_for_one() {
    let zipped = zip(&[("main.c", SOURCE)]);
    let play = RIGHT.edited("int main(void)", "int play(void)");
    let two_zips = zip(&[("a.c", SOURCE), ("b.zip", &zipped)]);
    let no_source = zip(&[("1.in", b"")]);
    let cases: [(Listing, _, &[&str]); 9] = [
        (
            &[("hw1/a.c", SOURCE), ("hw1/b.zip", &zipped), ("hw1/c.zip", &zipped)],
            "in `hw1`",
            &["a.c", "b.zip", "c.zip"],
        ),
        (
            &[("x/hw1/kim/a.c", SOURCE), ("x/hw1/lee/a.c", SOURCE), ("desktop.ini", b"")],
            "in `x/hw1`",
            &["kim", "lee"],
        ),
        (&[("hw1/kim/a.c", SOURCE), ("hw1/lee/a.zip", &zipped)], "in `hw1`", &["kim", "lee"]),
        (&[("hw1.zip", &two_zips)], "in `hw1.zip`", &["a.c", "b.zip"]),
        (
            &[("export/submission_1/a.c", SOURCE), ("export/submission_metadata.yml", b"")],
            "in `export`",
            &["submission_1"],
        ),
        (
            &[("kim/a.c", b"int play(); int main() { play(); }"), ("kim/b.c", play.as_bytes())],
            "one submission",
            &["kim"],
        ),
        (
            &[("hw/kim_codingtest.c", SOURCE), ("hw/lee_codingtest.c", SOURCE)],
            "in `hw`",
            &["kim_codingtest.c", "lee_codingtest.c"],
        ),
        (&[("kim/a.py", b"import b"), ("kim/b.py", PYTHON.as_bytes())], "one submission", &["kim"]),
        (&[("kim/a.c", SOURCE), ("kim/inputs.zip", &no_source)], "one submission", &["kim"]),
    ];
    for (files, message, rows) in cases {
        let class = as_this_user();
        files.iter().for_each(|(name, content)| class.submit(name, content));
        class.write("class.zip", zip(files));
        for path in ["class", "class.zip"] {
            let outcome = class.run(&format!("{path} --out out"));
            assert!(outcome.code == 0 && outcome.stderr.contains(message), "{outcome:?}");
            assert_eq!(class.column("submission"), rows);
            class.assert_all_accepted(rows.len());
        }
    }
}

#[test]
fn where_a_lone_folder_could_be_either_each_reading_gets_its_command() {
    let two = zip(&[("kim.c", SOURCE), ("lee.c", SOURCE)]);
    let cases: [(Listing, _); 4] = [
        (
            &[("my hw/a.c", SOURCE), ("my hw/test_a.c", SOURCE), ("my hw/report.pdf", b"")],
            "'class/my hw'",
        ),
        (&[("hw/main.c", SOURCE), ("hw/old.c", SOURCE)], "class/hw"),
        (&[("hw/a.py", b"import b"), ("hw/b.py", b"1"), ("hw/c.py", b"1")], "class/hw"),
        (&[("hw.zip", &two)], "class/hw.zip"),
    ];
    for (files, path) in cases {
        let class = as_this_user();
        files.iter().for_each(|(name, content)| class.submit(name, content));
        let stderr = class.grade(2).stderr;
        let command = format!("run: snake-judge grade {path} --out out");
        assert!(
            stderr.ends_with(&format!("{command}\nfor one student, {command} --single\n")),
            "{stderr}"
        );
        assert_eq!(class.names_in("out"), ["seed"]);
    }

    let class = as_this_user();
    class.write("all.zip", zip(cases[1].0));
    // `--single` can't be given with `--lms`.
    let stderr = class.run("all.zip --out out --lms canvas --jobs 1 --regrade").stderr;
    for flags in [" --regrade --jobs 1 --lms canvas\n", " --regrade --jobs 1 --single\n"] {
        assert!(stderr.contains(flags), "{stderr}");
    }
    let stderr = class.run("all.zip --out out").stderr;
    assert!(
        stderr.contains(
            "unzip all.zip -d all.unzipped && snake-judge grade all.unzipped/hw --out out\n"
        ),
        "{stderr}"
    );
}

#[test]
fn zip_encoding_reads_the_names_that_are_not_marked_as_unicode() {
    let class = as_this_user();
    class.write("korean.zip", zip_with_raw_names(&[b"\xb1\xe8_kim.c", b"\xc0\xcc/\xb9\xec.c"]));
    // The second byte of this letter is that of a backslash.
    class.write("chinese.zip", zip_with_raw_names(&[b"\xb3\x5c_hsu.c"]));
    class.write("marked.zip", zip(&[("치.c", SOURCE)]));
    for (name, label) in [("korean", "CP949"), ("chinese", "big5"), ("marked", "euc-kr")] {
        assert_eq!(class.run(&format!("{name}.zip --zip-encoding {label} --out out")).code, 0);
    }
    assert_eq!(class.column("submission"), ["김_kim.c", "이", "許_hsu.c", "치.c"]);
    assert_eq!(class.cells("이", "file"), "뱀.c");

    class.run("korean.zip --out out");
    assert!(class.cells(r"\xb1\xe8_kim.c", "note").contains("--zip-encoding"));
    assert_eq!(class.run("korean.zip --zip-encoding klingon --out out").code, 2);
}

#[test]
fn a_program_of_several_files_survives_canvass_names() {
    let class = as_this_user();
    let main = "#include \"snake.h\"\nint main(void) { return play(); }";
    submit_all(
        &class,
        &[
            ("kim_11_70_main.c", main),
            ("kim_11_71_snake-3f2b8c1e-9d4a-4c6b-8e1f-0a1b2c3d4e5f.h", &play_in_c()),
            ("team_1_12_72_main.c", main),
            ("team_1_12_73_snake.h", &play_in_c()),
        ],
    );
    assert_eq!(class.run("class --lms canvas --out out").code, 0);
    class.assert_all_accepted(2);
    assert_eq!(class.column("file"), ["main.c"; 2]);
}

#[test]
fn numbers_in_a_canvas_files_own_name_leave_it_in_its_students_row() {
    let class = as_this_user();
    submit_all(
        &class,
        &[
            ("kim_5001_9000001_20231234_main.c", CALLS_PLAY),
            ("kim_5001_9000002_20231235_show.c", &play_in_c()),
        ],
    );
    for other in ["lee_5002_9000003_20231236_a.c", "park_5003_9000004_a.c"] {
        class.submit(other, RIGHT);
        assert_eq!(class.run("class --lms canvas --out out").code, 0);
    }
    class.assert_all_accepted(3);
    assert_eq!(class.column("submission"), ["kim_5001", "lee_5002", "park_5003"]);
}

#[test]
fn a_canvas_file_is_not_dropped_for_one_with_a_number_after_its_name() {
    let class = as_this_user();
    submit_all(&class, &[("lee_12_80_snake.c", RIGHT), ("lee_12_81_snake-3190.c", "int main( {")]);
    assert_eq!(class.run("class --lms canvas --out out").code, 0);
    assert_eq!(class.cells("lee_12", "file,score"), "snake.c,100");
}
