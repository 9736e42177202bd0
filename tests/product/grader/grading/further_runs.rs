//! An explanation makes only the runs that can change it.

use super::class::{Class, as_this_user, right_after};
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
