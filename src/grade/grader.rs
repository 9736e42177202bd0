//! Grades one submission.

use std::collections::HashMap;
use std::io::{self, ErrorKind};

use anyhow::{Context, Result, anyhow};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::class::Submission;
use super::explainer::{Explainer, Explanation};
use super::files::Content;
use super::hidden_runs;
use super::marks::{Grade, Marks, Outcome, Remarks};
use super::program::{self, FoundProgram};
use super::results::{evidence, feedback};
use super::retry::retry;
use super::toolchain::{LANGUAGES, Language, Toolchain};
use crate::judge::{Failure, Verdict};
use crate::sandbox::Sandboxes;
use crate::suite::Test;

pub struct Grader {
    sandboxes: Sandboxes,
    hidden: Vec<Test>,
    explainer: Explainer,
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
            explainer: Explainer::new(),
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

    async fn mark(&self, source: &FoundProgram, remarks: &mut Remarks) -> Result<Marks> {
        remarks.file = source.file.clone();
        let toolchain = self.toolchain(source.language).await?;
        let build = retry(async || toolchain.build(&source.layouts).await).await?;
        let evidence =
            remarks.evidence.insert(evidence::of_build(&remarks.file, toolchain.version(), &build));
        let Some(solution) = &build.solution else {
            remarks.feedback = feedback::compile_error(&build.compile);
            if source.language.name == "C" {
                remarks.feedback += feedback::advice_on_cpp(&build.layout);
            }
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

        if build.layout.has_lost_characters {
            remarks.add_lost_characters();
        }
        match retry(async || self.explainer.explain(toolchain, &build, solution, &runs).await).await
        {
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
