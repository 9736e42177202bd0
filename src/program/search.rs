//! Tries a submission's candidates, first alone and then among the other files, until one passes every test.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{Candidate, CandidateBuilder, Doubt, Doubts, MAX_CANDIDATES, Project};
use crate::judge::{Failure, Verdict};
use crate::runner::{MAX_TIME_OUTS, Run, runs};
use crate::suite::{SAMPLES, Test};
use crate::toolchain::{Build, Toolchains, messages};

const MAX_SHOWN_DOUBTS: usize = 3;

/// A candidate as it was built and run.
pub struct Tried<'a> {
    pub candidate: &'a Candidate,
    pub build: Build,
    samples: Vec<Run>,
    /// There are no hidden runs unless the candidate got the hidden suite.
    pub hidden: Vec<Run>,
}

pub struct Choice<'a> {
    /// The try that counts.
    pub best: Tried<'a>,
    /// Why a try that fails is no result: a better one may have been left out.
    pub doubt: Option<String>,
    /// A program that is named for the puzzle, and has lost to one that is not.
    pub passed_over: Option<&'a Candidate>,
}

pub struct Search<'a> {
    project: &'a Project,
    toolchains: &'a Toolchains,
    tests: &'a [Test],
    /// It gets the number of tests that the present try has been run on.
    on_progress: &'a dyn Fn(usize),
    builder: CandidateBuilder<'a>,
    /// The best try of each candidate, by the candidate's position.
    best: BTreeMap<usize, Tried<'a>>,
    /// The first fault of the machine. Another candidate may still pass.
    fault: Option<anyhow::Error>,
}

impl<'a> Search<'a> {
    pub fn new(
        project: &'a Project,
        toolchains: &'a Toolchains,
        tests: &'a [Test],
        on_progress: &'a dyn Fn(usize),
    ) -> Self {
        Self {
            project,
            toolchains,
            tests,
            on_progress,
            builder: CandidateBuilder::new(project, toolchains),
            best: BTreeMap::new(),
            fault: None,
        }
    }

    /// An error is a fault of the machine.
    pub async fn run(mut self) -> Result<Choice<'a>> {
        let candidates = &self.project.candidates;
        let named = candidates.iter().filter(|candidate| candidate.is_named).count();
        let eligible = if named > 0 { named } else { candidates.len() };
        // Those that are named for the puzzle are tried in every way before the others.
        let are_named_alike =
            |a: &Candidate, b: &Candidate| a.source.puzzle_words() == b.source.puzzle_words();
        let mut start = 0;
        for group in candidates[..eligible.min(MAX_CANDIDATES)].chunk_by(are_named_alike) {
            self.try_each(start..start + group.len()).await;
            start += group.len();
        }
        if let Some(fault) = self.fault.take().filter(|_| !self.has_accepted()) {
            return Err(fault);
        }

        let first = self.best.values().next().map(|tried| tried.candidate);
        // Of equals, `max_by_key` takes the last.
        let best = std::mem::take(&mut self.best)
            .into_values()
            .rev()
            .max_by_key(Tried::rank_among_candidates);
        let mut best = best.context("no candidate was tried")?;
        if best.hidden.is_empty() {
            best.hidden = self.run_hidden(&best.build).await?;
        }

        let mut doubts = self.builder.doubts;
        doubts.extend(self.project.doubts.clone());
        if eligible > MAX_CANDIDATES {
            doubts.insert(Doubt::TooManyPrograms { count: eligible });
        }
        let doubt = explain_doubts(&doubts, &best, self.tests.len());
        let passed_over = first.filter(|first| {
            first.source.puzzle_words() > best.puzzle_words()
                && !best.build.layout.own_paths.contains(&first.source.path)
        });
        Ok(Choice { best, doubt, passed_over })
    }

    fn has_accepted(&self) -> bool {
        self.best.values().any(|tried| passed(&tried.hidden) == self.tests.len())
    }

    async fn try_each(&mut self, positions: std::ops::Range<usize>) {
        for is_alone in [true, false] {
            for position in positions.clone() {
                if self.has_accepted() {
                    return;
                }
                if let Err(fault) = self.try_one(position, is_alone).await {
                    self.fault.get_or_insert(fault);
                }
            }
        }
    }

    async fn try_one(&mut self, position: usize, is_alone: bool) -> Result<()> {
        let candidate = &self.project.candidates[position];
        // The only source has nothing to gain from other files, once it plays the game.
        let is_complete = self.project.sources.len() == 1
            && self.best.get(&position).is_some_and(Tried::gives_an_answer);
        let builds = if is_alone {
            vec![self.builder.alone(candidate).await?]
        } else if self.project.files.len() > 1 && !is_complete {
            self.builder.among_files(candidate).await?
        } else {
            Vec::new()
        };

        for build in builds {
            if self.has_accepted() {
                break;
            }
            let mut tried = Tried { candidate, build, samples: Vec::new(), hidden: Vec::new() };
            if self.project.files.len() > 1 || self.project.candidates.len() > 1 {
                tried.samples = self.run_on(&tried.build, &SAMPLES, 1, |_| {}).await?;
            }
            if passed(&tried.samples) == tried.samples.len() {
                tried.hidden = self.run_hidden(&tried.build).await?;
            }
            // Of two equal tries the later is kept, since the first may fail only for lack of the other files.
            if self.best.get(&position).is_none_or(|earlier| tried.rank() >= earlier.rank()) {
                self.best.insert(position, tried);
            }
        }
        Ok(())
    }

    async fn run_hidden(&self, build: &Build) -> Result<Vec<Run>> {
        self.run_on(build, self.tests, MAX_TIME_OUTS, self.on_progress).await
    }

    /// A source that has not compiled gets no runs.
    async fn run_on(
        &self,
        build: &Build,
        tests: &[Test],
        max_time_outs: usize,
        on_progress: impl Fn(usize),
    ) -> Result<Vec<Run>> {
        let Some(solution) = &build.solution else { return Ok(Vec::new()) };
        let toolchain = self.toolchains.get(build.language).await?;
        let check_machine = async || toolchain.check_machine().await;
        runs::run(solution, tests, max_time_outs, check_machine, on_progress).await
    }
}

impl Tried<'_> {
    pub fn verdict(&self) -> Verdict {
        if !self.build.has_compiled() {
            return Verdict::Failed(Failure::CompileError);
        }
        let first_failure = self.hidden.iter().find(|run| run.has_failed());
        first_failure.map_or(Verdict::Accepted, |run| run.trial.verdict())
    }

    pub fn passed(&self) -> usize {
        passed(&self.hidden)
    }

    /// The samples, or the hidden tests if it got no samples.
    fn first_runs(&self) -> &[Run] {
        if self.samples.is_empty() { &self.hidden } else { &self.samples }
    }

    /// Numbers in a text that never changes are no answer. IntelliJ's template counts to 5.
    fn gives_an_answer(&self) -> bool {
        let runs = self.first_runs();
        let varies = runs.iter().any(|run| run.stdout != runs[0].stdout);
        runs.iter().any(|run| {
            let is_a_number = run.trial.output().is_some_and(|output| output.value.is_ok());
            is_a_number
                || varies && run.stdout.contains(|character: char| character.is_ascii_digit())
        })
    }

    fn ends_normally(&self) -> bool {
        self.build.has_compiled()
            && self.first_runs().iter().all(|run| run.process.failure().is_none())
    }

    /// Whether it is a library or an IDE's greeting.
    fn is_no_program(&self) -> bool {
        let mut processes =
            self.first_runs().iter().map(|run| &run.process).chain([&self.build.compile]);
        let has_no_main = processes.any(|process| messages::reports_no_main(&process.stderr));
        has_no_main || self.ends_normally() && !self.gives_an_answer()
    }

    /// Ranks the tries of one candidate.
    fn rank(&self) -> impl Ord + use<> {
        let is_built = self.build.has_compiled();
        (
            passed(&self.hidden),
            passed(&self.samples),
            self.gives_an_answer(),
            self.ends_normally(),
            is_built,
        )
    }

    /// A program that imports a file of such a name counts as named so itself.
    fn puzzle_words(&self) -> (bool, bool) {
        let source = &self.candidate.source;
        if source.imports_the_puzzle { (true, true) } else { source.puzzle_words() }
    }

    fn rank_among_candidates(&self) -> impl Ord + use<> {
        let source = &self.candidate.source;
        let likeness =
            (self.puzzle_words(), !self.is_no_program(), source.puzzle_words(), source.bytes);
        (passed(&self.hidden), passed(&self.samples), likeness, self.rank())
    }
}

fn explain_doubts(doubts: &Doubts, best: &Tried, total: usize) -> Option<String> {
    let (verdict, passed) = (best.verdict(), best.passed());
    if verdict == Verdict::Accepted || doubts.is_empty() {
        return None;
    }
    let mut reasons: Vec<_> = doubts.iter().take(MAX_SHOWN_DOUBTS).map(Doubt::to_string).collect();
    let unshown = doubts.len() - reasons.len();
    if unshown > 0 {
        reasons.push(format!("{unshown} more"));
    }
    let result =
        format!("the best result so far is {verdict}, with {passed} of {total} tests passed");
    Some(format!("{result}, but {}", reasons.join(", and ")))
}

fn passed(runs: &[Run]) -> usize {
    runs.iter().filter(|run| !run.has_failed()).count()
}
