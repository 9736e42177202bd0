//! `run` with a source, which it builds and confines as `grade` does.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde_json::{Value, json};

use super::class::{
    CALLS_PLAY, CPP, Class, JAVA, JAVASCRIPT, PYTHON, RIGHT, as_each_user, as_this_user,
    off_by_one, play_in_c, python_library, right_after, submit_all, zip,
};
use crate::harness::{Outcome, each, finish};
use crate::running::{assert_refused, suite, verdict};
use crate::support::process::eventually;
use crate::support::text::Edit;

/// It is started in the folder of the submissions.
pub fn command(class: &Class, args: &str) -> Command {
    let mut command = class.as_user(class.path("bin/snake-judge"));
    command.arg("run").args(args.split(' ')).current_dir(class.path("class"));
    command
}

fn run(class: &Class, args: &str) -> Outcome {
    let outcome = finish(command(class, args).env("SECRET", "1"), &suite(5));
    assert_eq!(class.names_in("tmp"), [""; 0]);
    outcome
}

#[test]
fn right_programs_pass_whatever_their_habits() {
    as_each_user(|class| {
        let scratch_file = r#"static char b[2 << 20]; if (write(creat("f", 0600), b, sizeof b) != sizeof b) return 1;"#;
        for (name, source) in [
            ("stdin.py", PYTHON.edited("sys.stdin.read()", "open('/dev/stdin').read()")),
            ("array.c", right_after("volatile char local[12 << 20]; local[0] = 1;")),
            ("scratch.c", right_after(scratch_file)),
        ] {
            class.submit(name, source);
            assert_eq!(verdict(&run(class, name)), "accepted", "{name}");
        }
    });
}

#[test]
fn a_program_reaches_no_secret_and_no_neighbour_runs() {
    as_each_user(|class| {
        let reads_seed = format!("open({:?}, O_RDONLY) >= 0", class.path("out/seed"));
        class.submit(
            "a.c",
            right_after(&format!(r#"if (getenv("SECRET") || {reads_seed}) return 1;"#)),
        );
        assert_eq!(verdict(&run(class, "a.c")), "accepted");
        assert_eq!(verdict(&run(class, "a.c --no-sandbox")), "runtime_error");

        let escapes =
            format!("import sys\ntry: open({:?}, 'w')\nfinally: sys.exit()", class.path("escaped"));
        submit_all(class, &[("random.py", &escapes), ("snake.py", "import random\nprint(0)")]);
        for args in ["snake.py", ". --main snake.py"] {
            assert_eq!(verdict(&run(class, args)), "wrong_answer");
        }
        assert!(!class.path("escaped").exists());
    });
}

#[test]
fn a_source_is_built_alone_and_the_named_file_of_a_folder_or_zip_among_the_others() {
    let (class, play) = (as_this_user(), play_in_c());
    submit_all(
        &class,
        &[
            ("kim/main.c", CALLS_PLAY),
            ("kim/src/play.c", &play),
            ("kim/wrong.c", &off_by_one()),
            ("lee/main.py", "import game\ngame.play()"),
            ("lee/game.py", &python_library()),
        ],
    );
    class.submit(
        "kim.zip",
        zip(&[("a/main.c", CALLS_PLAY.as_bytes()), ("a/play.c", play.as_bytes())]),
    );
    for (args, expected) in [
        ("kim/main.c", "compile_error"),
        ("kim --main main.c", "accepted"),
        ("kim --main wrong.c", "wrong_answer"),
        ("kim.zip --main main.c", "accepted"),
        ("lee/main.py", "runtime_error"),
        ("lee --main main.py", "accepted"),
    ] {
        assert_eq!(verdict(&run(&class, args)), expected, "{args}");
    }
}

#[test]
fn a_compile_error_is_in_every_case_and_its_messages_are_shown() {
    let class = as_this_user();
    class.submit("a.c", "#error not yet");
    let outcome = run(&class, "a.c");
    let body: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(each(&body["cases"], "failure"), json!(vec!["compile_error"; 5]));
    assert!(outcome.code == 0 && outcome.stderr.contains("error: #error not yet"), "{outcome:?}");
}

#[test]
fn the_limits_are_those_of_grade() {
    let class = as_this_user();
    class.submit("endless.c", "int main() { for (;;); }");
    let outcome = run(&class, "endless.c");
    assert_eq!(verdict(&outcome), "time_limit_exceeded");
    assert!(outcome.stderr.starts_with("ran 3 of 5 cases"), "{outcome:?}");
    assert!(outcome.stderr.contains("used more than 1 s of CPU time"), "{outcome:?}");
}

#[test]
fn what_cannot_be_run_without_a_guess_gives_exit_code_2_and_no_body() {
    let (class, play) = (as_this_user(), play_in_c());
    submit_all(
        &class,
        &[
            ("a.c", RIGHT),
            ("a.pdf", ""),
            ("two/old/main.c", RIGHT),
            ("two/new/main.c", RIGHT),
            ("helpers/main.c", CALLS_PLAY),
            ("helpers/a.c", &play),
            ("helpers/b.c", &play),
        ],
    );
    for (args, cause) in [
        ("b.c", "b.c: cannot run it: No such file"),
        ("a.pdf", "no source file"),
        ("two", "--main NAME"),
        ("two --main mian.c", "`mian.c` names no program"),
        ("two --main main.c", "`new/main.c`, `old/main.c`"),
        ("helpers --main main.c", "the linker had to choose"),
    ] {
        assert_refused(&run(&class, args), cause);
    }
    let without_tools = finish(command(&class, "a.c").env("PATH", class.path("tmp")), &suite(1));
    assert_refused(&without_tools, "`gcc` is not on the PATH");
}

#[test]
fn a_source_that_cannot_be_read_is_named() {
    as_each_user(|class| {
        class.submit("a.c", RIGHT);
        fs::set_permissions(class.path("class/a.c"), Permissions::from_mode(0o000)).unwrap();
        // Root reads any file.
        if !geteuid().is_root() || class.is_another_user() {
            assert_refused(&run(class, "a.c"), "cannot read `a.c`: Permission denied");
        }
    });
}

#[test]
fn the_program_ends_when_the_job_is_cancelled() {
    for signal in [Signal::TERM, Signal::KILL] {
        let class = as_this_user();
        class.submit("a.c", right_after(&format!("setsid(); {}", class.wait_for_go())));
        class.write("tests.json", suite(1));
        let stdin = File::open(class.path("tests.json")).unwrap();
        let judge = command(&class, "a.c").stdin(stdin).spawn().unwrap();
        class.waiting_process();
        kill_process(Pid::from_child(&judge), signal).unwrap();
        let output = judge.wait_with_output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty());
        eventually("no program is left", || class.processes().is_empty().then_some(()));
    }
}

#[test]
#[ignore = "needs the five languages"]
fn the_other_languages_are_run_and_a_class_is_never_guessed() {
    let class = as_this_user();
    let two_mains = JAVA.edited(
        "public class Main",
        "class Cell { public static void main(String[] a) {} }\nclass Snake",
    );
    submit_all(
        &class,
        &[
            ("a.cpp", CPP),
            ("a.C", RIGHT),
            ("a.js", JAVASCRIPT),
            ("Snake.java", &two_mains),
            ("kim.java", &two_mains),
        ],
    );
    for args in ["a.cpp", "a.C", "a.js", "Snake.java", "kim.java --main Snake"] {
        assert_eq!(verdict(&run(&class, args)), "accepted", "{args}");
    }
    assert_refused(&run(&class, "kim.java"), "`Cell`, `Snake` each have a `main`");
}
