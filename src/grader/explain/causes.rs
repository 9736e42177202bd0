//! The one order of a failure's causes. The text of every report, and the table's `cause`, follow from it.

use super::compile::Compile;
use super::counterexample::Counterexample;
use super::{RunCase, TestRun};
use crate::grader::runner::Run;
use crate::judge::{Clue, ClueCode, FailedLesson, Suspect};
use crate::report::JudgementBatch;

/// With no more failures than this, the student could hardly find one again.
const MAX_RARE_FAILURES: usize = 2;

/// One part of an explanation: a cause, or the evidence for one.
pub enum Section<'a> {
    Clue(&'a Clue),
    /// How the example's run ended.
    Ending(&'a Counterexample),
    Suspects {
        suspects: &'a [Suspect],
        failures: usize,
    },
    Lesson(&'a FailedLesson),
    /// Beside a suspect, the lesson is only named.
    LessonName(&'a FailedLesson),
    /// The runs that ran out of time while they waited.
    Waits(Vec<&'a RunCase>),
    NoKnownMistake,
    LessonGame(&'a Counterexample),
    SmallestInput(&'a Counterexample),
    FailedTest(&'a Run),
    /// The command, with any warnings.
    Compile(&'a Compile),
    AdviceOnMemory(&'a Compile),
}

/// What the runs show, from the most specific cause to the least, and then an example.
pub fn of_runs(report: &TestRun) -> Vec<Section<'_>> {
    let JudgementBatch { passed, total, suspects, clues, lesson, results, .. } = &report.batch;
    let clues_that = |is_wanted: fn(ClueCode) -> bool| {
        clues.iter().filter(move |clue| is_wanted(clue.code)).map(Section::Clue)
    };

    let mut sections = Vec::from_iter(clues_that(|code| code == ClueCode::ReadsAFile));
    let leading_crash = report.counterexample.as_ref().filter(|example| example.comes_first);
    sections.extend(leading_crash.map(Section::Ending));
    if !suspects.is_empty() {
        sections.push(Section::Suspects { suspects, failures: total - passed });
    }
    sections.extend(clues_that(ClueCode::names_one_rule));

    let lesson_example = report.lesson_example.as_ref().filter(|_| sections.is_empty());
    let of_lesson = if suspects.is_empty() { Section::Lesson } else { Section::LessonName };
    sections.extend(lesson.as_ref().map(of_lesson));
    sections.extend(clues_that(|code| code != ClueCode::ReadsAFile && !code.names_one_rule()));
    let waits: Vec<_> = results.iter().filter(|case| case.process.has_waited()).collect();
    if !waits.is_empty() {
        sections.push(Section::Waits(waits));
    }
    if sections.is_empty() && passed < total {
        sections.push(Section::NoKnownMistake);
    }

    let smallest_input = report.counterexample.as_ref().map(Section::SmallestInput);
    sections.extend(lesson_example.map(Section::LessonGame).or(smallest_input));
    sections
}

/// What the runs show, for a student who can't repeat the `failures`, and whose program the judge has compiled.
pub fn of_hidden_runs<'a>(
    report: &'a TestRun,
    failures: &[&'a Run],
    compile: Option<&'a Compile>,
) -> Vec<Section<'a>> {
    let mut sections = of_runs(report);
    let are_rare = failures.len() <= MAX_RARE_FAILURES;
    let is_shown = |run: &&Run| sections.iter().any(|section| section.shows(run));
    if are_rare && !failures.iter().any(is_shown) {
        sections.extend(failures.first().copied().map(Section::FailedTest));
    }
    let Some(compile) = compile else { return sections };

    // Warnings and bad reads of memory say less than a cause of every failure does, or a time-out.
    let has_better_cause = sections.first().is_some_and(Section::explains_every_failure)
        || failures.first().is_some_and(|run| run.has_timed_out());
    // Otherwise a warning is likelier to be the real cause than a lesson or a clue.
    let is_likely_cause = !has_better_cause && !compile.warnings.is_empty();
    // A program without its input uses values that were never set, so any two builds may differ.
    let lacks_input = sections.first().is_some_and(Section::is_about_missing_input);
    let warnings_lead = is_likely_cause || compile.depends_on_optimisation && !lacks_input;
    if !warnings_lead {
        sections.push(Section::Compile(compile));
    }
    if !has_better_cause && are_rare {
        // With no crash and no cause, the advice is worth more than a long failing input.
        let has_crashed = failures.iter().any(|run| run.process.has_crashed());
        let advice_leads = first_code(&sections).is_none() && !has_crashed;
        let position = if advice_leads { 0 } else { sections.len() };
        sections.insert(position, Section::AdviceOnMemory(compile));
    }
    if warnings_lead {
        sections.insert(0, Section::Compile(compile));
    }
    sections
}

/// The first suspects, clue or lesson, as the table names them.
pub fn first_code(sections: &[Section]) -> Option<String> {
    sections.iter().find_map(|section| match section {
        Section::Clue(clue) => Some(clue.code.to_string()),
        Section::Lesson(lesson) => Some(lesson.id.to_owned()),
        Section::Suspects { suspects, .. } => {
            Some(suspects.iter().map(|suspect| suspect.id).collect::<Vec<_>>().join(" "))
        }
        _ => None,
    })
}

impl Section<'_> {
    fn explains_every_failure(&self) -> bool {
        matches!(self, Self::Suspects { .. }) || self.is_about_missing_input()
    }

    fn is_about_missing_input(&self) -> bool {
        matches!(self, Self::Clue(Clue { code: ClueCode::ReadsAFile, .. }))
    }

    /// Whether the section has the run's input as its example.
    fn shows(&self, run: &Run) -> bool {
        let (Self::LessonGame(example) | Self::SmallestInput(example)) = self else { return false };
        example.input == run.trial.puzzle.to_string()
    }
}
