//! `run` tells a student what `grade` tells.

use super::class::{CPP, Class, PYTHON, RIGHT, as_this_user, off_by_one, right_after, submit_all};
use super::running::command;
use crate::grader::running::{CI_COMMANDS, assert_no_ci_command, suite, verdict};
use crate::harness::{Outcome, finish, send};
use crate::support::http::get;
use crate::support::text::Edit;

fn reads_a_file() -> String {
    right_after(r#"freopen("input.txt", "r", stdin);"#)
}

fn reads_two_digits() -> String {
    PYTHON.edited("turns = {int(next(words))", "turns = {int(next(words)[:2])")
}

fn lacks_an_ampersand() -> String {
    RIGHT.edited(r#"scanf("%d", &count)"#, r#"scanf("%d", count)"#)
}

fn run(class: &Class, args: &str) -> Outcome {
    finish(&mut command(class, args), &suite(50))
}

fn without_first_line(text: &str) -> &str {
    text.split_once('\n').unwrap().1
}

#[test]
fn run_and_grade_give_the_same_explanation_on_the_same_tests() {
    let class = as_this_user();
    let programs = [
        ("file.c", &*reads_a_file()),
        ("digits.py", &reads_two_digits()),
        ("ampersand.c", &lacks_an_ampersand()),
        ("off.c", &off_by_one()),
        ("raises.py", "1 / 0"),
        ("cpp.c", CPP),
    ];
    submit_all(&class, &programs);
    class.submit("lost.c", [b"// \xb9\xec\n", off_by_one().as_bytes()].concat());
    class.grade(0);
    for name in class.column("submission") {
        let tests = send(get(&format!("/v1/tests?suite=hidden&seed={}", class.seed_of(&name))));
        let outcome = finish(&mut command(&class, &name), &tests.body);
        let (told, feedback) = (without_first_line(&outcome.stderr), class.feedback(&name));
        assert_eq!(told.trim_end(), without_first_line(&feedback).trim_end(), "{name}");
        assert!(told.contains(&class.cells(&name, "cause")), "{name}: {told}");
        assert_eq!(verdict(&outcome), class.cells(&name, "verdict"));
    }
}

#[test]
fn run_names_a_leftover_file_a_warning_and_the_wrong_extension() {
    let class = as_this_user();
    for (source, expected) in [
        (&*reads_a_file(), &["\n\nClue: reads_a_file\n"][..]),
        (&lacks_an_ampersand(), &["\n  a.c:11:", "[-Wformat=]"]),
        (CPP, &["error: ", "Rename it to end in .cpp"]),
    ] {
        class.submit("a.c", source);
        let told = run(&class, "a.c").stderr;
        assert!(expected.iter().all(|part| told.contains(part)), "{told}");
    }
}

#[test]
fn a_program_that_reads_two_digits_of_a_second_gets_a_small_failing_input() {
    let class = as_this_user();
    class.submit("a.py", reads_two_digits());
    for args in ["a.py", "--time-limit 30 -- python3 a.py"] {
        let told = run(&class, args).stderr;
        let input = told.split("\n\n").find(|part| part.starts_with(char::is_numeric)).unwrap();
        assert!(input.lines().count() <= 12, "{told}");

        let of = |args: &[&str]| finish(class.as_user(args[0]).args(&args[1..]), input).stdout;
        assert_ne!(of(&["python3", "class/a.py"]), of(&["snake-judge", "solve"]), "{told}");
    }
}

#[test]
fn a_failure_beside_code_that_is_left_out_is_explained_too() {
    let class = as_this_user();
    submit_all(&class, &[("a.c", &off_by_one()), ("other.ipynb", "")]);
    let outcome = run(&class, ".");
    assert_eq!((outcome.code, &*outcome.stdout), (3, ""));
    assert!(outcome.stderr.contains("Suspect: fatal_second_not_counted"), "{outcome:?}");
}

#[test]
fn no_part_of_an_explanation_is_a_command_to_a_ci_system() {
    let class = as_this_user();
    // Wrapping puts one of these words at the start of a line.
    let prints = format!("print('::a:: ' * 9)\nraise SystemExit({CI_COMMANDS:?})");
    let warned = lacks_an_ampersand().edited("&size", "size");
    submit_all(&class, &[("a.py", &prints), ("::error::##vso[task.complete].c", &warned)]);
    for name in class.names_in("class") {
        assert_no_ci_command(&run(&class, &name).stderr);
    }
}

#[test]
fn with_several_sources_the_first_lines_name_the_one_that_counted() {
    let class = as_this_user();
    for (student, source) in
        [("wrong", &*off_by_one()), ("broken", "int main( {"), ("right", RIGHT)]
    {
        class.submit(format!("{student}/3190.c"), "");
        class.submit(format!("{student}/1000.c"), source);
    }
    submit_all(&class, &[("one/a.c", &off_by_one()), ("one/report.pdf", "")]);
    class.grade(0);
    for student in ["wrong", "broken", "right"] {
        for text in [class.feedback(student), run(&class, student).stderr] {
            assert!(text.lines().take(2).any(|line| line.contains("`1000.c`")), "{text}");
        }
    }
    assert!(!class.feedback("one").contains("counted is"));
}
