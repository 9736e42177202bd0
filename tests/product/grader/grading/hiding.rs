//! A program can't learn anything from the class or from a results folder.

use super::class::{Class, PYTHON, SEED, as_each_user, as_this_user, right_after, zip};
use crate::harness::finish;

#[test]
fn a_results_folder_is_no_part_of_a_submission() {
    let class = as_this_user();
    let prints_the_seed = "import os\nprint(open(os.path.dirname(__file__) + '/out/seed').read())";
    class.submit("kim.py", prints_the_seed);
    class.submit("out/seed", SEED.to_string());
    let mut command = class.command(". --single --name kim --out out");
    let outcome = finish(command.current_dir(class.path("class")), "");
    let evidence = class.read("class/out/.evidence/kim.txt");
    assert!(outcome.code == 0 && !evidence.contains(&SEED.to_string()), "{evidence}");

    let files = [("kim.py", prints_the_seed), ("out/seed", "424242"), ("out/.index.json", "{}")];
    class.write("lee.zip", zip(&files.map(|(name, text)| (name, text.as_bytes()))));
    class.run("lee.zip --single --out out");
    assert!(!class.evidence("lee.zip").contains("424242"));
}

fn has_namespaces(class: &Class) -> bool {
    let args = ["--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", "tmp"];
    class.as_user("unshare").args(args).output().is_ok_and(|output| output.status.success())
}

/// A right program that fails if it finds one of the paths.
fn looks_for(class: &Class, paths: &[&str]) -> String {
    let check = |path| format!("if (!access({:?}, F_OK)) return 1;", class.path(path));
    right_after(&paths.iter().map(check).collect::<String>())
}

#[test]
fn a_program_cannot_tell_which_files_the_class_and_the_results_have() {
    as_each_user(|class| {
        class.submit("kim.c", "#error");
        class.grade(0);
        let paths = ["out/.evidence/kim.c.txt", "out/kim.c/feedback.txt", "class/kim.c"];
        class.submit("lee.c", looks_for(class, &paths));
        class.submit("park.c", {
            let found = format!("__has_include({:?})", class.path("out/kim.c/feedback.txt"));
            format!("#if {found}\n#error\n#endif\n{}", right_after(""))
        });
        class.grade(0);
        let score = if has_namespaces(class) { "100" } else { "0" };
        assert_eq!(class.column("score"), ["0", score, score]);
        class.run("class --out out --no-sandbox");
        assert_eq!(class.column("score"), ["0"; 3]);
    });
}

#[test]
fn the_tools_and_the_temporary_folder_may_lie_in_the_results() {
    as_each_user(|class| {
        let venv = ["-m", "venv", "--without-pip", "env"];
        assert!(class.as_user("python3").args(venv).status().unwrap().success());
        class.submit("kim.py", PYTHON);
        class.submit("lee.c", looks_for(class, &["table.csv", "class/kim.py"]));
        let script = "PATH=$PWD/env/bin:$PATH snake-judge grade class --out .";
        let outcome = finish(class.as_user("sh").args(["-c", script]), "");
        let accepted = if has_namespaces(class) { "2 accepted" } else { "1 accepted" };
        assert!(outcome.code == 0 && outcome.stdout.contains(accepted), "{outcome:?}");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn grading_goes_on_where_the_kernel_refuses_a_namespace() {
    super::confinement::without_system_call(libc::SYS_unshare, || {
        as_each_user(|class| {
            assert!(!has_namespaces(class));
            class.submit("a.c", right_after(""));
            class.grade(0);
            class.assert_all_accepted(1);
        });
    });
}
