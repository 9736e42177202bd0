//! The first thing that a student reads is true. Each program is a small change to a right one.

use super::class::{
    CALLS_PLAY, CPP, Class, JAVA, JAVASCRIPT, PYTHON, RIGHT, as_this_user, off_by_one, play_in_c,
    right_after, submit_all,
};
use super::running::run;
use crate::harness::finish;
use crate::support::text::Edit;

/// Grades the source and, once it is built as a student builds it, tests it. Each report has to start so.
#[track_caller]
fn assert_told_first(name: &str, source: &str, start: &str) -> [String; 2] {
    let class = as_this_user();
    class.submit(name, source);
    class.grade(0);
    let reports = [class.feedback(name), tested(&class, name)];
    for report in &reports {
        assert!(report.split_once("\n\n").unwrap().1.starts_with(start), "{name}: {report}");
    }
    let first_cause = class.cells(name, "cause").split(' ').next().unwrap().to_owned();
    let first_heading = ["Suspect: ", "Clue: ", "Lesson: "]
        .iter()
        .filter_map(|kind| Some(reports[0].find(kind)? + kind.len()))
        .min();
    assert!(
        !first_cause.is_empty() && reports[0][first_heading.unwrap()..].starts_with(&first_cause)
    );
    reports
}

fn tested(class: &Class, name: &str) -> String {
    let test = "snake-judge test --time-limit 30";
    let script = match name.rsplit_once('.') {
        Some((_, "py")) => format!("{test} python3 -S class/{name}"),
        Some((_, "c")) => format!("gcc -O2 -w class/{name} && {test} ./a.out"),
        _ => format!("g++ -O2 -w class/{name} && {test} ./a.out"),
    };
    finish(class.as_user("sh").args(["-c", &script]), "").stdout
}

#[test]
fn a_wrong_first_heading_is_told_from_swapped_turns() {
    let (heads_down, swaps_turns) =
        (RIGHT.edited("heading = 0", "heading = 1"), RIGHT.edited("== 'D'", "== 'L'"));
    assert_told_first("a.c", &heads_down, "Suspect: starts_heading_down (explains");
    assert_told_first("a.c", &swaps_turns, "Suspect: left_right_swapped (explains");
    // A second mistake must not make one look like the other.
    for source in [heads_down, swaps_turns] {
        let source = source.edited("> second - length) break;", "< 0) break;");
        let class = as_this_user();
        class.submit("a.c", source);
        class.grade(0);
        assert_eq!(class.cells("a.c", "cause"), "turn");
        let report = tested(&class, "a.c");
        assert!(report.contains("\n\nThese 2 suspects are alternatives"), "{report}");
    }
}

#[test]
fn a_clue_does_not_blame_a_rule_whose_lesson_passes() {
    // Until the first meal, the queue gives up the head's cell in place of the tail's.
    let source = PYTHON
        .edited("deque([(1, 1)])", "deque()\n    head, marked = (1, 1), {(1, 1)}")
        .edited("snake[-1][0] + down, snake[-1][1] + right", "head[0] + down, head[1] + right")
        .edited("head in snake", "head in marked")
        .edited("snake.popleft()", "marked.discard(snake.popleft())\n        marked.add(head)");
    for report in assert_told_first("a.py", &source, "Lesson: tail_follows") {
        assert!(!report.contains("turn_made"), "{report}");
    }
}

#[test]
fn giving_up_with_a_stand_in_for_the_answer_is_named() {
    for stand_in in [0, -1] {
        let gives_up = format!(r#"if (second > size * size) return puts("{stand_in}") < 0;"#);
        let source = RIGHT.edited("row += down", &format!("{gives_up} row += down"));
        assert_told_first("a.c", &source, "Suspect: gives_up_early");
    }
}

const REOPENS: &str = r#"freopen("input.txt", "r", stdin);"#;

#[test]
fn c_that_reads_a_file_is_told_so() {
    let with_fopen =
        right_after(r#"FILE *in = fopen("data", "r");"#).replace("scanf(", "fscanf(in, ");
    // Without its input, this one prints 1.
    let goes_on = right_after(REOPENS).replace("return 1;", "size = count = 0;");
    for source in [right_after(REOPENS), with_fopen, goes_on] {
        for report in assert_told_first("a.c", &source, "Clue: reads_a_file") {
            assert!(
                ["Lesson", "Suspect", "walls"].iter().all(|word| !report.contains(word)),
                "{report}"
            );
        }
    }
}

#[test]
#[ignore = "needs the five languages"]
fn cpp_that_reads_a_file_is_told_so() {
    let from_a_file = r#"std::ifstream in("input.txt"); if (!(in >> size >> count)) return 0;"#;
    let source = CPP.edited(r#"if (scanf("%d %d", &size, &count) != 2) return 1;"#, from_a_file);
    assert_told_first("a.cpp", &format!("#include <fstream>\n{source}"), "Clue: reads_a_file");
}

#[test]
fn c_that_reads_its_input_or_opens_no_file_is_not_told_of_one() {
    let class = as_this_user();
    let after =
        |prologue: &str| right_after(prologue).edited(r#"", second);"#, r#"", second - 1);"#);
    let turned_off = format!("#ifndef ONLINE_JUDGE\n{REOPENS}\n#endif");
    submit_all(
        &class,
        &[
            ("crashes.c", &after(&format!("{turned_off}\nabort();"))),
            ("device.c", &after(r#"freopen("/dev/stdin", "r", stdin);"#)),
            ("log.c", &after(r#"fopen("log.txt", "w");"#)),
            ("off.c", &after(&turned_off)),
            ("one.c", r#"int puts(); int main() { puts("1"); }"#),
        ],
    );
    class.grade(0);
    let too_small = "fatal_second_not_counted";
    assert_eq!(
        class.column("cause"),
        ["no_output", too_small, too_small, too_small, "same_output"]
    );
    assert!(!class.feedback("one.c").contains("walls"));
}

#[test]
fn a_suspect_comes_before_a_warning() {
    let source = off_by_one() + "int unused(void) {}";
    let [feedback, _] = assert_told_first("a.c", &source, "Suspect: fatal_second_not_counted");
    assert!(feedback.contains("[-Wreturn-type]"), "{feedback}");
}

#[test]
fn a_warning_comes_before_a_suspect_if_the_program_behaves_otherwise_without_optimisation() {
    let class = as_this_user();
    let differs = "\n#ifdef __OPTIMIZE__\nsecond--;\n#endif\n    printf(";
    let warned = "int unused(void) {}";
    // Without optimisation a program may be too slow, which shows no bug.
    let slow = "\n#ifndef __OPTIMIZE__\nfor (;;);\n#endif\n    printf(";
    submit_all(
        &class,
        &[
            ("one.c", &(RIGHT.edited("    printf(", differs) + warned)),
            ("helper/main.c", CALLS_PLAY),
            ("helper/play.c", &(play_in_c().edited("    printf(", differs) + warned)),
            ("slow.c", &(off_by_one().edited("    printf(", slow) + warned)),
        ],
    );
    class.grade(0);
    for (name, warning_leads) in [("one.c", true), ("helper", true), ("slow.c", false)] {
        for text in [class.feedback(name), run(&class, name).stderr] {
            let [warning, suspect] =
                ["[-Wreturn-type]", "Suspect: "].map(|part| text.find(part).expect(&text));
            assert_eq!((warning < suspect, text.contains("-O0")), (warning_leads, warning_leads));
        }
    }
}

#[track_caller]
fn assert_shown_its_own_name(cases: &[(&str, &str)]) {
    let class = as_this_user();
    submit_all(&class, cases);
    class.grade(0);
    for (name, _) in cases {
        // The compile command has the name too.
        let feedback =
            class.feedback(name).split("It was compiled with").next().unwrap().to_owned();
        let copy = format!("Main.{}", name.rsplit_once('.').unwrap().1);
        for text in [feedback, run(&class, name).stderr] {
            assert!(
                text.contains(name) && !text.contains(&copy) && !text.contains("/tmp"),
                "{text}"
            );
        }
    }
}

#[test]
fn messages_have_the_students_name_for_the_file() {
    assert_shown_its_own_name(&[
        ("homework1.c", "int main( {"),
        ("homework2.c", "void gone(void); int main() { gone(); }"),
        ("homework3.c", "#include <assert.h>\nint main() { assert(0); }"),
        ("homework4.py", "print("),
        ("homework5.py", "if 1:\n  a\n b"),
        ("homework6.py", "1 / 0"),
    ]);
}

#[test]
#[ignore = "needs the five languages"]
fn messages_in_the_other_languages_have_that_name_too() {
    assert_shown_its_own_name(&[
        ("homework1.cpp", "int main( {"),
        ("homework2.java", &JAVA.edited("println(second)", "println(second / 0)")),
        ("homework3.java", &JAVA.edited("println(second)", "println(gone)")),
        ("homework4.js", &format!("{JAVASCRIPT}(")),
        ("homework5.mjs", "gone();"),
    ]);
}

#[test]
#[ignore = "writes 256 MiB"]
fn a_program_that_compiles_to_too_much_is_told_why() {
    let class = as_this_user();
    class.submit("a.c", format!("int a[10001][10001] = {{-1}};\n{RIGHT}"));
    class.grade(0);
    assert!(
        class
            .cells("a.c", "verdict,note")
            .starts_with("compile_error,the compiler made a program that passed")
    );
    for text in [class.feedback("a.c"), run(&class, "a.c").stderr] {
        let says_why = text.contains("256 MiB") && text.contains("is stored whole in the program");
        assert!(says_why && !text.contains("bug report"), "{text}");
    }

    let script = "ulimit -f 10000; exec snake-judge grade class --out other";
    let outcome = finish(class.as_user("sh").args(["-c", script]), "");
    assert!(outcome.code == 1 && outcome.stderr.contains("(ulimit -f)"), "{outcome:?}");
}
