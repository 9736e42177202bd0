//! Grades one submission.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::languages::{LANGUAGES, Language};
use super::marks::{Grade, Marks};
use super::source::{self, Source};
use super::submissions::{Content, Submission};
use super::toolchain::{Build, Toolchain};
use super::{feedback, names};
use crate::judge::{Clue, FailedLesson, Suspect, Verdict};
use crate::report::{LimitsFrom, TestRun};
use crate::runner::{self, Options, Run, Solution};
use crate::sandbox::Sandboxes;
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};

const MAX_TIME_OUTS: usize = 3;

/// Submissions are graded side by side, so each has one job. An example is not shrunk, which would
/// take longer than the grade.
const FOR_FEEDBACK: Options = Options {
    jobs: 1,
    stops_at: Run::has_timed_out,
    shrinking_time: Duration::ZERO,
    limits_from: LimitsFrom::Judge,
};

pub struct Grader {
    sandboxes: Sandboxes,
    hidden: Vec<Test>,
    public: Vec<Test>,
    lessons: Vec<Test>,
    /// By the language's name. Each is sought when it is first needed.
    toolchains: HashMap<&'static str, OnceCell<Result<Toolchain>>>,
}

impl Grader {
    pub fn new(sandboxes: Sandboxes, hidden: Vec<Test>) -> Self {
        Self {
            sandboxes,
            hidden,
            public: generate(SuiteKind::Public, 0, DEFAULT_COUNT).collect(),
            lessons: generate(SuiteKind::Lessons, 0, DEFAULT_COUNT).collect(),
            toolchains: LANGUAGES.iter().map(|language| (language.name, OnceCell::new())).collect(),
        }
    }

    /// Any trouble makes this one submission `not_graded`.
    pub async fn grade(&self, submission: Submission) -> Grade {
        let Submission { name, has_utf8_name, content } = submission;
        let mut grade = Grade {
            submission: name,
            file: String::new(),
            marks: None,
            notes: Vec::new(),
            feedback: String::new(),
        };
        if !has_utf8_name {
            grade.notes.push("its name is not UTF-8, so bytes are shown".to_owned());
        }
        match self.mark(content, &mut grade).await {
            Ok(marks) => grade.marks = Some(marks),
            Err(error) => {
                let reason = format!("{error:#}");
                grade.feedback = feedback::not_graded(&reason);
                grade.notes.push(reason);
            }
        }
        grade
    }

    /// Fills in the grade's file, notes and feedback on the way.
    async fn mark(&self, content: Content, grade: &mut Grade) -> Result<Marks> {
        let Source { file, language, text } = spawn_blocking(|| source::find(content)).await??;
        grade.file = file;
        let toolchain = self.toolchain(language).await?;
        let (solution, _scratch) = match toolchain
            .build(&names::extension(&grade.file), &text)
            .await?
        {
            Build::Succeeded(solution, scratch) => (solution, scratch),
            Build::Failed(compiler) => {
                let has_unreadable_text = text.contains(char::REPLACEMENT_CHARACTER);
                grade.feedback = feedback::compile_error(&compiler, has_unreadable_text);
                let passed_limit = compiler.exceeded.and(compiler.describe_failure());
                grade.notes.extend(passed_limit.map(|failure| format!("the compiler {failure}")));
                grade
                    .notes
                    .extend(has_unreadable_text.then(|| "the source is not UTF-8".to_owned()));
                return Ok(Marks::of_compile_error(self.hidden.len()));
            }
        };

        let runs = self.run_hidden_tests(&solution).await?;
        grade.notes.extend(self.notes_on(&runs));
        let mut marks = Marks::of(&runs, self.hidden.len());
        grade.feedback = feedback::verdict(&marks);
        if marks.verdict == Verdict::Accepted {
            return Ok(marks);
        }

        if let Some(open_tests) = self.fail_an_open_test(&solution).await? {
            grade.feedback += &feedback::failure_in(&open_tests);
            let batch = open_tests.batch;
            marks.cause = cause(&batch.suspects, batch.lesson.as_ref(), &batch.clues);
        } else {
            let batch = runner::judge(&runs, &[]).await?;
            let suspects = batch.findings.suspects();
            grade.feedback += &feedback::failure_only_when_hidden(&suspects);
            marks.cause = cause(&suspects, None, &batch.clues);
        }
        Ok(marks)
    }

    async fn toolchain(&self, language: &'static Language) -> Result<&Toolchain> {
        let find = || Toolchain::find(language, &self.sandboxes);
        let found = self.toolchains[language.name].get_or_init(find).await;
        let found = found.as_ref().map_err(|error| anyhow!("{error:#}"));
        found.with_context(|| format!("{} can't be graded on this machine", language.name))
    }

    async fn run_hidden_tests(&self, solution: &Solution) -> Result<Vec<Run>> {
        let (mut runs, mut time_outs) = (Vec::new(), 0);
        for test in &self.hidden {
            let run = solution.run(test.puzzle.clone()).await?;
            time_outs += usize::from(run.has_timed_out());
            runs.push(run);
            if time_outs == MAX_TIME_OUTS {
                break;
            }
        }
        Ok(runs)
    }

    fn notes_on(&self, runs: &[Run]) -> Vec<String> {
        let mut notes = Vec::new();
        let skipped = self.hidden.len() - runs.len();
        if skipped > 0 {
            notes.push(format!("{skipped} tests were not run, after {MAX_TIME_OUTS} time-outs"));
        }
        if runs.iter().any(|run| run.process.has_waited()) {
            notes.push(
                "it ran out of time with little CPU time, so it waits for something".to_owned(),
            );
        }
        notes
    }

    /// The report on the public suite or else the lessons, if the solution fails either.
    async fn fail_an_open_test(&self, solution: &Solution) -> Result<Option<TestRun>> {
        for tests in [&self.public, &self.lessons] {
            let report = runner::test(solution, tests, FOR_FEEDBACK, |_| {}).await?;
            if report.batch.verdict != Verdict::Accepted {
                return Ok(Some(report));
            }
        }
        Ok(None)
    }
}

fn cause(suspects: &[Suspect], lesson: Option<&FailedLesson>, clues: &[Clue]) -> String {
    match (suspects, lesson) {
        ([], Some(lesson)) => lesson.id.to_owned(),
        ([], None) => clues.first().map(|clue| clue.code.to_string()).unwrap_or_default(),
        _ => suspects.iter().map(|suspect| suspect.id).collect::<Vec<_>>().join(" "),
    }
}
