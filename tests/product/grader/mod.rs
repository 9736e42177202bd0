//! `test`, `run` and `grade`. Only the tests in `grading` confine programs.

mod beginners;
#[cfg(target_os = "linux")]
mod child_processes;
mod fair_running;
mod grading;
mod running;
mod shrinking;
pub mod testing;
