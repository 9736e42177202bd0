//! The limits on a run and on a compile.

use super::class::{RIGHT, as_each_user, as_this_user, right_after};
use crate::support::process::eventually;
use crate::support::text::Edit;

/// Does `action` only on a 2×2 board with one turn, which each suite has once.
pub fn on_the_smallest_test(action: &str) -> String {
    let program = right_after("");
    program.edited(
        "    while (count-- && scanf(\"%d\", &second)",
        &format!(
            "if (size == 2 && count == 1) {{ {action} }}\nwhile (count-- && scanf(\"%d\", &second)"
        ),
    )
}

#[test]
fn after_three_time_outs_the_rest_count_as_not_passed() {
    as_each_user(|class| {
        class.submit("endless.c", "int main() { for (;;); }");
        class.grade(0);
        assert_eq!(
            class.cells("endless.c", "verdict,score,passed,total,note"),
            "time_limit_exceeded,0,0,50,47 tests were not run, after 3 time-outs"
        );
        assert!(class.cells("endless.c", "cpu_seconds").parse::<f64>().unwrap() >= 1.0);
        assert!(class.feedback("endless.c").contains("used more than 1 s of CPU time"));
        assert_eq!(class.processes(), []);
    });
}

#[test]
fn the_limit_is_on_cpu_time_and_not_on_the_clock() {
    as_each_user(|class| {
        class.submit("delayed.c", on_the_smallest_test("sleep(2);"));
        class.grade(0);
        class.assert_all_accepted(1);
    });
}

#[test]
fn memory_threads_output_and_files_are_bounded() {
    as_each_user(|class| {
        let touch = |mebibytes| {
            format!(
                "for (volatile char *p = malloc({mebibytes} << 20), *end = p + ({mebibytes} << 20); p < end; p += 4096) *p = 1;"
            )
        };
        let files = |count, bytes| {
            format!(
                "for (int i = 0; i < {count}; i++) {{ char n[9]; sprintf(n, \"%d\", i); int f = open(n, O_WRONLY | O_CREAT, 0600); ftruncate(f, {bytes}); close(f); }}"
            )
        };
        let submissions = [
            ("fits.c", touch(100), "accepted", ""),
            ("memory.c", touch(140), "memory_limit_exceeded", "more than 128 MiB of memory\n"),
            ("threads.c", "pthread_t t; pthread_attr_t a; pthread_attr_init(&a); pthread_attr_setstacksize(&a, 1 << 18); for (int i = 0; i < 300; i++) pthread_create(&t, &a, (void *) pause, 0); pause();".into(), "runtime_error", "more than 256 threads"),
            ("output.c", r#"for (;;) puts("9");"#.into(), "output_limit_exceeded", "printed too much"),
            ("one-file.c", files(1, 17 << 20), "runtime_error", "SIGXFSZ"),
            ("large-files.c", files(3, 8 << 20), "output_limit_exceeded", "wrote too much to files"),
            ("many-files.c", files(1001, 0), "output_limit_exceeded", "wrote too much to files"),
        ];
        submissions
            .iter()
            .for_each(|(name, action, ..)| class.submit(name, on_the_smallest_test(action)));
        class.grade(0);
        for (name, _, verdict, message) in submissions {
            let feedback = class.feedback(name);
            assert!(
                feedback.starts_with(verdict) && feedback.contains(message),
                "{name}: {feedback}"
            );
        }
        assert!(class.cells("fits.c", "memory_mib").parse::<u32>().unwrap() >= 100);
    });
}

#[test]
fn unlinked_files_count_against_the_scratch_limit() {
    let class = as_this_user();
    let keeps = |mebibytes: u32, then: &str| {
        on_the_smallest_test(&format!(
            r#"for (int i = 0; i < 4; i++) {{ int f = open("f", O_RDWR | O_CREAT, 0600); unlink("f"); ftruncate(f, {mebibytes} << 20); {then} }} sleep(1);"#
        ))
    };
    class.submit("fits.c", keeps(3, ""));
    class.submit("mapped.c", keeps(15, "mmap(0, 1, PROT_READ, MAP_SHARED, f, 0); close(f);"));
    class.submit("open.c", keeps(15, ""));
    class.grade(0);
    assert_eq!(
        class.column("verdict"),
        ["accepted", "output_limit_exceeded", "output_limit_exceeded"]
    );
}

#[test]
fn the_kernel_bounds_memory_well_above_the_limit() {
    let class = as_this_user();
    let program = "static volatile char unused[1 << 30]; unused[0] = 1; \
        void *volatile most = malloc(2L << 30), *volatile more = malloc(2L << 30); \
        if (!most || more) return 1;";
    class.submit("a.c", right_after(program));
    class.grade(0);
    class.assert_all_accepted(1);
}

#[test]
#[ignore = "waits for the limits"]
fn a_program_that_sleeps_and_an_endless_compile_are_stopped() {
    as_each_user(|class| {
        class.submit("asleep.c", on_the_smallest_test("pause();"));
        class.submit(
            "endless.c",
            "#if __INCLUDE_LEVEL__ < 60\n#include __FILE__\n#endif\n".repeat(2),
        );
        class.submit("hungry.c", "#include \"/dev/zero\"");
        class.submit("right.c", RIGHT);
        class.grade(0);
        assert_eq!(
            class.column("verdict"),
            ["time_limit_exceeded", "compile_error", "compile_error", "accepted"]
        );
        assert!(class.cells("asleep.c", "note").contains("little CPU time"));
        for name in ["endless.c", "hungry.c"] {
            let note = class.cells(name, "note");
            assert!(note.starts_with("the compiler used more than"), "{}", class.feedback(name));
        }
        assert_eq!(class.processes(), []);
    });
}

#[test]
fn jobs_is_the_number_of_submissions_that_run_at_once() {
    for jobs in [1, 3] {
        let class = as_this_user();
        for name in ["a.c", "b.c", "c.c", "d.c"] {
            class.submit(name, right_after(&class.wait_for_go()));
        }
        let judge = class.command(&format!("class --out out --jobs {jobs}")).spawn().unwrap();
        eventually("that many wait", || {
            (class.processes_named("waiting").len() == jobs).then_some(())
        });
        assert_eq!(class.processes().len(), jobs);
        class.write("go", "");
        class.finish(judge, 0);
        class.assert_all_accepted(4);
    }
}

#[test]
fn a_job_without_a_submission_helps_with_the_tests_of_another() {
    let class = as_this_user();
    class.submit("a.c", RIGHT);
    class.submit("b.c", right_after(&class.wait_for_go()));
    let judge = class.command("class --out out --jobs 2").spawn().unwrap();
    eventually("two runs wait", || (class.processes_named("waiting").len() == 2).then_some(()));
    class.write("go", "");
    class.finish(judge, 0);
    class.assert_all_accepted(2);

    // With help too, the same tests are run.
    class.submit("endless.c", "int main() { for (;;); }");
    class.run("class --out out --jobs 3");
    assert_eq!(class.cells("endless.c", "note"), "47 tests were not run, after 3 time-outs");
}
