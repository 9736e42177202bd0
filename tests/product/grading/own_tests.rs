//! Each upload gets its own hidden tests.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;

use snake_judge::{Game, SuiteKind, generate};

use super::class::{Class, SEED, as_this_user, off_by_one, zip};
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
fn the_seed_follows_from_the_upload_and_the_folders_secret_alone() {
    let (class, wrong) = (as_this_user(), off_by_one());
    class.submit("kim/a.c", &wrong);
    class.submit("lee.zip", zip(&[("a.c", wrong.as_bytes())]));
    let outcome = class.grade(0);
    let first = class.seed_of("kim");
    assert_eq!([class.seed_of("lee.zip"), seed_after_grading(&class, " --regrade")], [first; 2]);

    let mut shown =
        vec![outcome.stdout, outcome.stderr, class.evidence("kim"), class.feedback("kim")];
    shown.extend(["out/table.csv", "out/.index.json"].map(|name| class.read(name)));
    assert!(!shown.concat().contains(&SEED.to_string()));
    class.write("out/seed", "8");
    assert_ne!(seed_after_grading(&class, ""), first);
}

/// Otherwise an upgrade would give a stored upload other tests, and could move its grade.
#[test]
fn the_seed_of_an_upload_is_the_same_in_every_version() {
    let class = as_this_user();
    class.submit("kim/a.c", "#error");
    assert_eq!(seed_after_grading(&class, ""), 2038002966382787);
}

#[test]
fn any_change_that_a_program_could_see_gives_other_tests() {
    let class = as_this_user();
    class.submit("kim/a.c", "#error");
    // These two use up the room that the digest has for whole files.
    for name in ["kim/a.dat", "kim/b.dat"] {
        class.submit(name, "");
        fs::File::create(class.path("class").join(name)).unwrap().set_len(128 << 20).unwrap();
    }
    let mut seeds = BTreeSet::new();
    for content in ["9", "21", ""] {
        class.submit("kim/table.txt", content);
        seeds.insert(seed_after_grading(&class, ""));
    }
    fs::remove_file(class.path("class/kim/table.txt")).unwrap();
    symlink("a.c", class.path("class/kim/table.txt")).unwrap();
    seeds.insert(seed_after_grading(&class, ""));
    assert_eq!(seeds.len(), 4);
}
