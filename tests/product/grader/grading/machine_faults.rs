//! A score comes only from the program, whatever happens to the machine.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::class::{Class, PYTHON, RIGHT, as_each_user, as_this_user, off_by_one, right_after};
use super::limits::on_the_smallest_test;
use crate::harness::finish;
use crate::support::process::eventually;
use crate::support::text::Edit;

/// Submits a right program whose compile waits for as long as its header is a pipe.
fn submit_a_waiting_compile(class: &Class) {
    class.let_gcc_read_lib();
    let pipe = class.path("lib/pipe.h");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    class.submit("a.c", format!("#include {pipe:?}\n{RIGHT}"));
}

/// The compile goes on when the result is dropped.
fn hold_the_compile(class: &Class) -> Option<File> {
    let mut options = File::options();
    options.write(true).custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32);
    options.open(class.path("lib/pipe.h")).ok()
}

fn kill_until_the_end(judge: &mut Child, mut victim: impl FnMut() -> Option<Pid>) {
    eventually("the judge gives up", || {
        victim().map(|pid| kill_process(pid, Signal::KILL));
        judge.try_wait().unwrap()
    });
}

fn is_stopped(pid: Pid) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).unwrap().contains(") T ")
}

#[test]
fn a_run_that_is_ended_from_outside_is_made_again() {
    for signal in [Signal::KILL, Signal::TERM] {
        as_each_user(|class| {
            class.submit("a.c", right_after(&class.wait_for_go()));
            let judge = class.start();
            kill_process(class.waiting_process(), signal).unwrap();
            class.write("go", "");
            class.finish(judge, 0);
            class.assert_all_accepted(1);
        });
    }
}

#[test]
fn a_compile_that_is_ended_from_outside_is_made_again() {
    for (victim, signal) in [("cc1", Signal::KILL), ("cc1", Signal::TERM), ("gcc", Signal::KILL)] {
        let class = as_this_user();
        submit_a_waiting_compile(&class);
        let judge = class.start();
        let _held = eventually("the compile waits", || hold_the_compile(&class));
        fs::rename(class.path("lib/header.h"), class.path("lib/pipe.h")).unwrap();
        let cc1 = class.process_named("cc1").unwrap();
        // gcc's process may have a longer name.
        let is_victim = |pid: &Pid| (*pid == cc1) == (victim == "cc1");
        kill_process(class.processes().into_iter().find(is_victim).unwrap(), signal).unwrap();
        class.finish(judge, 0);
        class.assert_all_accepted(1);
    }
}

#[test]
fn what_is_killed_every_time_is_not_graded() {
    let class = as_this_user();
    class.submit("a.c", right_after(&class.wait_for_go()));
    let mut judge = class.start();
    kill_until_the_end(&mut judge, || class.process_named("waiting"));
    class.finish(judge, 1);
    class.assert_not_graded("a.c", "killed from outside");

    let class = as_this_user();
    submit_a_waiting_compile(&class);
    let (mut judge, mut held) = (class.start(), Vec::new());
    kill_until_the_end(&mut judge, || {
        held.push(hold_the_compile(&class)?);
        class.process_named("cc1")
    });
    class.finish(judge, 1);
    class.assert_not_graded("a.c", "the compiler was ended from outside");
}

#[test]
fn when_everything_is_told_to_end_nothing_is_recorded() {
    let class = as_this_user();
    submit_a_waiting_compile(&class);
    let judge = class.start();
    let _held = eventually("the compile waits", || hold_the_compile(&class));
    // The worst order: the judge learns of the compiler's end first.
    let compilers = class.processes();
    for &pid in &compilers {
        let _ = kill_process(pid, Signal::TERM);
    }
    let is_gone = |pid: &Pid| !fs::exists(format!("/proc/{pid}")).unwrap();
    eventually("the compiler is reaped", || compilers.iter().all(is_gone).then_some(()));
    kill_process(Pid::from_child(&judge), Signal::TERM).unwrap();
    class.finish(judge, 143);
    assert!(class.rows().is_empty());
}

#[test]
fn runs_stop_and_go_on_with_the_judge() {
    as_each_user(|class| {
        class.submit("a.c", right_after(&class.wait_for_go()));
        let judge = class.start();
        let run = class.waiting_process();
        kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
        eventually("the run is stopped", || is_stopped(run).then_some(()));
        class.write("go", "");
        kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
        class.finish(judge, 0);
        class.assert_all_accepted(1);
    });
}

#[test]
#[ignore = "waits for the limits"]
fn a_pause_that_is_longer_than_the_time_limit_costs_nothing() {
    for stops_the_judge in [true, false] {
        let class = as_this_user();
        class.submit("a.c", right_after(&class.wait_for_go()));
        let judge = class.start();
        let run = class.waiting_process();
        let paused = if stops_the_judge { Pid::from_child(&judge) } else { run };
        kill_process(paused, Signal::STOP).unwrap();
        std::thread::sleep(Duration::from_secs(12));
        class.write("go", "");
        let _ = kill_process(paused, Signal::CONT);
        class.finish(judge, 0);
        class.assert_all_accepted(1);
    }
}

#[test]
fn a_compilers_processes_die_with_the_judge() {
    as_each_user(|class| {
        submit_a_waiting_compile(class);
        let mut judge = class.start();
        let _held = eventually("the compile waits", || hold_the_compile(class));
        judge.kill().unwrap();
        judge.wait().unwrap();
        eventually("no process is left", || class.processes().is_empty().then_some(()));
    });
}

#[test]
#[ignore = "needs the right to mount"]
fn a_full_disk_leaves_the_earlier_grade() {
    let class = as_this_user();
    class.submit("a.c", format!("int large[1 << 20] = {{1}};\n{RIGHT}"));
    class.grade(0);
    let script =
        "mount -t tmpfs -o size=1m small tmp && snake-judge grade class --out out --regrade";
    let args = ["--map-root-user", "--mount", "sh", "-c", script];
    let outcome = finish(class.as_user("unshare").args(args), "");
    assert!(outcome.code == 1 && outcome.stderr.contains("has no room"), "{outcome:?}");
    class.assert_all_accepted(1);
}

#[test]
#[ignore = "needs the right to mount"]
fn a_temporary_folder_that_runs_no_programs_is_named() {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    let script = "mount -t tmpfs -o noexec locked tmp && snake-judge grade class --out out";
    let args = ["--map-root-user", "--mount", "sh", "-c", script];
    assert_eq!(finish(class.as_user("unshare").args(args), "").code, 1);
    class.assert_not_graded("a.c", "mounted with `noexec`; set TMPDIR");
}

#[test]
fn a_crash_under_a_low_inherited_limit_is_nobodys_zero() {
    let deep = right_after("volatile char deep[20 << 20]; deep[0] = 1;");
    let large = right_after("static volatile char large[300 << 20]; large[0] = 1;");
    for (limit, program) in [("-s 8192", &deep), ("-v 200000", &large)] {
        let class = as_this_user();
        class.submit("a.c", program);
        class.submit("b.c", off_by_one());
        let grade = |flags: &str| {
            let script = format!("ulimit {flags}; exec snake-judge grade class --out out");
            finish(class.as_user("sh").args(["-c", &script]), "").code
        };
        assert_eq!(grade(limit), 1);
        class.assert_not_graded("a.c", &format!("(ulimit {})", &limit[..2]));
        assert_eq!(class.cells("b.c", "verdict,score"), "wrong_answer,0");

        // The judge raises a soft limit itself.
        assert_eq!(grade(&format!("-S {limit}")), 0);
        assert_eq!(class.cells("a.c", "score"), "100");
    }
}

#[test]
fn a_missing_compiler_leaves_the_earlier_row_and_feedback() {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    class.grade(0);
    let earlier = (class.read("out/table.csv"), class.feedback("a.c"), class.gradescope("a.c"));
    let outcome = finish(class.command("class --out out").env("PATH", class.path("tmp")), "");
    assert_eq!(outcome.code, 1);
    assert!(outcome.stderr.contains("its earlier row and feedback are kept"), "{outcome:?}");
    assert_eq!(
        (class.read("out/table.csv"), class.feedback("a.c"), class.gradescope("a.c")),
        earlier
    );
}

#[test]
fn an_interpreter_that_breaks_during_the_run_is_nobodys_zero() {
    let class = as_this_user();
    let real =
        finish(class.as_user("python3").args(["-c", "import sys; print(sys.executable)"]), "");
    let real = fs::canonicalize(real.stdout.trim()).unwrap();
    std::os::unix::fs::symlink(real.parent().unwrap().with_file_name("lib"), class.path("lib"))
        .unwrap();
    assert!(
        Command::new("cp").arg(real).arg(class.path("bin/python3")).status().unwrap().success()
    );
    let wait = format!(
        "import ctypes, os, time\nctypes.CDLL(None).prctl(15, b'waiting')\nwhile not os.path.exists({:?}): time.sleep(0.01)\n",
        class.path("go")
    );
    class.submit("a.py", wait + PYTHON);
    let judge = class.start();
    class.waiting_process();
    fs::remove_file(class.path("bin/python3")).unwrap();
    class.write("go", "");
    class.finish(judge, 1);
    class.assert_not_graded("a.py", "a fault of the machine");
}

#[test]
fn a_program_cannot_pass_for_a_fault_of_the_machine() {
    let class = as_this_user();
    let killed = r"\\ngcc: fatal error: Killed signal terminated program cc1\\n";
    let submissions = [
        ("kill.c", on_the_smallest_test("kill(getpid(), SIGKILL);")),
        ("raise.c", on_the_smallest_test("raise(SIGKILL);")),
        ("term.c", on_the_smallest_test("raise(SIGTERM);")),
        (
            "limit.c",
            on_the_smallest_test("setrlimit(RLIMIT_CPU, &(struct rlimit) {0, 0}); for (;;);"),
        ),
        ("prints.c", on_the_smallest_test(r#"errno = ENOSPC; perror("write"); return 137;"#)),
        ("no-space.c", "#error No space left on device".to_owned()),
        ("killed.c", format!(r#"asm(".error \"{killed}\"");"#)),
    ];
    submissions.iter().for_each(|(name, source)| class.submit(name, source));
    for flag in ["", " --no-sandbox"] {
        assert_eq!(class.run(&format!("class --out out{flag}")).code, 0);
        assert_eq!(class.column("score"), ["0"; 7]);
    }
}

#[test]
fn a_wrong_answer_is_never_run_again() {
    let class = as_this_user();
    let wrong_once = format!(
        "if (access({:?}, F_OK)) {{ {} puts(\"0\"); return 0; }}",
        class.path("go"),
        class.wait_for_go()
    );
    class.submit("a.c", right_after(&wrong_once));
    let judge = class.start();
    class.waiting_process();
    class.write("go", "");
    class.finish(judge, 0);
    assert_eq!(class.cells("a.c", "verdict,passed"), "wrong_answer,49");
}

#[test]
fn a_fault_in_the_feedback_keeps_the_score_and_sets_the_exit_code() {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    class.write("out/a.c", "a file where the folder should be");
    assert!(class.grade(1).stderr.contains("cannot write it"));
    assert_eq!(class.cells("a.c", "score"), "100");

    // Only the runs that make the feedback get the first sample.
    let class = as_this_user();
    let on_a_sample = format!(
        r#"char text[20] = ""; pread(0, text, 16, 0); if (!strcmp(text, "6\n3\n3 4\n2 5\n5 3\n")) {{ {} }}"#,
        class.wait_for_go()
    );
    class.submit(
        "a.c",
        right_after(&on_a_sample).edited("second);\n    return", "second + 1);\n    return"),
    );
    let mut judge = class.start();
    kill_until_the_end(&mut judge, || class.process_named("waiting"));
    assert!(class.finish(judge, 1).stderr.contains("cannot explain its failure"));
    assert_eq!(class.cells("a.c", "verdict,score"), "wrong_answer,0");
    assert!(class.feedback("a.c").starts_with("wrong_answer: 0 of 50"));
}
