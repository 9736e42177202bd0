//! `check` and `validate`, as other judges call them.

use crate::harness::Folder;
use crate::support::SAMPLES;

fn folder() -> Folder {
    let crlf = SAMPLES[0].0.replace('\n', "\r\n");
    Folder::with(&[
        ("1.in", SAMPLES[0].0),
        ("crlf.in", &crlf),
        ("bad.in", "6\n1\n"),
        ("9", "9\n"),
        ("8", "8\n"),
        ("09", "09"),
    ])
}

#[test]
fn check_speaks_testlib() {
    let folder = folder();
    for (files, code, opening) in [
        ("1.in 9", 0, "ok the answer is 9\n"),
        ("1.in - 9", 0, "ok"),
        ("crlf.in 9 9 --testset tests --group=1 --testOverviewLogFileName log", 0, "ok"),
        ("1.in 8 9", 1, "wrong answer expected 9, found 8; suspect "),
        ("1.in 09 9", 2, "wrong output format"),
        ("1.in gone 9", 2, "wrong output format there is no output file gone"),
        ("1.in /dev/zero", 2, "wrong output format expected 9, but the program printed too much"),
        ("1.in gone 8", 3, "FAIL 8: answer_mismatch"),
        ("1.in 8 8", 3, "FAIL 8: answer_mismatch"),
        ("bad.in 9 9", 3, "FAIL bad.in:2: count_mismatch"),
        ("1.in 9 gone", 3, "FAIL gone: cannot read"),
        ("1.in", 3, "FAIL expected INPUT OUTPUT"),
        ("1.in 9 --made-up", 3, "FAIL unexpected argument"),
    ] {
        let outcome = folder.run(&format!("check {files}"), "9");
        assert!(
            outcome.code == code
                && outcome.stderr.starts_with(opening)
                && outcome.stdout.is_empty(),
            "{files}: {outcome:?}"
        );
    }
    let outcome = folder.run("check 1.in 8 9 report.txt", "");
    assert_eq!(folder.read("report.txt"), outcome.stderr);
}

#[test]
fn check_speaks_kattis() {
    let folder = folder();
    for (files, output, code, opening) in [
        ("1.in 9 .", "9\n", 42, "ok"),
        ("1.in 9 ./ case_sensitive float_tolerance 1e-6 --made-up", "8\n", 43, "wrong answer"),
        ("1.in 9 .", "", 43, "wrong output format"),
        ("1.in 8 .", "8\n", 3, "FAIL"),
    ] {
        assert_eq!(
            folder.run(&format!("check --protocol kattis {files}"), output).code,
            code,
            "{files}"
        );
        assert!(folder.read("judgemessage.txt").starts_with(opening));
    }
}

#[test]
fn validate_has_each_protocols_exit_codes() {
    let folder = folder();
    for (flags, codes) in [
        ("", [0, 1]),
        (" --protocol testlib --testset tests --group 1", [0, 3]),
        (" --protocol kattis max_n=100 1.in bad.in --made-up", [42, 43]),
    ] {
        let run = |stdin| folder.run(&format!("validate{flags}"), stdin).code;
        assert_eq!([run(SAMPLES[0].0), run("junk")], codes, "{flags}");
    }
    let outcome = folder.run("validate 1.in crlf.in", "");
    assert!(
        outcome.code == 1 && outcome.stderr.starts_with("crlf.in:1: format: line ends with CRLF\n"),
        "{outcome:?}"
    );
    assert_eq!(folder.run("validate 1.in gone.in", "").code, 2);
}

#[test]
fn a_final_ctrl_z_is_ignored_in_the_jurys_files_only() {
    let folder = Folder::with(&[("z.in", "6\r\n0\r\n1\r\n3 D\x1a"), ("z.ans", "9\r\n\x1a")]);
    assert_eq!(folder.run("check z.in - z.ans", "9").stderr, "ok the answer is 9\n");
    assert_eq!(folder.run("check z.in z.ans", "").code, 2);
}

#[test]
fn check_writes_testlibs_xml_when_asked() {
    let folder = folder();
    for (answer, output, result) in [
        ("9", "9", r#""accepted">the answer is 9"#),
        ("9", "77", r#""wrong-answer">expected 9, found 77"#),
        (
            "9",
            "<&답",
            r#""presentation-error">expected 9, found `&lt;&amp;&#45813;`, which is not a plain integer"#,
        ),
        (
            "8",
            "9",
            r#""fail">8: answer_mismatch: the test expects `8`, but the true answer is 9; correct the test"#,
        ),
    ] {
        folder.run(&format!("check 1.in - {answer} report.xml -appes"), output);
        let start = r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "#;
        assert_eq!(folder.read("report.xml"), format!("{start}{result}</result>\n"));
    }
}

#[test]
fn an_endless_input_is_refused() {
    for command in ["solve", "validate"] {
        let outcome = folder().run(&format!("{command} /dev/zero"), "");
        assert!(outcome.code == 2 && outcome.stderr.contains("larger than 64 MiB"), "{outcome:?}");
    }
}
