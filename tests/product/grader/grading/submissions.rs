//! What counts as a submission, and which of its files is graded.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::{RIGHT, as_each_user, as_this_user, off_by_one, right_after, zip};
use crate::harness::finish;

const SOURCE: &[u8] = RIGHT.as_bytes();

/// Right programs, as students hand them in.
fn layouts() -> Vec<(&'static str, Vec<u8>)> {
    let wrong = off_by_one();
    vec![
        (".DS_Store", Vec::new()),
        ("__MACOSX/._file.c", Vec::new()),
        ("file.c", SOURCE.into()),
        ("folder/README.md", b"hello".into()),
        ("folder/src/MAIN.C", SOURCE.into()),
        ("folder/.old/main.c", wrong.as_bytes().into()),
        ("folder/backup.zip", zip(&[("main.c", wrong.as_bytes())])),
        ("mac.zip", zip(&[("snake/main.c", SOURCE), ("__MACOSX/snake/._main.c", b"")])),
        ("moodle/upload.ZIP", zip(&[("./main.c", SOURCE), ("input.txt", b"")])),
        ("windows.zip", zip(&[(r"snake\main.c", SOURCE)])),
    ]
}

#[test]
fn a_file_a_folder_and_a_zip_are_each_one_submission_in_a_folder_or_a_zip() {
    as_each_user(|class| {
        let layouts = layouts();
        layouts.iter().for_each(|(name, content)| class.submit(name, content));
        let entries: Vec<_> = layouts.iter().map(|(name, content)| (*name, &content[..])).collect();
        class.write("class.zip", zip(&entries));
        for path in ["class", "class.zip"] {
            let outcome = class.run(&format!("{path} --out out"));
            assert_eq!(outcome.stdout, "5 of 5 finished, 5 accepted\nThe table is out/table.csv\n");
            assert!(outcome.code == 0 && outcome.stderr.contains("[5/5] "), "{outcome:?}");
            assert_eq!(
                class.column("submission"),
                ["file.c", "folder", "mac.zip", "moodle", "windows.zip"]
            );
            assert_eq!(
                class.column("file"),
                ["file.c", "src/MAIN.C", "snake/main.c", "main.c", "snake/main.c"]
            );
            fs::remove_dir_all(class.path("out")).unwrap();
        }
    });
}

#[test]
fn with_single_the_path_itself_is_the_submission() {
    as_each_user(|class| {
        layouts().iter().for_each(|(name, content)| class.submit(name, content));
        for name in ["file.c", "folder/", "mac.zip"] {
            assert_eq!(class.run(&format!("class/{name} --single --out out")).code, 0);
        }
        assert_eq!(class.column("submission"), ["file.c", "folder", "mac.zip"]);
        class.assert_all_accepted(3);
    });
}

#[test]
fn a_source_is_read_as_people_save_it_and_built_as_on_baekjoon() {
    as_each_user(|class| {
        let utf16 = format!("\u{feff}{RIGHT}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>();
        class.submit("bom.c", format!("\u{feff}{}", RIGHT.replace('\n', "\r\n")));
        class.submit("cp949.c", [b"// \xb9\xec\n", SOURCE].concat());
        class.submit("utf16.c", utf16);
        let local =
            "#if !defined ONLINE_JUDGE || !defined BOJ\nfreopen(\"in.txt\", \"r\", stdin);\n#endif";
        class.submit("local.c", right_after(local));
        class.grade(0);
        class.assert_all_accepted(4);
    });
}

#[test]
fn two_sources_with_one_name_in_a_zip_never_give_0() {
    as_each_user(|class| {
        // `ZipWriter` refuses to repeat a name, so one is changed afterwards.
        let mut twice =
            zip(&[("twin1.c", SOURCE), ("twin2.c", b"int main() {}"), ("right.c", SOURCE)]);
        while let Some(start) = twice.windows(5).position(|bytes| bytes == b"twin2") {
            twice[start..][..5].copy_from_slice(b"twin1");
        }
        class.write("class.zip", &twice);
        let outcome = class.run("class.zip --out out");
        assert!(outcome.stdout.starts_with("2 of 2 finished, 1 accepted, 1 not_graded\n"));
        class.assert_not_graded("twin1.c", "cannot copy `twin1.c`: File exists");

        class.submit("kim.zip", &twice);
        assert_eq!(class.run("class/kim.zip --single --out out").code, 0);
        assert_eq!(class.cells("kim.zip", "file,score"), "right.c,100");
    });
}

#[test]
fn a_submission_without_a_source_is_not_graded_and_the_others_are() {
    as_each_user(|class| {
        class.submit("right.c", RIGHT);
        class.submit("essay.pdf", "");
        class.submit("packed.7z", "");
        class.submit("broken.zip", "not a zip");
        fs::create_dir(class.path("class/empty")).unwrap();
        assert!(Command::new("mkfifo").arg(class.path("class/pipe.c")).status().unwrap().success());

        assert!(class.grade(1).stdout.starts_with("6 of 6 finished, 1 accepted, 5 not_graded\n"));
        class.assert_not_graded(
            "essay.pdf",
            "no source file, only `essay.pdf`; submit one that ends in .c, .cc",
        );
        class.assert_not_graded("packed.7z", "`packed.7z` can't be opened");
        class.assert_not_graded("broken.zip", "cannot open `broken.zip`");
        class.assert_not_graded("empty", "no source file");
        class.assert_not_graded("pipe.c", "no source file");
        assert!(!class.read("out/empty/results.json").contains("score"));
    });
}

#[test]
fn links_are_not_followed_and_a_zip_writes_nothing() {
    as_each_user(|class| {
        class.write("model/answer.c", RIGHT);
        fs::create_dir(class.path("class/inside")).unwrap();
        for (link, target) in [
            ("file.c", "model/answer.c"),
            ("folder", "model"),
            ("inside/a.c", "model/answer.c"),
            ("inside/b", "model"),
        ] {
            symlink(class.path(target), class.path("class").join(link)).unwrap();
        }
        let mut linking = ZipWriter::new(Cursor::new(Vec::new()));
        let target = class.path("model/answer.c");
        linking.add_symlink("a.c", target.display(), SimpleFileOptions::default()).unwrap();
        class.submit("link.zip", linking.finish().unwrap().into_inner());
        let absolute = class.path("escaped.txt").display().to_string();
        class.submit(
            "slip.zip",
            zip(&[("../../../escaped.c", SOURCE), (&absolute, b""), ("a.c", SOURCE)]),
        );

        class.grade(1);
        for name in ["file.c", "folder", "inside", "link.zip"] {
            class.assert_not_graded(name, "links are not followed");
        }
        assert_eq!(class.cells("slip.zip", "file,score"), "a.c,100");
        assert_eq!(class.names_in(""), ["bin", "class", "model", "out", "tmp"]);
    });
}

#[test]
fn past_a_limit_only_that_submission_is_refused() {
    as_each_user(|class| {
        let padded = |length: usize| RIGHT.to_owned() + &" ".repeat(length - RIGHT.len());
        class.submit("largest.c", padded(1 << 20));
        class.submit("large.zip", zip(&[("a.c", padded((1 << 20) + 1).as_bytes())]));
        fs::File::create(class.path("class/huge.zip")).unwrap().set_len(101 << 20).unwrap();
        let names: Vec<_> = (0..10_001).map(|number| number.to_string()).collect();
        names.iter().for_each(|name| class.submit(format!("many/{name}"), ""));
        let mut many = ZipWriter::new(Cursor::new(Vec::new()));
        names
            .iter()
            .for_each(|name| many.add_directory(name, SimpleFileOptions::default()).unwrap());
        class.submit("many.zip", many.finish().unwrap().into_inner());
        let nested = (0..3).fold(zip(&[("a.c", SOURCE)]), |inner, _| zip(&[("a.zip", &inner)]));
        class.submit("nested.zip", nested);

        class.grade(1);
        assert_eq!(class.cells("largest.c", "score"), "100");
        class.assert_not_graded("large.zip", "`a.c` is larger than 1 MiB");
        class.assert_not_graded("huge.zip", "larger than 100 MiB");
        class.assert_not_graded("many", "more than 10000 files");
        class.assert_not_graded("many.zip", "more than 10000 files");
        class.assert_not_graded("nested.zip", "nested more than 3 deep");
    });
}

#[test]
fn any_name_gets_a_row_and_feedback_of_its_own() {
    as_each_user(|class| {
        let long = "뱀".repeat(84) + ".c";
        let decomposed = "\u{1100}\u{1175}\u{11b7}.c";
        for name in [
            "-o $(x) 'a\".c",
            "a\n\x1b[2J.c",
            "seed/a.c",
            "table.csv/a.c",
            "김.c",
            decomposed,
            &long,
        ] {
            class.submit(name, RIGHT);
        }
        class.submit(OsStr::from_bytes(b"\xb1\xe8.c"), RIGHT);

        assert!(!class.grade(0).stderr.contains('\x1b'));
        assert_eq!(class.column("score"), ["100"; 8]);
        for name in ["'-o $(x) 'a\".c", r"a\n\u{1b}[2J.c", "seed", "김.c", "김.c (2)", &long] {
            class.row(name);
        }
        assert!(class.cells(r"\xb1\xe8.c", "note").contains("not UTF-8"));
        let has_feedback = |name: &&String| class.path(format!("out/{name}/feedback.txt")).exists();
        assert_eq!(class.names_in("out").iter().filter(has_feedback).count(), 8);
    });
}

#[test]
fn a_missing_or_broken_compiler_is_nobodys_zero() {
    as_each_user(|class| {
        class.submit("a.c", RIGHT);
        class.submit("b.js", "console.log(9)");
        class.write_script("bin/node", "echo /bin/false");
        class.grade(1);
        assert_eq!(class.cells("a.c", "score"), "100");
        class.assert_not_graded(
            "b.js",
            "JavaScript can't be graded on this machine: a trivial program",
        );

        fs::remove_dir_all(class.path("out")).unwrap();
        let outcome = finish(class.command("class --out out").env("PATH", class.path("tmp")), "");
        assert_eq!(outcome.code, 1);
        class.assert_not_graded("a.c", "`gcc` is not on the PATH");
    });
}

#[test]
fn a_zip_that_has_lost_its_end_is_refused() {
    let class = as_this_user();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in ["kim.zip", "lee.zip"] {
        writer.start_file(name, stored).unwrap();
        writer.write_all(&zip(&[("main.c", SOURCE)])).unwrap();
    }
    let whole = writer.finish().unwrap().into_inner();
    for lost in [1, 30, 200, whole.len() / 3] {
        class.write("class.zip", &whole[..whole.len() - lost]);
        let outcome = class.run("class.zip --out out");
        assert!(outcome.code == 2 && outcome.stderr.contains("class.zip"), "{lost}: {outcome:?}");
    }
    class.submit("cut.zip", &whole[..whole.len() - 30]);
    class.grade(1);
    class.assert_not_graded("cut.zip", "the zip is cut short");

    // A web server may have put a line before it.
    class.write("class.zip", [b"\n", &whole[..]].concat());
    assert_eq!(class.run("class.zip --out out").code, 0);
}

#[test]
fn a_path_that_holds_no_class_is_an_error() {
    as_each_user(|class| {
        class.write("a.c", RIGHT);
        class.write("a.zip", "not a zip");
        for (args, cause) in [
            ("class --out out", "class: cannot grade it: it holds no submission"),
            ("a.c --out out", "add --single"),
            ("a.zip --out out", "a.zip: cannot grade it: invalid Zip"),
            ("missing --out out", "missing: cannot grade it: No such file"),
            ("out --out out", "--out has to be another folder"),
            ("a.c --single --out a.zip", "a.zip: cannot use it"),
            ("a.c --single --out .", "--out has to be another folder"),
            ("class --single --out .", "--out has to be another folder"),
        ] {
            let outcome = class.run(args);
            assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{outcome:?}");
        }
    });
}
