//! An explanation makes only the runs that can change it.

use super::class::{Class, RIGHT, as_this_user, right_after};
use crate::support::text::Edit;

/// Submits a program that leaves eaten apples, and adds a byte to the file `runs` in each run.
fn class_of_one_that_counts() -> Class {
    let class = as_this_user();
    let counts = format!(r#"write(open({:?}, O_WRONLY | O_APPEND), "x", 1);"#, class.path("runs"));
    class.submit("kim/a.c", right_after(&counts).edited("apple[row][col] = 0;", ""));
    class
}

fn count_runs(class: &Class) -> usize {
    class.write("runs", "");
    assert_eq!(class.run("class/kim --single --out out --no-sandbox").code, 0);
    class.read("runs").len()
}

#[test]
fn the_samples_that_the_search_has_run_are_not_run_again() {
    let class = class_of_one_that_counts();
    let runs_alone = count_runs(&class);
    class.submit("kim/report.pdf", "");
    assert_eq!(count_runs(&class), runs_alone);
}

#[test]
fn the_lessons_show_a_second_mistake_that_the_first_hides_in_the_tests() {
    let class = as_this_user();
    class.submit("a.c", RIGHT.edited("> second - length", "> 0").edited("col < 1", "col < 0"));
    class.grade(0);
    assert_eq!(class.cells("a.c", "cause"), "tail_never_moves wall_off_by_one");
}

#[test]
fn after_only_time_outs_a_sample_gets_a_short_try_and_the_lessons_follow_if_it_ends() {
    let class = as_this_user();
    // This one ends only on the first sample.
    let hangs = "if (size != 6 || row != 5 || col != 3) for (;;);\n    const int down";
    class.submit("ends.c", RIGHT.edited("    const int down", hangs));
    class.submit("endless.c", "int main() { for (;;); }");
    class.grade(0);
    assert_eq!(class.column("cause"), ["no_output", "straight"]);
    assert_eq!(class.column("passed"), ["0", "0"]);
    // A short try shows no failure of the sample.
    let start =
        "passed\n\nThe program used more than 1 s of CPU time, on a game that ends at second 3.";
    assert!(class.feedback("endless.c").contains(start), "{}", class.feedback("endless.c"));
}
