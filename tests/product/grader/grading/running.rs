//! `run` with a source, which it builds and confines as `grade` does.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde_json::{Value, json};

use super::class::{
    CALLS_PLAY, CPP, Class, JAVA, JAVASCRIPT, PYTHON, RIGHT, SEED, as_each_user, as_this_user,
    off_by_one, play_in_c, python_library, right_after, submit_all, zip,
};
use crate::grader::running::{CI_COMMANDS, assert_no_ci_command, assert_refused, suite, verdict};
use crate::harness::{Outcome, each, finish};
use crate::support::process::eventually;
use crate::support::text::Edit;

/// The command `run`, started in the folder of the submissions.
pub fn command(class: &Class, args: &str) -> Command {
    let mut command = class.as_user(class.path("bin/snake-judge"));
    command.arg("run").args(args.split(' ')).current_dir(class.path("class"));
    command
}

pub fn run(class: &Class, args: &str) -> Outcome {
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
        let right = format!("import random\n{PYTHON}");
        submit_all(
            class,
            &[
                ("random.py", &escapes),
                ("snake.py", &right),
                ("wrong.py", "import random\nprint(0)"),
            ],
        );
        // Only a program that fails alone is run among the other files, and the sandbox then holds those too.
        for (args, expected, has_escaped) in [
            ("snake.py --no-sandbox", "accepted", false),
            (". --main snake.py --no-sandbox", "accepted", false),
            (". --main wrong.py", "wrong_answer", false),
            (". --main wrong.py --no-sandbox", "wrong_answer", true),
        ] {
            assert_eq!(verdict(&run(class, args)), expected, "{args}");
            assert_eq!(class.path("escaped").exists(), has_escaped, "{args}");
        }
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
fn a_compilers_text_and_a_files_name_are_no_command_to_a_ci_system() {
    let class = as_this_user();
    class.submit("a.c", CI_COMMANDS);
    class.submit("kim/##vso[task.complete].pdf", "");
    for path in ["a.c", "kim"] {
        assert_no_ci_command(&run(&class, path).stderr);
    }
}

#[test]
fn a_missing_path_or_tool_gives_exit_code_2_and_a_main_that_names_nothing_3() {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    assert_refused(&run(&class, "b.c"), "b.c: cannot run it: No such file");
    let without_tools = finish(command(&class, "a.c").env("PATH", class.path("tmp")), &suite(1));
    assert_refused(&without_tools, "`gcc` is not on the PATH");
    let outcome = run(&class, ". --main mian.c");
    assert_eq!((outcome.code, &*outcome.stdout), (3, ""));
    assert!(outcome.stderr.contains("`mian.c` names no program"), "{outcome:?}");
}

/// Each case has the arguments, the verdict, and a part of the reason for `not_graded`.
#[track_caller]
fn assert_run_and_grade_agree(class: &Class, cases: &[(&str, &str, &str)]) {
    for (args, expected, reason) in cases {
        let graded = class.run(&format!("class/{args} --single --name row --out out"));
        assert_eq!(class.cells("row", "verdict"), *expected, "{args}: {graded:?}");
        let outcome = finish(&mut command(class, args), &suite(50));
        let shown = [&*graded.stderr, &class.feedback("row"), &outcome.stderr].concat();
        assert!(!shown.contains(&SEED.to_string()), "{shown}");
        if *expected == "not_graded" {
            class.assert_not_graded("row", reason);
            assert_eq!((outcome.code, &*outcome.stdout), (3, ""), "{args}: {outcome:?}");
            assert!(outcome.stderr.contains(reason), "{args}: {outcome:?}");
        } else {
            assert_eq!(verdict(&outcome), *expected, "{args}: {outcome:?}");
        }
    }
}

#[test]
fn run_and_grade_find_the_same_program_and_blame_the_same_faults() {
    let (class, play, wrong) = (as_this_user(), play_in_c(), off_by_one());
    let (stale, large) = (play.edited("apple[row][col] = 0;", ""), " ".repeat(2 << 20));
    submit_all(
        &class,
        &[
            ("practice/main.c", RIGHT),
            (
                "practice/hello.c",
                r#"__attribute__((constructor)) void hello(void) { puts("Hi"); }"#,
            ),
            ("bundle/snake.py", PYTHON),
            ("bundle/bundle.js", &large),
            ("backup/snake.c", &wrong),
            ("backup/backup/snake.c", RIGHT),
            ("stale/main.c", CALLS_PLAY),
            ("stale/old.c", &stale),
            ("stale/play.c", &play),
            ("stale/play2.c", &stale),
            ("notebook/a.c", &wrong),
            ("notebook/a.ipynb", ""),
            ("large.c", &large),
            ("broken.c", "int main( {"),
            ("essay.pdf", ""),
        ],
    );
    fs::create_dir(class.path("class/empty")).unwrap();
    let whole = zip(&[("a/main.c", CALLS_PLAY.as_bytes()), ("a/play.c", play.as_bytes())]);
    class.submit("cut.zip", &whole[..whole.len() / 2]);
    class.submit("whole.zip", whole);
    assert_run_and_grade_agree(
        &class,
        &[
            ("practice", "accepted", ""),
            ("practice --main main.c", "accepted", ""),
            ("bundle", "accepted", ""),
            ("bundle --main snake.py", "accepted", ""),
            ("backup", "accepted", ""),
            ("backup --main snake.c", "wrong_answer", ""),
            ("backup --main ./snake.c", "wrong_answer", ""),
            ("backup --main backup/snake.c", "accepted", ""),
            (
                "stale --main main.c",
                "not_graded",
                "the linker had to choose among `old.c`, `play2.c`",
            ),
            (
                "notebook",
                "not_graded",
                "is wrong_answer, with 0 of 50 tests passed, but `a.ipynb` may be a program",
            ),
            ("notebook --main a.c", "wrong_answer", ""),
            ("whole.zip", "accepted", ""),
            ("cut.zip", "not_graded", "cannot open `cut.zip`"),
            ("large.c", "not_graded", "`large.c` is larger than 1 MiB"),
            ("broken.c", "compile_error", ""),
            ("essay.pdf", "not_graded", "it has no source file"),
            ("empty", "not_graded", "it has no source file"),
        ],
    );
}

#[test]
fn main_settles_left_out_code_only_if_its_program_builds_and_ends_a_run() {
    let (class, library) = (as_this_user(), python_library());
    let cut_zip = &zip(&[("game.py", library.as_bytes())])[..100];
    for (student, helper, content) in [
        ("text", "game.py.txt", library.as_bytes()),
        ("silent", "game.py.txt", b"def play(): return 9"),
        ("zip", "game.zip", cut_zip),
        ("tarball", "game.tar.gz", b""),
    ] {
        class.submit(format!("{student}/main.py"), "from game import play\nplay()");
        class.submit(format!("{student}/{helper}"), content);
    }
    class.submit("link/main.py", "from game import play\nplay()");
    symlink("../text/game.py.txt", class.path("class/link/game.py")).unwrap();
    submit_all(&class, &[("c/main.c", CALLS_PLAY), ("c/play.c.txt", &play_in_c())]);
    submit_all(&class, &[("ends/main.py", "print(9)"), ("ends/game.py.txt", &library)]);
    assert_run_and_grade_agree(
        &class,
        &[
            ("text --main main.py", "not_graded", "`game.py.txt` may be a program"),
            ("silent --main main.py", "not_graded", "`game.py.txt` may be a program"),
            ("zip --main main.py", "not_graded", "cannot open `game.zip`"),
            ("tarball --main main.py", "not_graded", "`game.tar.gz` can't be opened"),
            ("link --main main.py", "not_graded", "`game.py` is a link"),
            ("c --main main.c", "not_graded", "`play.c.txt` may be a program"),
            ("ends --main main.py", "wrong_answer", ""),
        ],
    );
}

#[test]
fn a_submissions_own_path_is_not_followed_but_a_classs_path_is() {
    let class = as_this_user();
    class.write("reference/snake.py", PYTHON);
    for (link, target) in [
        ("snake.c", "out/seed"),
        ("snake.py", "reference/snake.py"),
        ("kim", "reference"),
        ("gone.c", "gone"),
    ] {
        symlink(class.path(target), class.path("class").join(link)).unwrap();
    }
    let links = ["snake.c", "snake.py", "kim", "kim/", "kim/.", "gone.c"];
    assert_run_and_grade_agree(
        &class,
        &links.map(|path| (path, "not_graded", "links are not followed")),
    );

    for args in ["class/kim --out out", "class/kim/snake.py --single --out out"] {
        assert_eq!(class.run(args).code, 0);
        assert_eq!(class.cells("snake.py", "score"), "100");
    }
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
fn the_other_languages_are_run() {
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
            ("practice/main.cpp", CPP),
            ("practice/hello.cpp", "#include <cstdio>\nint greeted = std::puts(\"Hi\");"),
        ],
    );
    for args in [
        "a.cpp",
        "a.C",
        "a.js",
        "Snake.java",
        "kim.java",
        "kim.java --main Snake",
        "practice --main main.cpp",
    ] {
        assert_eq!(verdict(&run(&class, args)), "accepted", "{args}");
    }
}
