//! The text of each section of an explanation.

use std::fmt;

use super::RunCase;
use super::case::judgement;
use super::causes::Section;
use super::compile::Compile;
use crate::grader::process::LimitsFrom;
use crate::grader::runner::Run;
use crate::judge::{FailedLesson, LikelyCauses, Suspect};
use crate::quote::escape;

const LINE_WIDTH: usize = 80;

impl fmt::Display for Section<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clue(clue) => {
                write_section(f, &format!("Clue: {}", clue.code), &clue.explanation)
            }
            Self::Ending(example) => example.write_ending(f),
            Self::Suspects { suspects, failures } => write_suspects(f, suspects, *failures),
            Self::Lesson(lesson) => write_lesson(f, lesson),
            Self::LessonName(lesson) => {
                writeln!(f, "\nThe first lesson that fails is {}.", lesson.id)
            }
            Self::Waits(cases) => write_waits(f, cases),
            Self::NoKnownMistake => writeln!(f, "\nNo known mistake fits these outputs."),
            Self::LessonGame(example) => write!(f, "\nThe lesson's game that fails:\n\n{example}"),
            Self::SmallestInput(example) => {
                write!(f, "\nThe smallest failing input found:\n\n{example}")
            }
            Self::FailedTest(Run { trial, process, .. }) => {
                let message = judgement(trial, process, LikelyCauses::default()).message;
                writeln!(f, "\nA test that fails:\n\n{}\n{message}", trial.puzzle)
            }
            Self::Compile(compile) => write_compile(f, compile),
            Self::AdviceOnMemory(compile) => {
                f.write_str(&advice_on_rare_failures(&compile.command))
            }
        }
    }
}

fn write_waits(f: &mut fmt::Formatter, cases: &[&RunCase]) -> fmt::Result {
    let has_flag = cases.iter().any(|case| case.process.limits.from == LimitsFrom::Flags);
    let advice = if has_flag { " Try again, or raise --time-limit." } else { "" };
    let text = format!(
        "In {} of the runs that ran out of time, the program used little CPU time. Either it \
         waited for something, or the machine is busy.{advice}",
        cases.len()
    );
    write_section(f, "Time-outs", &text)
}

/// The command is shown because a bug such as a missing `return` may show only with `-O2`.
fn write_compile(f: &mut fmt::Formatter, compile: &Compile) -> fmt::Result {
    if !compile.warnings.is_empty() {
        writeln!(f, "\nThe compiler warns of these likely bugs:\n")?;
    }
    compile.warnings.iter().try_for_each(|warning| writeln!(f, "  {}", escape(warning)))?;
    if compile.depends_on_optimisation {
        writeln!(f, "\nBuilt with -O0, the program behaves otherwise on a test that it fails.")?;
        writeln!(f, "Bugs of this kind have that effect.")?;
    }
    writeln!(f, "\nIt was compiled with:\n\n  {}", compile.command)
}

fn advice_on_rare_failures(command: &str) -> String {
    let sanitized =
        command.replacen("-O2", "-g -fsanitize=address,undefined -fno-sanitize-recover=all", 1);
    let unoptimised = command.replacen("-O2", "-g", 1);
    format!(
        "\nWhen only a test or two fail, the cause is often a bad read of memory. These\n\
         commands find an array that is read out of bounds, and show the line:\n\n  {sanitized}\n  \
         ASAN_OPTIONS=detect_leaks=0 snake-judge test --count 1000 -- ./Main\n\n\
         These find uninitialised memory, such as a local array that is never set to 0:\n\n  {unoptimised}\n  \
         snake-judge test --fail-fast --time-limit 20 -- valgrind -q --error-exitcode=1 ./Main\n"
    )
}

fn write_lesson(f: &mut fmt::Formatter, lesson: &FailedLesson) -> fmt::Result {
    write_section(f, &format!("Lesson: {}", lesson.id), &lesson.explanation)?;
    if !lesson.possibilities.is_empty() {
        writeln!(
            f,
            "\nEach of these known mistakes would give your outputs in this lesson's games."
        )?;
        writeln!(f, "None explains all your outputs, so they are only possibilities.")?;
    }
    let mut possibilities = lesson.possibilities.iter();
    possibilities
        .try_for_each(|one| write_section(f, &format!("Possibility: {}", one.id), one.explanation))
}

fn write_suspects(f: &mut fmt::Formatter, suspects: &[Suspect], failures: usize) -> fmt::Result {
    let Some(first) = suspects.first() else { return Ok(()) };
    let explains = format!("{} of {failures} failures", first.explains);
    let role = match (first.alone, suspects.len()) {
        (true, 1) => format!("explains {explains}"),
        (true, count) => {
            writeln!(
                f,
                "\nThese {count} suspects are alternatives: these tests can't tell them apart."
            )?;
            format!("would explain {explains}")
        }
        (false, 1) => format!("with a second mistake, explains {explains}"),
        (false, _) => format!("one of two that together explain {explains}"),
    };
    for suspect in suspects {
        write_section(f, &format!("Suspect: {} ({role})", suspect.id), suspect.explanation)?;
    }
    Ok(())
}

fn write_section(f: &mut fmt::Formatter, heading: &str, text: &str) -> fmt::Result {
    let options = textwrap::Options::new(LINE_WIDTH).initial_indent("  ").subsequent_indent("  ");
    writeln!(f, "\n{heading}\n{}", textwrap::fill(text, options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_says_when_suspects_are_alternatives() {
        let suspect = |id| Suspect { id, explanation: "", second: None, explains: 1, alone: true };
        let text = fmt::from_fn(|f| write_suspects(f, &["a", "b"].map(suspect), 1)).to_string();
        assert!(text.contains("These 2 suspects are alternatives"), "{text}");
    }
}
