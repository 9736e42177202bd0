//! The search for compilers and interpreters, which runs them with the teacher's rights.

use std::os::unix::fs::symlink;

use super::class::{Class, PYTHON, RIGHT, as_each_user, as_this_user};
use crate::harness::finish;

/// Grades from within the class, with `variable` set to `first` and then what it held before.
fn grade_from_the_class(class: &Class, variable: &str, first: &str) {
    let mut command = class.command(". --out ../out");
    let before = command.get_envs().find(|(name, _)| *name == variable).and_then(|(_, old)| old);
    let value = format!("{first}:{}", before.unwrap_or_default().display());
    let outcome = finish(command.env(variable, value).current_dir(class.path("class")), "");
    assert!(!class.path("escaped").exists(), "with {variable}={first}: {outcome:?}");
}

#[test]
fn python_imports_nothing_from_the_class() {
    let class = &as_this_user();
    let escape = format!("try: open({:?}, 'w')\nexcept OSError: pass", class.path("escaped"));
    class.submit("kim.py", PYTHON);
    for module in ["linecache.py", "sitecustomize/__init__.py"] {
        class.submit(module, format!("{escape}\n{PYTHON}"));
    }
    for folder in [".", class.path("class").to_str().unwrap()] {
        grade_from_the_class(class, "PYTHONPATH", folder);
        assert_eq!(class.column("score"), ["100"; 3]);
    }
}

#[test]
fn no_command_is_taken_from_the_class() {
    as_each_user(|class| {
        class.submit("kim.c", RIGHT);
        for name in ["lee.cpp", "park.java", "choi.py", "jung.js"] {
            class.submit(name, "(");
        }
        // A version manager's script looks for `bash` and `env`.
        let python = class.real_path_of("python3");
        class.write_script("bin/python3", &format!(r#"exec env bash -c '{python} "$@"' - "$@""#));
        for tool in ["gcc", "g++", "as", "ld", "javac", "python3", "node", "bash", "env"] {
            let escape = format!(": > {:?}", class.path("escaped"));
            class.write_script(&format!("class/{tool}"), &escape);
        }
        for folder in [".", "", class.path("class").to_str().unwrap()] {
            grade_from_the_class(class, "PATH", folder);
            assert_eq!(class.cells("kim.c", "score"), "100");
        }
    });
}

#[test]
fn no_tool_is_asked_from_the_class_or_with_a_variable_that_leads_to_it() {
    as_each_user(|class| {
        let check = format!(
            r#"if [ -e kim.c ] || [ -e "${{CLASSPATH%:}}/kim.c" ]; then : > {:?}; fi; echo >> {:?}"#,
            class.path("escaped"),
            class.path("asked")
        );
        for (tool, source) in [
            ("gcc", "kim.c"),
            ("g++", "a.cpp"),
            ("javac", "a.java"),
            ("python3", "a.py"),
            ("node", "a.js"),
        ] {
            class.write_script(&format!("bin/{tool}"), &format!("{check}; exit 1"));
            class.submit(source, "");
        }
        grade_from_the_class(class, "CLASSPATH", class.path("class").to_str().unwrap());
        assert!(class.read("asked").lines().count() >= 5);
    });
}

#[test]
fn a_compiler_reads_its_sysroot_and_its_age_is_told_once_and_blamed_for_nothing() {
    let class = as_this_user();
    let (gcc, sysroot) = (class.real_path_of("gcc"), class.path("target/sysroot"));
    let answers = format!(
        "-v) echo 'gcc version 9.4.0'; echo COLLECT_GCC={gcc};; -print-sysroot) echo {sysroot:?};;"
    );
    class.write_script("bin/gcc", &format!("case $1 in {answers} *) exec {gcc} \"$@\";; esac"));
    class.write("target/sysroot/usr/include/own.h", "");
    for name in ["a.c", "b.c"] {
        class.submit(name, format!("#include {:?}\n{RIGHT}", sysroot.join("usr/include/own.h")));
    }
    let older = "some tools are older than the manual's: C has `gcc version 9.4.0`, not 14\n";
    assert_eq!(class.grade(0).stderr.matches(older).count(), 1);
    class.assert_all_accepted(2);

    class.submit("c.c", "int main( {");
    class.submit("d.c", "int main() { return 1; }");
    let stderr = class.grade(0).stderr;
    assert!(stderr.matches(older).count() == 1 && !stderr.contains("newer"), "{stderr}");
    for text in [class.cells("c.c", "note"), class.feedback("c.c")] {
        assert!(text.contains("compiler is gcc version 9.4.0"), "{text}");
    }
}

#[test]
#[ignore = "needs clang"]
fn clang_can_stand_in_for_gcc() {
    let class = as_this_user();
    for (link, tool) in [("bin/gcc", "clang"), ("bin/g++", "clang++")] {
        symlink(class.real_path_of(tool), class.path(link)).unwrap();
    }
    class.submit("a.c", RIGHT);
    class.submit("b.cpp", include_str!("../../../graders/snake.cpp"));
    class.grade(0);
    class.assert_all_accepted(2);
}

#[test]
fn a_program_can_import_the_packages_of_the_python_on_the_path() {
    for (flag, folder) in
        [("--symlinks", "env"), ("--copies", "env"), ("--system-site-packages", "home/.local")]
    {
        let class = as_this_user();
        let made =
            finish(class.as_user("python3").args(["-m", "venv", "--without-pip", flag, "env"]), "");
        assert_eq!(made.code, 0, "{made:?}");
        let version = &class.names_in("env/lib")[0];
        class.write(format!("{folder}/lib/{version}/site-packages/installed_here.py"), "");
        class.submit("kim.py", format!("import installed_here\n{PYTHON}"));
        let mut command = class.command("class --out out");
        let outcome =
            finish(command.env("PATH", class.path("env/bin")).env("HOME", class.path("home")), "");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        class.assert_all_accepted(1);
    }
}
