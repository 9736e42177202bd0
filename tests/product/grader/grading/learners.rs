//! Programs as learners write them. Each report starts with its best evidence.

use super::class::{Class, as_this_user};
use crate::harness::finish;
use crate::support::text::Edit;

fn source(name: &str) -> String {
    let path = format!("{}/tests/product/grader/learners/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn graded(names: &[&str]) -> Class {
    let class = as_this_user();
    names.iter().for_each(|name| class.submit(name, source(name)));
    class.grade(0);
    class
}

/// What `grade` and `test` say of a program in Python, after their first lines.
fn reports(class: &Class, name: &str) -> [String; 2] {
    let script = format!("class/{name}");
    let mut test = class.as_user("snake-judge");
    let tested =
        finish(test.args(["test", "--time-limit", "30", "--", "python3", "-S", &script]), "");
    let feedback = class.feedback(name);
    [feedback, tested.stdout].map(|report| report.split_once("\n\n").unwrap().1.to_owned())
}

fn headings(report: &str) -> Vec<&str> {
    let is_heading = |line: &&str| {
        ["Suspect: ", "Clue: ", "Lesson: ", "Possibility: "]
            .iter()
            .any(|kind| line.starts_with(kind))
    };
    report.lines().filter(is_heading).map(|line| line.split(" (").next().unwrap()).collect()
}

/// Without the line breaks of wrapping.
fn words(report: &str) -> String {
    report.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_slip_in_one_situation_fails_in_grade_and_in_a_plain_test() {
    let class = as_this_user();
    let right = source("tail_stuck_at_length_2.py").edited("1 if len(body)==3 else 0", "0");
    let bites_unless =
        |test| right.edited("or h in body", &format!("or h in body and not({test})"));
    let remembers_headings = bites_unless("laid.get(h)==3 and t-1 in turns")
        .edited("body.append(h)", "body.append(h); laid[h]=d");
    let programs = [
        ("last-row.py", bites_unless("h==body[0] and h[0]==n")),
        ("apples.py", right.edited("apples.remove(h)", "n==4 or apples.remove(h)")),
        ("heading-up.py", format!("laid={{}}\n{remembers_headings}")),
        ("length-2.py", source("tail_stuck_at_length_2.py")),
        ("size-3.py", bites_unless("n==3")),
        ("right.py", right.clone()),
    ];
    programs.iter().for_each(|(name, source)| class.submit(name, source));
    class.grade(0);
    for (name, _) in programs {
        let args = [
            "test",
            "--fail-fast",
            "--time-limit",
            "30",
            "python3",
            "-S",
            &format!("class/{name}"),
        ];
        let tested = finish(class.as_user("snake-judge").args(args), "");
        let verdict = if name == "right.py" { "accepted" } else { "wrong_answer" };
        assert!(tested.stdout.starts_with(verdict), "{name}: {tested:?}");
        assert_eq!(class.cells(name, "verdict"), verdict, "{name}");
    }
}

#[test]
fn a_crash_comes_first_with_its_line_and_a_game_that_crashes() {
    let class = graded(&["crashes_on_first_move.py", "too_deep.py"]);
    for (name, line, error) in [
        ("crashes_on_first_move.py", "tr, tc = body.popleft()", "TypeError"),
        ("too_deep.py", "return step(t + 1", "RecursionError"),
    ] {
        for report in reports(&class, name) {
            let before_advice =
                report.split("\nLesson: ").next().unwrap().split("\nThe smallest").next().unwrap();
            assert!(report.starts_with("The program exited with code 1"), "{report}");
            assert!(before_advice.contains(line) && before_advice.contains(error), "{report}");
            assert!(report.contains(", but the program exited with code 1"), "{report}");
        }
        let feedback = class.feedback(name);
        assert!(feedback.contains(&format!("File \"{name}\", line")), "{feedback}");
        assert!(!feedback.contains("snake-judge-") && !feedback.contains("Main.py"), "{feedback}");
    }
}

#[test]
fn the_first_heading_is_the_most_specific_and_is_the_tables_cause() {
    let programs = [
        ("always_one.py", &["Clue: same_output"][..], "a head that is checked against itself"),
        ("grows_late.py", &["Suspect: grows_late"], "one second after it eats"),
        ("head_never_marked.py", &["Suspect: body_collapses"], "Either it never marks the cells"),
        ("ignores_its_input.py", &["Clue: same_output"], "reads the puzzle from standard input"),
        (
            "one_bad_turn.py",
            &["Clue: turn_made", "Lesson: several_turns"],
            "turns D while heading up",
        ),
        ("prints_only_the_board.py", &["Clue: no_answer"], "no answer can be picked out"),
        ("two_bugs.py", &["Lesson: straight"], "the second of the crash counts"),
    ];
    let class = graded(&programs.map(|(name, ..)| name));
    for (name, first_headings, said) in programs {
        assert_eq!(class.cells(name, "cause"), first_headings[0].split_once(": ").unwrap().1);
        for report in reports(&class, name) {
            assert!(headings(&report).starts_with(first_headings), "{name}: {report}");
            assert!(
                words(&report).contains(said) && !report.contains("extra_text"),
                "{name}: {report}"
            );
        }
    }
    // The two bugs cancel out on a hidden test, so only the public suite leaves this possibility.
    let [_, tested] = reports(&class, "two_bugs.py");
    assert_eq!(headings(&tested)[1], "Possibility: fatal_second_not_counted");
    assert!(words(&tested).contains("only possibilities"), "{tested}");
    let feedback = class.feedback("grows_late.py");
    let failures = 50 - class.cells("grows_late.py", "passed").parse::<usize>().unwrap();
    assert!(
        feedback.contains(&format!("explains {failures} of {failures} failures")),
        "{feedback}"
    );
}

#[test]
#[ignore = "needs the five languages"]
fn a_lesson_claims_only_that_the_earlier_games_pass() {
    let names = ["loses_a_turn.py", "reads_l_early.cpp"];
    let class = graded(&names);
    for name in names {
        let feedback = words(&class.feedback(name));
        let lesson = feedback.split_once("Lesson: ").unwrap().1.split_once(' ').unwrap().1;
        assert!(lesson.starts_with("The games of the earlier lessons pass. Now"), "{feedback}");
    }
}

#[test]
#[ignore = "needs the five languages"]
fn a_missing_return_that_goes_wrong_only_when_optimised_is_the_first_cause() {
    let feedback = graded(&["no_final_return.cpp"]).feedback("no_final_return.cpp");
    let explanation: Vec<_> = feedback.split("\n\n").skip(1).collect();
    assert!(explanation[0].starts_with("The compiler warns"), "{feedback}");
    assert!(explanation[1].starts_with("  no_final_return.cpp:6:"), "{feedback}");
}

#[test]
#[ignore = "needs g++ and valgrind"]
fn the_advice_on_rare_failures_finds_uninitialised_memory() {
    // Whether the real program fails depends on what the stack holds, so one test is made to.
    let (class, program) = (as_this_user(), source("uninitialised.cpp"));
    let fails_once = program.edited("int turn[10001];", "static int turn[10001];");
    class.submit(
        "a.cpp",
        fails_once.edited("b[1][1] = 2;", "b[1][1] = 2; if (x == 1 && n == 2) return 1;"),
    );
    class.grade(0);
    let feedback = class.feedback("a.cpp");
    let commands =
        feedback.split_once("uninitialised memory").unwrap().1.split("\n\n").nth(1).unwrap();

    class.write("a.cpp", program);
    let report = finish(class.as_user("sh").args(["-c", commands]), "").stdout;
    assert!(report.contains("uninitialised value") && report.contains("a.cpp:18"), "{report}");
}
