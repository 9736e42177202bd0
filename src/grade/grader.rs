//! Grades one submission.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::class::Submission;
use super::files::Content;
use super::hidden_runs;
use super::marks::{Grade, Marks, Outcome, Remarks};
use super::program::{self, Source};
use super::results::{evidence, feedback};
use super::retry::retry;
use super::toolchain::{LANGUAGES, Language, Toolchain};
use crate::judge::{Clue, FailedLesson, Failure, Suspect, Verdict};
use crate::report::{LimitsFrom, TestRun};
use crate::runner::{self, Options, Run, Solution};
use crate::sandbox::Sandboxes;
use crate::suite::{DEFAULT_COUNT, SuiteKind, Test, generate};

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
    /// The teacher's `--main`.
    main_name: Option<String>,
    warn: fn(&str),
}

impl Grader {
    pub fn new(
        sandboxes: Sandboxes,
        hidden: Vec<Test>,
        main_name: Option<String>,
        warn: fn(&str),
    ) -> Self {
        Self {
            main_name,
            warn,
            sandboxes,
            hidden,
            public: generate(SuiteKind::Public, 0, DEFAULT_COUNT).collect(),
            lessons: generate(SuiteKind::Lessons, 0, DEFAULT_COUNT).collect(),
            toolchains: LANGUAGES.iter().map(|language| (language.name, OnceCell::new())).collect(),
        }
    }

    pub async fn grade(&self, submission: Submission) -> Grade {
        let Submission { name, notes, content } = submission;
        let mut remarks = Remarks { notes, ..Remarks::default() };
        let outcome = self.find_and_mark(content, &mut remarks).await;
        let outcome = outcome.unwrap_or_else(|error| {
            Outcome::MachineFault(format!("a fault of the machine: {error:#}"))
        });
        if let Outcome::SubmissionFault(reason) | Outcome::MachineFault(reason) = &outcome {
            remarks.feedback = feedback::not_graded(reason);
        }
        Grade { submission: name, outcome, remarks }
    }

    /// From here on, an error is a fault of the machine.
    async fn find_and_mark(&self, content: Content, remarks: &mut Remarks) -> Result<Outcome> {
        let main_name = self.main_name.clone();
        let source =
            match spawn_blocking(move || program::find(&content, main_name.as_deref())).await? {
                Ok(source) => source,
                Err(error) if comes_from_the_system(&error) => return Err(error),
                Err(error) => return Ok(Outcome::SubmissionFault(format!("{error:#}"))),
            };
        let marks = self.mark(&source, remarks).await?;
        let has_run_and_failed =
            ![Verdict::Accepted, Verdict::Failed(Failure::CompileError)].contains(&marks.verdict);
        Ok(match source.doubt.filter(|_| has_run_and_failed) {
            Some(doubt) => Outcome::SubmissionFault(doubt),
            None => Outcome::Marked(marks),
        })
    }

    async fn mark(&self, source: &Source, remarks: &mut Remarks) -> Result<Marks> {
        remarks.file = source.file.clone();
        let toolchain = self.toolchain(source.language).await?;
        let build = retry(async || toolchain.build(&source.layouts).await).await?;
        let evidence =
            remarks.evidence.insert(evidence::of_build(&remarks.file, toolchain.version(), &build));
        let Some(solution) = &build.solution else {
            remarks.feedback = feedback::compile_error(&build.compile);
            let passed_limit = build.compile.exceeded.and(build.compile.describe_failure());
            remarks.notes.extend(passed_limit.map(|failure| format!("the compiler {failure}")));
            if source.layouts.iter().any(|layout| layout.has_lost_characters) {
                remarks.add_lost_characters();
            }
            return Ok(Marks::of_compile_error(self.hidden.len()));
        };

        let runs = hidden_runs::run(solution, &self.hidden, toolchain).await?;
        *evidence += &evidence::of_runs(&self.hidden, &runs);
        remarks.notes.extend(hidden_runs::notes(&runs, self.hidden.len()));
        let mut marks = Marks::of(&runs, self.hidden.len());
        remarks.feedback = feedback::verdict(&marks);
        if marks.verdict == Verdict::Accepted {
            remarks.evidence = None;
            return Ok(marks);
        }

        if build.has_lost_characters {
            remarks.add_lost_characters();
        }
        match retry(async || self.explain(solution, &runs).await).await {
            Ok(Explanation { text, cause }) => {
                remarks.feedback += &text;
                marks.cause = cause;
            }
            Err(error) => remarks.add_feedback_fault(&error.context("cannot explain its failure")),
        }
        Ok(marks)
    }

    async fn toolchain(&self, language: &'static Language) -> Result<&Toolchain> {
        let find = async || {
            let toolchain =
                retry(async || Toolchain::find(language, &self.sandboxes).await).await?;
            if let Some(warning) = toolchain.warning() {
                (self.warn)(&warning);
            }
            Ok(toolchain)
        };
        let found = self.toolchains[language.name].get_or_init(find).await;
        let found = found.as_ref().map_err(|error| anyhow!("{error:#}"));
        found.with_context(|| format!("{} can't be graded on this machine", language.name))
    }

    async fn explain(&self, solution: &Solution, hidden_runs: &[Run]) -> Result<Explanation> {
        if let Some(open_tests) = self.fail_an_open_test(solution).await? {
            let batch = &open_tests.batch;
            return Ok(Explanation {
                text: feedback::failure_in(&open_tests),
                cause: cause(&batch.suspects, batch.lesson.as_ref(), &batch.clues),
            });
        }
        let batch = runner::judge(hidden_runs, &[]).await?;
        let suspects = batch.findings.suspects();
        Ok(Explanation {
            text: feedback::failure_only_when_hidden(&suspects),
            cause: cause(&suspects, None, &batch.clues),
        })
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

struct Explanation {
    /// For the student.
    text: String,
    /// For the table.
    cause: String,
}

/// Whether the system refused to read or write. A damaged zip or an overlong path can make it
/// refuse too, but those are the submission's faults.
fn comes_from_the_system(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|error| {
        let is_bad_request =
            matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::InvalidFilename);
        error.raw_os_error().is_some() && !is_bad_request
    })
}

fn cause(suspects: &[Suspect], lesson: Option<&FailedLesson>, clues: &[Clue]) -> String {
    match (suspects, lesson) {
        ([], Some(lesson)) => lesson.id.to_owned(),
        ([], None) => clues.first().map(|clue| clue.code.to_string()).unwrap_or_default(),
        _ => suspects.iter().map(|suspect| suspect.id).collect::<Vec<_>>().join(" "),
    }
}
