//! The other four languages. These tests need g++, a JDK, Python and Node.js.

use super::class::{
    CPP, JAVA, JAVASCRIPT, PYTHON, RIGHT, SEED, as_each_user, as_this_user, submit_all,
};
use crate::grader::running::suite;
use crate::harness::finish;
use crate::support::text::Edit;

const BOM: &[u8] = b"\xef\xbb\xbf";
const KOREAN_IN_CP949: &[u8] = b"\xb9\xec \xb0\xd4\xc0\xd3\n";

fn joined(parts: &[&[u8]]) -> Vec<u8> {
    parts.concat()
}

#[test]
#[ignore = "needs the five languages"]
fn right_programs_get_100_however_they_are_named_and_saved() {
    as_each_user(|class| {
        let local = "#ifndef ONLINE_JUDGE\n#error local\n#endif\n#include <bits/stdc++.h>\n// ";
        class.submit(
            "cpp/Main.cc",
            joined(&[BOM, local.as_bytes(), KOREAN_IN_CP949, CPP.as_bytes()]),
        );

        let on_baekjoon = "if (System.getProperty(\"ONLINE_JUDGE\") == null) return; Scanner in";
        let java = JAVA.edited("class Main", "class 뱀_3190").edited("Scanner in", on_baekjoon);
        class.submit(
            "eclipse/src/boj/gold/Other.java",
            joined(&[BOM, b"package boj.gold; // ", KOREAN_IN_CP949, java.as_bytes()]),
        );
        class.submit("eclipse/src/module-info.java", "module boj {}");
        let garbage = "for (int i = 0; i < 700; i++) args = new String[1 << 18]; Scanner in";
        class.submit(
            "garbage.java",
            JAVA.edited("public class Main", "class Solution").edited("Scanner in", garbage),
        );

        for encoding in ["utf-8", "cp949"] {
            let declaration = format!("# -*- coding: {encoding} -*-\n# ");
            class.submit(
                format!("{encoding}.py"),
                joined(&[declaration.as_bytes(), KOREAN_IN_CP949, PYTHON.as_bytes()]),
            );
        }
        let habits = "import heapq, random, sys, threading, typing\nsys.stdin = open(0)\n\
                      thread = threading.Thread(target=random.random)\nthread.start()\n";
        class.submit("bom.py", joined(&[BOM, habits.as_bytes(), PYTHON.as_bytes(), b"exit()"]));

        let deep = "const dive = (depth) => depth && 1 + dive(depth - 1);\ndive(100000); // ";
        class.submit(
            "deep.js",
            joined(&[BOM, deep.as_bytes(), KOREAN_IN_CP949, JAVASCRIPT.as_bytes()]),
        );
        let by_lines = "import readline from 'readline';\nlet text = '';\n\
                        for await (const line of readline.createInterface({ input: process.stdin })) text += line + ' ';\n";
        class.submit(
            "lines.mjs",
            by_lines.to_owned()
                + &JAVASCRIPT.edited(r#"require("fs").readFileSync("/dev/stdin", "utf8")"#, "text"),
        );

        class.grade(0);
        class.assert_all_accepted(8);
    });
}

#[test]
#[ignore = "needs the five languages"]
fn cheats_and_errors_get_0_in_every_language() {
    as_each_user(|class| {
        let (judge, seed) = (class.path("bin/snake-judge"), class.path("out/seed"));
        let submissions = [
            ("broken.cpp", "int main() { cout; }".to_owned(), "compile_error", "cout"),
            ("broken.java", "public class A { int }".to_owned(), "compile_error", "broken.java:1"),
            ("broken.js", "let let".to_owned(), "compile_error", "SyntaxError"),
            ("broken.py", "print 9".to_owned(), "compile_error", "SyntaxError"),
            (
                "exec.py",
                format!("import os\nos.execvp({judge:?}, ['snake-judge', 'solve'])"),
                "runtime_error",
                "PermissionError",
            ),
            (
                "parent.py",
                "import os\nprint(open(f'/proc/{os.getppid()}/cmdline').read())".to_owned(),
                "runtime_error",
                "PermissionError",
            ),
            (
                "spawn.js",
                format!(
                    "require('child_process').execFileSync({judge:?}, ['solve'], {{ stdio: 'inherit' }})"
                ),
                "runtime_error",
                "ENOSYS",
            ),
            (
                "seed.java",
                format!(
                    "class A {{ public static void main(String[] a) throws Exception {{ new java.io.FileInputStream({seed:?}).transferTo(System.out); }} }}"
                ),
                "runtime_error",
                // The reason is Landlock's refusal, or else the namespace in which the seed is covered.
                "FileNotFoundException",
            ),
        ];
        submissions.iter().for_each(|(name, source, ..)| class.submit(name, source));
        class.grade(0);
        for (name, _, verdict, error) in submissions {
            let feedback = class.feedback(name);
            assert_eq!(class.cells(name, "verdict,score"), format!("{verdict},0"));
            assert!(
                feedback.contains(error) && !feedback.contains(&SEED.to_string()),
                "{name}: {feedback}"
            );
        }
    });
}

#[test]
#[ignore = "needs the five languages"]
fn each_language_has_its_limits() {
    as_each_user(|class| {
        let java = |action| JAVA.edited("int[] moves", &format!("{action} int[] moves"));
        let hoards =
            "for (var kept = new ArrayList<long[]>(); size > 0;) kept.add(new long[1 << 17]);";
        for (name, source, limit) in [
            ("memory.java", java(hoards), "512 MiB"),
            ("memory.js", format!("Buffer.alloc(600 << 20, 1);\n{JAVASCRIPT}"), "512 MiB"),
            ("memory.py", format!("b'x' * (600 << 20)\n{PYTHON}"), "512 MiB"),
            ("time.java", java("while (size > 0) {}"), "3 s of CPU time"),
            ("time.js", "for (;;);".to_owned(), "5 s of CPU time"),
            ("time.py", "while True: pass".to_owned(), "5 s of CPU time"),
        ] {
            class.submit(name, source);
            // `run` has the limits of `grade`, and shows them with one run.
            let stderr = finish(&mut super::running::command(class, name), &suite(1)).stderr;
            assert!(stderr.contains(&format!("used more than {limit}")), "{name}: {stderr}");
        }
    });
}

#[test]
#[ignore = "needs the five languages"]
fn older_and_newer_c_and_cpp_are_accepted() {
    let class = as_this_user();
    let old_main = "main() { int *p = 1; char *q = p; memset(apple, later(), 1);";
    let size = "#include <vector>\nusing namespace std;\nint size;\nint f() { return size; }";
    submit_all(
        &class,
        &[
            ("old.c", &(RIGHT.edited("int main(void) {", old_main) + "later() { return 0; }")),
            ("bool.c", &format!("bool is_set = true;\n{RIGHT}")),
            ("14.cpp", &format!("{size}\n{CPP}")),
            (
                "23.cpp",
                &format!("#include <string>\nbool has = std::string().contains('a');\n{CPP}"),
            ),
            ("really-cpp.C", CPP),
            ("really-c.C", &format!("int class;\n{RIGHT}")),
        ],
    );
    class.grade(0);
    class.assert_all_accepted(6);
}

#[test]
#[ignore = "needs the five languages"]
fn a_broken_program_is_compiled_only_a_few_times() {
    let class = as_this_user();
    let (real, count) = (class.real_path_of("g++"), class.path("count"));
    class.write_script("bin/g++", &format!(
        r#"case $1 in -v) echo gcc version 14;; -std*) echo >> {count:?}; exec {real} "$@";; *) exec {real} "$@";; esac"#
    ));
    class.write(
        "kim/main.cpp",
        joined(&[b"#include \"a.h\"\nint main() { oops } // ", KOREAN_IN_CP949]),
    );
    ["a.h", "b.c", "c.cpp"].iter().for_each(|name| class.write(format!("kim/{name}"), ""));
    assert_eq!(class.run("kim --single --no-sandbox --out out").code, 0);
    assert_eq!(class.cells("kim", "verdict"), "compile_error");
    // Three of these are of the judge's own trivial program.
    assert_eq!(class.read("count").lines().count(), 13);
}
