//! What becomes of a program's processes under `test` and `run`. Only Linux lets the judge find them all.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::grader::running;
use crate::grader::testing::{arguments, test};
use crate::harness::{Folder, finish};
use crate::support::process::{BINARY, eventually};

/// Leaves two children behind, one in a session of its own, and lists them in `pids`.
const LITTER: &str = "sleep 1000 & echo $! >> pids; setsid sleep 1000 & echo $! >> pids";

fn assert_all_gone(folder: &Folder) {
    for pid in folder.read("pids").lines() {
        assert!(
            test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err(),
            "{pid} lives"
        );
    }
}

#[test]
fn children_left_behind_neither_change_the_verdict_nor_survive() {
    let folder = Folder::with(&[]);
    let outcome = test(&folder, "--count 3 --time-limit 30", &format!(r#"{LITTER}; "$0" solve"#));
    assert_eq!(outcome.code, 0, "{outcome:?}");
    assert_all_gone(&folder);
}

#[test]
fn ctrl_c_leaves_nothing_running() {
    let folder = Folder::with(&[("pids", "")]);
    let script = format!("trap '' INT TERM; echo $$ >> pids; {LITTER}; wait");
    let mut child =
        folder.command(&arguments("--jobs 2 --time-limit 1000", &script)).spawn().unwrap();
    eventually("both runs start", || (folder.read("pids").lines().count() == 6).then_some(()));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_all_gone(&folder);
}

#[test]
fn a_hang_up_stops_it_unless_it_runs_under_nohup() {
    let script = r#"touch started; until [ -e go ]; do sleep 0.01; done; "$0" solve"#;
    for (wrapper, code) in [("nohup", 0), ("env", 129)] {
        let folder = Folder::with(&[]);
        let mut command = Command::new("env");
        command
            .args(["--default-signal=HUP", wrapper, BINARY])
            .args(arguments("--count 1 --time-limit 30", script));
        let mut child = command.current_dir(folder.path()).stdout(Stdio::null()).spawn().unwrap();
        eventually("it starts", || folder.path().join("started").exists().then_some(()));
        kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
        std::fs::write(folder.path().join("go"), "").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn a_child_that_is_left_behind_is_reaped_when_it_ends() {
    // The run ends only once its orphan is gone from /proc.
    let script = r#"(setsid true & echo $! > pid); while [ -e /proc/$(cat pid) ]; do sleep 0.01; done; "$0" solve"#;
    let outcome = test(&Folder::with(&[]), "--count 2 --jobs 1 --time-limit 30", script);
    assert_eq!(outcome.code, 0, "{outcome:?}");
}

#[test]
fn run_ends_a_program_that_leaves_its_group_and_one_whose_job_is_cancelled() {
    let (folder, suite) = (Folder::with(&[]), running::suite(1));
    let leaves = format!(r#"{LITTER}; "$0" solve"#);
    let outcome =
        finish(&mut folder.command(&running::arguments("--time-limit 30", &leaves)), &suite);
    assert_eq!(running::verdict(&outcome), "accepted");
    assert_all_gone(&folder);

    let folder = Folder::with(&[("pids", ""), ("tests.json", &suite)]);
    let waits = format!("trap '' TERM; echo $$ >> pids; {LITTER}; wait");
    let mut command = folder.command(&running::arguments("--time-limit 1000", &waits));
    let stdin = std::fs::File::open(folder.path().join("tests.json")).unwrap();
    let judge = command.stdin(stdin).spawn().unwrap();
    eventually("the run starts", || (folder.read("pids").lines().count() == 3).then_some(()));
    kill_process(Pid::from_child(&judge), Signal::TERM).unwrap();
    let output = judge.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(143), 0));
    assert_all_gone(&folder);
}
