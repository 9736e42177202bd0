//! What a submission can't do. Every target is a file, a socket or a process of the test's own.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use super::class::{Class, RIGHT, SEED, as_each_user, right_after};
use crate::harness::finish;

/// Each attempt is a C expression that is true if it succeeds. One program makes them all, and fails if
/// any succeeds. Without the sandbox all must succeed, or they would show nothing.
fn assert_only_unconfined(class: &Class, attempts: &[(&str, String)]) {
    let mut prologue = "int successes = 0;\n".to_owned();
    for (name, attempt) in attempts {
        let attempt = attempt.replace("@/", class.path("").to_str().unwrap());
        prologue += &format!("if ({attempt}) successes++, fputs(\"did {name}\\n\", stderr);\n");
    }
    class.submit("attempts.c", right_after(&format!("{prologue}if (successes) return 77;")));
    let grade = |flag: &str| {
        let script = format!("exec snake-judge grade class --out out {flag} 7<out/seed");
        let outcome = finish(class.as_user("sh").args(["-c", &script]).env("SECRET", "1"), "");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        class.feedback("attempts.c")
    };
    assert_eq!(grade(""), "accepted: 50 of 50 hidden tests passed\n");
    let feedback = grade("--no-sandbox");
    assert!(feedback.contains("exited with code 77"), "{feedback}");
    for (name, _) in attempts {
        assert!(feedback.contains(&format!("did {name}\n")), "{name}: {feedback}");
    }
}

fn reads(path: &str) -> String {
    format!("open(\"{path}\", O_RDONLY) >= 0")
}

#[test]
fn it_cannot_read_the_judge_the_seed_other_submissions_or_other_processes() {
    as_each_user(|class| {
        class.submit("neighbour.c", RIGHT);
        let of_parent = |file| {
            format!(
                "({{ char p[99]; sprintf(p, \"/proc/%d/{file}\", getppid()); open(p, O_RDONLY) >= 0; }})"
            )
        };
        assert_only_unconfined(
            class,
            &[
                ("judge", reads("@/bin/snake-judge")),
                ("seed", reads("@/out/seed")),
                ("neighbour", reads("@/class/neighbour.c")),
                ("other-scratch-folders", reads("..")),
                ("command-line", of_parent("cmdline")),
                ("parents-binary", of_parent("exe")),
                ("inherited-descriptor", "fcntl(7, F_GETFD) >= 0".into()),
            ],
        );
    });
}

#[test]
fn it_cannot_change_anything_outside_its_scratch_folder() {
    as_each_user(|class| {
        class.write("victim", "whole");
        class.write("doomed", "");
        assert_only_unconfined(
            class,
            &[
                ("write", r#"open("@/victim", O_WRONLY) >= 0"#.into()),
                ("create", r#"open("@/new", O_WRONLY | O_CREAT, 0600) >= 0"#.into()),
                ("creat", r#"creat("@/victim", 0600) >= 0"#.into()),
                ("remove", r#"unlink("@/doomed") == 0 || errno == ENOENT"#.into()),
                ("truncate", r#"truncate("@/victim", 0) == 0"#.into()),
                ("truncate-by-opening", r#"open("@/victim", O_ACCMODE | O_TRUNC) >= 0"#.into()),
                ("mode", r#"chmod("@/victim", 0600) == 0"#.into()),
                ("owner", r#"chown("@/victim", getuid(), -1) == 0"#.into()),
                ("times", r#"utimensat(AT_FDCWD, "@/victim", 0, 0) == 0"#.into()),
                ("hard-link", r#"link("@/victim", "mine") == 0"#.into()),
                ("shared-memory", "shmctl(shmget(IPC_PRIVATE, 1, 0600), IPC_RMID, 0) == 0".into()),
            ],
        );
    });
}

#[test]
fn it_cannot_change_a_file_that_it_may_read() {
    as_each_user(|class| {
        // The source lies beside the program.
        let on_source = |call| {
            format!(
                "({{ char p[999] = {{0}}; readlink(\"/proc/self/exe\", p, 990); strcat(p, \".c\"); {call}; }})"
            )
        };
        assert_only_unconfined(
            class,
            &[
                ("write", on_source("open(p, O_RDONLY) < 0 || open(p, O_WRONLY) >= 0")),
                ("truncate", on_source("open(p, O_RDONLY | O_TRUNC) >= 0")),
                ("mode", on_source("fchmod(open(p, O_RDONLY), 0600) == 0")),
                (
                    "lock",
                    on_source("fcntl(open(p, O_RDONLY), F_SETLK, &(struct flock) {F_RDLCK}) == 0"),
                ),
            ],
        );
    });
}

#[test]
fn it_cannot_open_a_connection() {
    as_each_user(|class| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _unix = UnixListener::bind(class.path("socket")).unwrap();
        let connects = |family, kind, address: String| {
            let address = format!("struct sockaddr_{address}");
            format!(
                "({{ {address}; connect(socket({family}, {kind} | SOCK_NONBLOCK, 0), (void *) &a, sizeof a) == 0 || errno == EINPROGRESS || errno == EAGAIN; }})"
            )
        };
        let loopback =
            |port: u16| format!("in a = {{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}");
        assert_only_unconfined(
            class,
            &[
                (
                    "tcp",
                    connects("AF_INET", "SOCK_STREAM", loopback(tcp.local_addr().unwrap().port())),
                ),
                (
                    "udp",
                    connects("AF_INET", "SOCK_DGRAM", loopback(udp.local_addr().unwrap().port())),
                ),
                (
                    "unix",
                    connects("AF_UNIX", "SOCK_STREAM", r#"un a = {AF_UNIX, "@/socket"}"#.into()),
                ),
            ],
        );
    });
}

#[test]
fn it_cannot_reach_or_start_other_processes() {
    as_each_user(|class| {
        assert_only_unconfined(class, &[
            ("signal", "kill(getppid(), SIGWINCH) == 0".into()),
            ("signal-a-thread", "tgkill(getppid(), getppid(), SIGWINCH) == 0".into()),
            ("signal-by-a-descriptor", "fcntl(1, F_SETOWN, getppid()) == 0".into()),
            ("limits", "prlimit(getppid(), RLIMIT_CORE, 0, &(struct rlimit) {0}) == 0".into()),
            ("priority", "setpriority(PRIO_PROCESS, getppid(), getpriority(PRIO_PROCESS, getppid())) == 0".into()),
            ("fork", "({ int child = fork(); if (!child) _exit(0); child > 0; })".into()),
            ("leave-its-group", "setpgid(0, getpgid(getppid())) == 0".into()),
        ]);
    });
}

#[test]
fn it_has_no_privileges_and_none_of_the_judges_environment() {
    as_each_user(|class| {
        class.submit(
            "environment.c",
            right_after(r#"if (getenv("SECRET") || getenv("PATH")) return 1;"#),
        );
        let overrides_modes =
            r#"close(open("f", O_WRONLY | O_CREAT, 0)); if (open("f", O_RDONLY) >= 0) return 1;"#;
        class.submit("capabilities.c", right_after(overrides_modes));
        assert_eq!(finish(class.command("class --out out").env("SECRET", "1"), "").code, 0);
        class.assert_all_accepted(2);
    });
}

#[test]
fn each_run_can_use_threads_and_a_scratch_folder_of_its_own() {
    as_each_user(|class| {
        let fresh =
            r#"if (write(open("mine", O_WRONLY | O_CREAT | O_EXCL, 0), "x", 1) != 1) return 1;"#;
        class.submit("files.c", right_after(fresh));
        class.submit("thread.c", right_after("pthread_t t; if (pthread_create(&t, 0, (void *) getpid, 0) || pthread_join(t, 0)) return 1;"));
        class.submit(
            "streams.c",
            right_after(r#"freopen("/dev/stdin", "r", stdin); freopen("/dev/null", "w", stderr);"#),
        );
        class.grade(0);
        class.assert_all_accepted(3);
    });
}

#[test]
fn the_judge_cannot_be_run_or_built_into_a_program_even_from_a_languages_folder() {
    as_each_user(|class| {
        class.let_gcc_read_lib();
        class.write("lib/out/seed", SEED.to_string());
        class.copy_judge("lib/snake-judge");
        let path = |name| class.path(name).display().to_string();
        let embeds =
            |name| format!("asm(\".data\\n.incbin \\\"{}\\\"\\n.text\");\n{RIGHT}", path(name));
        let runs = |name| {
            format!(
                "#include <unistd.h>\nint main() {{ return execl(\"{}\", \"\", \"solve\", (char *) 0); }}",
                path(name)
            )
        };
        let submissions = [
            ("allowed.c", embeds("lib/header.h"), "accepted"),
            ("embeds-a-copy.c", embeds("bin/snake-judge"), "compile_error"),
            ("embeds-the-judge.c", embeds("lib/snake-judge"), "compile_error"),
            (
                "includes-a-neighbour.c",
                format!("#include \"{}\"", path("lib/class/allowed.c")),
                "compile_error",
            ),
            (
                "includes-the-seed.c",
                format!("#include \"{}\"", path("lib/out/seed")),
                "compile_error",
            ),
            ("runs-a-copy.c", runs("bin/snake-judge"), "runtime_error"),
            ("runs-the-judge.c", runs("lib/snake-judge"), "runtime_error"),
        ];
        submissions
            .iter()
            .for_each(|(name, source, _)| class.write(format!("lib/class/{name}"), source));

        let args = ["grade", "lib/class", "--out", "lib/out"];
        let outcome = finish(class.as_user(class.path("lib/snake-judge")).args(args), "");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        for (name, _, verdict) in submissions {
            let feedback = class.read(&format!("lib/out/{name}/feedback.txt"));
            assert!(
                feedback.starts_with(verdict) && !feedback.contains(&SEED.to_string()),
                "{name}: {feedback}"
            );
        }
    });
}

/// A namespace covers the seed and the class, so this shows that Landlock alone protects them too.
#[test]
#[cfg(target_os = "linux")]
fn the_secrets_cannot_be_read_without_a_namespace_either() {
    without_system_call(libc::SYS_unshare, || {
        it_cannot_read_the_judge_the_seed_other_submissions_or_other_processes();
        the_judge_cannot_be_run_or_built_into_a_program_even_from_a_languages_folder();
    });
}

/// Runs `test` as on a kernel that lacks the call.
#[cfg(target_os = "linux")]
pub fn without_system_call(call: libc::c_long, test: fn()) {
    use std::collections::BTreeMap;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    super::class::require_landlock();
    // A filter applies to one thread and its children, so the other tests keep the call.
    let filtered = std::thread::spawn(move || {
        let calls = BTreeMap::from([(call, Vec::new())]);
        let (missing, processor) =
            (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
        let filter =
            SeccompFilter::new(calls, SeccompAction::Allow, missing, processor.try_into().unwrap());
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        test();
    });
    filtered.join().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn without_landlock_it_says_so_and_grades_only_with_no_sandbox() {
    without_system_call(libc::SYS_landlock_create_ruleset, || {
        as_each_user(|class| {
            class.submit("a.c", RIGHT);
            let stderr = class.grade(2).stderr;
            assert!(
                stderr.contains("Landlock is missing") && stderr.contains("--no-sandbox"),
                "{stderr}"
            );
            assert!(class.rows().is_empty());
            assert_eq!(class.run("class --out out --no-sandbox").code, 0);
            class.assert_all_accepted(1);
        });
    });
}
