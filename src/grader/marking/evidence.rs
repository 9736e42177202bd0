//! What a teacher needs to answer an appeal.

use std::fmt::{self, Write};

use crate::grader::process::{ProcessRecord, Program};
use crate::grader::runner::Run;
use crate::grader::toolchain::Build;
use crate::quote::{escape, escaped_lines, shell_word};
use crate::suite::Test;

pub fn of_build(file: &str, seed: i64, tool_version: &str, build: &Build) -> String {
    let text = fmt::from_fn(|f| {
        writeln!(f, "source: {file}")?;
        writeln!(f, "seed: {seed}")?;
        writeln!(f, "tests: snake-judge generate --suite hidden --seed {seed} --out tests")?;
        writeln!(f, "tool: {}", escape(tool_version))?;
        writeln!(f, "compile: {}", command_line(&build.compiler))?;
        if let Some(solution) = &build.solution {
            writeln!(f, "run: {}", command_line(&solution.program))?;
        }
        writeln!(f, "\nThe compiler {}.", ending(&build.compile))?;
        write_text(f, "messages", &build.compile.stderr)
    });
    text.to_string()
}

/// Only the first failed test has its input, since the rest can be generated from the seed.
pub fn of_runs(tests: &[Test], runs: &[Run]) -> String {
    let text = fmt::from_fn(|f| {
        let failures = tests.iter().zip(runs).filter(|(_, run)| run.has_failed());
        for (number, (test, run)) in failures.enumerate() {
            writeln!(f, "\nTest {}: {}", test.name, run.trial.verdict())?;
            writeln!(f, "The program {}.", ending(&run.process))?;
            writeln!(f, "expected: {}", run.trial.answer)?;
            write_text(f, "printed", &run.stdout)?;
            if !run.process.stderr.is_empty() {
                write_text(f, "standard error", &run.process.stderr)?;
            }
            if number == 0 {
                write!(f, "input:\n{}", test.puzzle)?;
            }
        }
        Ok(())
    });
    text.to_string()
}

fn ending(process: &ProcessRecord) -> String {
    let how = process.describe_failure().unwrap_or_else(|| "exited with code 0".to_owned());
    let mebibytes = process.memory_bytes.div_ceil(1 << 20);
    format!("{how} ({:.3} s of CPU time, {mebibytes} MiB)", process.cpu_seconds)
}

/// A text of several lines is indented, so that a program can't forge a line of the judge's.
fn write_text(f: &mut impl Write, label: &str, text: &str) -> fmt::Result {
    match &escaped_lines(text).collect::<Vec<_>>()[..] {
        [] => writeln!(f, "{label}: (nothing)"),
        [line] => writeln!(f, "{label}: {line}"),
        lines => writeln!(f, "{label}:\n  {}", lines.join("\n  ")),
    }
}

fn command_line(program: &Program) -> String {
    let words = [&program.path].into_iter().chain(&program.args);
    let words: Vec<_> = words.map(|word| shell_word(&word.to_string_lossy())).collect();
    words.join(" ")
}
