//! Each upload gets its own hidden tests.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;

use snake_judge::{Game, SuiteKind, generate};

use super::class::{Class, SEED, as_this_user, right_after, zip};
use crate::harness::finish;

/// A program with no game in it, which knows the answers to one hidden suite.
pub fn table_of_answers(seed: i64) -> String {
    let row = |test: snake_judge::Puzzle| {
        format!("{:?}: {}", test.to_string(), Game::play(&test).ending.end_second)
    };
    let rows: Vec<_> = generate(SuiteKind::Hidden, seed, 50).map(|test| row(test.puzzle)).collect();
    format!("import sys\nprint({{{}}}.get(sys.stdin.read(), 0))", rows.join(", "))
}

#[test]
fn a_table_of_all_the_tests_of_one_upload_gets_0() {
    let class = as_this_user();
    class.submit("kim.py", "import sys\nprint(repr(sys.stdin.read()))");
    class.grade(0);
    let (evidence, seed) = (class.evidence("kim.py"), class.seed_of("kim.py"));
    let command = evidence.lines().find_map(|line| line.strip_prefix("tests: ")).unwrap();
    assert_eq!(finish(class.as_user("sh").args(["-c", command]), "").code, 0);
    // The command repeats the very tests that the upload has printed.
    let inputs = class.names_in("tests").into_iter().filter(|name| name.ends_with(".in"));
    let start_of =
        |name| class.read(&format!("tests/{name}")).chars().take(200).collect::<String>();
    let starts: Vec<_> = inputs.map(start_of).collect();
    assert_eq!(starts.len(), 50);
    for start in starts {
        assert!(evidence.contains(&start.replace('\n', "\\n")), "{start}");
    }

    class.submit("kim.py", table_of_answers(seed));
    let tested = ["test", "--cases", "tests", "--time-limit", "30", "python3", "class/kim.py"];
    assert_eq!(finish(class.as_user("snake-judge").args(tested), "").code, 0);
    class.grade(0);
    assert_eq!(class.cells("kim.py", "verdict,score"), "wrong_answer,0");
    assert!(class.cells("kim.py", "passed").parse::<u8>().unwrap() <= 3);
}

fn seed_after_grading(class: &Class, flags: &str) -> i64 {
    class.run(&format!("class --out out{flags}"));
    class.seed_of("kim")
}

#[test]
fn tests_that_were_shown_are_not_used_again_and_the_folders_secret_is_not_shown() {
    let class = as_this_user();
    class.submit("kim/a.c", "#error");
    class.submit("lee.zip", zip(&[("a.c", b"#error")]));
    let outcome = class.grade(0);
    let first = class.seed_of("kim");
    let mut seeds = BTreeSet::from([first, class.seed_of("lee.zip")]);
    for flags in [" --regrade", " --regrade", " --main a.c"] {
        seeds.insert(seed_after_grading(&class, flags));
    }
    class.run("class/kim --single --out out");
    seeds.insert(class.seed_of("kim"));
    assert_eq!(seeds.len(), 6);

    let mut shown =
        vec![outcome.stdout, outcome.stderr, class.evidence("kim"), class.feedback("kim")];
    shown.extend(["out/table.csv", "out/.index.json"].map(|name| class.read(name)));
    assert!(!shown.concat().contains(&SEED.to_string()));
    for (secret, is_the_same) in [(SEED, true), (8, false)] {
        assert_eq!(first_seed(&class, secret) == first, is_the_same);
    }
}

/// The seed that `kim` gets in a new results folder.
fn first_seed(class: &Class, secret: i64) -> i64 {
    fs::remove_dir_all(class.path("out")).unwrap();
    class.write("out/seed", secret.to_string());
    seed_after_grading(class, "")
}

#[test]
fn an_accepted_upload_keeps_its_tests() {
    let class = as_this_user();
    let fails_later = format!("if (!access({:?}, F_OK)) return 1;", class.path("fail"));
    class.submit("kim/a.c", right_after(&fails_later));
    for _ in 0..2 {
        class.run("class --out out --regrade");
        class.assert_all_accepted(1);
    }
    // Only a failure shows the seed.
    class.write("fail", "");
    assert_eq!(seed_after_grading(&class, " --regrade"), first_seed(&class, SEED));
}

#[test]
fn a_row_that_is_not_graded_through_its_own_fault_stands_and_draws_no_tests() {
    let class = as_this_user();
    class.submit("kim/a.c", "#error");
    class.submit("kim/a.ipynb", "");
    class.grade(1);
    let (seed, outcome) = (class.seed_of("kim"), class.grade(1));
    assert!(outcome.stdout.contains("1 not_graded; 1 unchanged"), "{outcome:?}");
    assert!(outcome.stderr.contains("`a.ipynb` may be a program"), "{outcome:?}");
    assert_eq!(class.seed_of("kim"), seed);
    class.edit_table("not_graded,", "not_graded,0");
    assert!(!class.grade(0).stderr.contains("not_graded"));
}

#[test]
fn any_change_that_a_program_could_see_gives_other_tests() {
    let class = as_this_user();
    class.submit("kim/a.c", "#error");
    // Two large files use up the room that the digest has for whole files.
    for name in ["kim/a.dat", "kim/b.dat"] {
        class.submit(name, "");
        fs::File::create(class.path("class").join(name)).unwrap().set_len(128 << 20).unwrap();
    }
    let mut seeds = BTreeSet::new();
    for content in ["9", "21", ""] {
        class.submit("kim/table.txt", content);
        seeds.insert(first_seed(&class, SEED));
    }
    fs::remove_file(class.path("class/kim/table.txt")).unwrap();
    symlink("a.c", class.path("class/kim/table.txt")).unwrap();
    seeds.insert(first_seed(&class, SEED));
    assert_eq!(seeds.len(), 4);
}
