//! What `test` found: the verdict, the likeliest causes, and the smallest failing input.

use std::fmt;

use serde::Serialize;

use super::{Counterexample, RunCase};
use crate::grader::process::LimitsFrom;
use crate::judge::{Clue, ClueCode, FailedLesson, Suspect, Verdict};
use crate::quote::escape;
use crate::report::JudgementBatch;

const LINE_WIDTH: usize = 80;

#[derive(Serialize)]
pub struct TestRun {
    #[serde(flatten)]
    pub batch: JudgementBatch<RunCase>,
    /// The tests left out by `--fail-fast`, or after several time-outs. They are not in the batch.
    pub skipped: usize,
    /// The suite's seed, unless the tests came from a folder.
    pub seed: Option<i64>,
    /// The smallest failing input found.
    pub counterexample: Option<Counterexample>,
    /// The game of the batch's `lesson`.
    #[serde(skip)]
    pub lesson_example: Option<Counterexample>,
}

impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_summary(f)?;
        self.write_explanation(f)
    }
}

impl TestRun {
    /// The report without its first lines: the causes from the most specific to the least, and an example.
    pub fn write_explanation(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let JudgementBatch { passed, total, suspects, clues, lesson, .. } = &self.batch;
        let (about_input, others): (Vec<_>, Vec<_>) =
            clues.iter().partition(|clue| clue.code == ClueCode::ReadsAFile);
        let (specific, general): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|clue| clue.code.names_one_rule());

        write_clues(f, &about_input)?;
        self.leading_crash().iter().try_for_each(|example| example.write_ending(f))?;
        write_suspects(f, suspects, total - passed)?;
        write_clues(f, &specific)?;
        match lesson {
            Some(lesson) if suspects.is_empty() => write_lesson(f, lesson)?,
            Some(lesson) => writeln!(f, "\nThe first lesson that fails is {}.", lesson.id)?,
            None => {}
        }
        write_clues(f, &general)?;
        let has_waited = self.write_waits(f)?;

        if self.lesson_leads()
            && lesson.is_none()
            && clues.is_empty()
            && !has_waited
            && passed < total
        {
            writeln!(f, "\nNo known mistake fits these outputs.")?;
        }
        self.example().iter().try_for_each(|(title, example)| write!(f, "\n{title}:\n\n{example}"))
    }

    /// Whether the explanation starts with a cause that accounts for every failure.
    pub fn has_certain_cause(&self) -> bool {
        let reads_a_file = self.batch.clues.iter().any(|clue| clue.code == ClueCode::ReadsAFile);
        reads_a_file || self.leading_crash().is_none() && !self.batch.suspects.is_empty()
    }

    /// Whether the explanation has this input as its example.
    pub fn shows(&self, input: &str) -> bool {
        self.example().is_some_and(|(_, example)| example.input == input)
    }

    /// The example that goes with the first cause, and its title.
    fn example(&self) -> Option<(&str, &Counterexample)> {
        match self.lesson_example.as_ref().filter(|_| self.lesson_leads()) {
            Some(example) => Some(("The lesson's game that fails", example)),
            None => Some(("The smallest failing input found", self.counterexample.as_ref()?)),
        }
    }

    /// Whether nothing comes before the lesson.
    fn lesson_leads(&self) -> bool {
        let has_specific_clue = self.batch.clues.iter().any(|clue| clue.code.names_one_rule());
        self.leading_crash().is_none() && self.batch.suspects.is_empty() && !has_specific_clue
    }

    /// The example, if the way in which its run ended comes before the suspects.
    fn leading_crash(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref().filter(|example| example.comes_first)
    }

    fn write_summary(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let JudgementBatch { verdict, passed, total, results, .. } = &self.batch;
        write!(f, "{verdict}: {passed} of {total} tests passed")?;
        if let Some(first) = results.iter().find(|case| case.judgement.verdict != Verdict::Accepted)
        {
            write!(f, "; the first to fail is {}", escape(&first.name))?;
        }
        writeln!(f)?;
        if self.skipped > 0 {
            // With `--fail-fast`, there is only one failure.
            let reason =
                if total - passed == 1 { " (--fail-fast)" } else { ", after several time-outs" };
            writeln!(f, "{} more tests were not run{reason}", self.skipped)?;
        }
        Ok(())
    }

    /// Returns whether any run waited.
    fn write_waits(&self, f: &mut fmt::Formatter) -> Result<bool, fmt::Error> {
        let mut waiting = self.batch.results.iter().filter(|case| case.process.has_waited());
        let Some(first) = waiting.next() else { return Ok(false) };
        let waits = 1 + waiting.count();
        let advice = match first.process.limits.from {
            LimitsFrom::Flags => " Try again, or raise --time-limit.",
            LimitsFrom::Judge => "",
        };
        let text = format!(
            "In {waits} of the runs that ran out of time, the program used little CPU time. Either it \
             waited for something, or the machine is busy.{advice}"
        );
        write_section(f, "Time-outs", &text)?;
        Ok(true)
    }
}

fn write_clues(f: &mut fmt::Formatter, clues: &[&Clue]) -> fmt::Result {
    clues
        .iter()
        .try_for_each(|clue| write_section(f, &format!("Clue: {}", clue.code), &clue.explanation))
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
