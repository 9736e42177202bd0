//! Tries a submission's candidates, each in several ways, until one passes every test.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;
use tokio::sync::Semaphore;

use super::tried::{Tried, passed};
use super::{Candidate, CandidateBuilder, Doubt, Doubts, MAX_CANDIDATES, Project, SourceFile};
use crate::grader::fault::Fault;
use crate::grader::runner::{MAX_TIME_OUTS, Run, runs};
use crate::grader::toolchain::{Build, Toolchains};
use crate::judge::Verdict;
use crate::suite::{SAMPLES, Test};

const MAX_SHOWN_DOUBTS: usize = 3;

/// The ways to build a candidate, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Alone,
    AmongFiles,
    WithEveryHelper,
}

pub struct Choice<'a> {
    /// The try that counts.
    pub best: Tried<'a>,
    /// Why a try that fails is no result: a better one may have been left out.
    pub doubt: Option<String>,
    /// The paths of the other programs that are named for the puzzle, and have failed.
    pub failed_named: Vec<String>,
}

pub struct Search<'a> {
    project: &'a Project,
    toolchains: &'a Toolchains,
    tests: &'a [Test],
    spare_jobs: &'a Semaphore,
    /// The callback gets the number of tests that the present try has been run on.
    on_progress: &'a dyn Fn(usize),
    builder: CandidateBuilder<'a>,
    /// The best try of each candidate, by the candidate's position.
    best: BTreeMap<usize, Tried<'a>>,
    /// The position of the first candidate that has passed every test.
    accepted: Option<usize>,
    /// The first fault. Another candidate may still pass.
    fault: Option<Fault>,
}

impl<'a> Search<'a> {
    pub fn new(
        project: &'a Project,
        toolchains: &'a Toolchains,
        tests: &'a [Test],
        spare_jobs: &'a Semaphore,
        on_progress: &'a dyn Fn(usize),
    ) -> Self {
        Self {
            project,
            toolchains,
            tests,
            spare_jobs,
            on_progress,
            builder: CandidateBuilder::new(project, toolchains),
            best: BTreeMap::new(),
            accepted: None,
            fault: None,
        }
    }

    pub async fn run(mut self) -> Result<Choice<'a>, Fault> {
        let candidates = &self.project.candidates;
        let named = candidates.iter().filter(|candidate| candidate.is_named).count();
        let eligible = if named > 0 { named } else { candidates.len() };
        // Candidates that are named for the puzzle are tried in every way before the others.
        let are_named_alike =
            |a: &Candidate, b: &Candidate| a.source.puzzle_word() == b.source.puzzle_word();
        let mut start = 0;
        for group in candidates[..eligible.min(MAX_CANDIDATES)].chunk_by(are_named_alike) {
            self.try_each(start..start + group.len()).await;
            start += group.len();
        }
        if self.accepted.is_none()
            && let Some(fault) = self.fault.take()
        {
            return Err(fault);
        }

        // Of equals, `max_by_key` takes the last.
        let likeliest =
            self.best.iter().rev().max_by_key(|(_, tried)| tried.rank_among_candidates());
        let position = self.accepted.or(likeliest.map(|(&position, _)| position));
        let best = position.and_then(|position| self.best.remove(&position));
        let mut best = best.context("no candidate was tried").map_err(Fault::Machine)?;
        if best.hidden.is_empty() {
            best.hidden = self.run_hidden(&best.build).await?;
        }

        // After a fault, another program may not have been tried in every way.
        let failed_named =
            if self.fault.is_some() { Vec::new() } else { self.failed_named_beside(&best) };
        let mut doubts = self.builder.doubts;
        doubts.extend(self.project.doubts.clone());
        if !best.has_ended_a_run() {
            doubts.extend(self.project.doubts_about_helpers.clone());
        }
        if eligible > MAX_CANDIDATES {
            doubts.insert(Doubt::TooManyPrograms { count: eligible });
        }
        let doubt = explain_doubts(&doubts, &best, self.tests.len());
        Ok(Choice { best, doubt, failed_named })
    }

    fn failed_named_beside(&self, best: &Tried) -> Vec<String> {
        let mut sources: Vec<_> = self.best.values().map(|tried| &tried.candidate.source).collect();
        sources.retain(|source| best.is_beside_named(source) && !self.has_passed(source));
        let paths: BTreeSet<_> = sources.iter().map(|source| source.path.clone()).collect();
        paths.into_iter().collect()
    }

    fn has_passed(&self, source: &SourceFile) -> bool {
        let mut tries =
            self.best.values().filter(|tried| tried.candidate.source.path == source.path);
        tries.any(|tried| tried.passed() == self.tests.len())
    }

    /// Once a program has passed, only those that are named for the puzzle are tried. The note on
    /// their failure then does not depend on the order.
    fn needs_a_try(&self, source: &SourceFile) -> bool {
        self.accepted.is_none_or(|accepted| {
            self.best[&accepted].is_beside_named(source) && !self.has_passed(source)
        })
    }

    async fn try_each(&mut self, positions: std::ops::Range<usize>) {
        for way in [Way::Alone, Way::AmongFiles, Way::WithEveryHelper] {
            for position in positions.clone() {
                if self.needs_a_try(&self.project.candidates[position].source)
                    && let Err(fault) = self.try_one(position, way).await
                {
                    self.fault.get_or_insert(fault);
                }
            }
        }
    }

    async fn build(&mut self, position: usize, way: Way) -> Result<Vec<Build>, Fault> {
        let (candidate, earlier) = (&self.project.candidates[position], self.best.get(&position));
        // The only source has nothing to gain from other files, once it plays the game.
        let is_complete =
            self.project.sources.len() == 1 && earlier.is_some_and(Tried::gives_an_answer);
        match (way, earlier) {
            (Way::Alone, _) => Ok(vec![self.builder.alone(candidate).await?]),
            _ if self.project.files.len() == 1 || is_complete => Ok(Vec::new()),
            (Way::AmongFiles, _) => self.builder.among_files(candidate).await,
            (Way::WithEveryHelper, Some(earlier)) => {
                Ok(Vec::from_iter(self.builder.with_every_helper(candidate, &earlier.build).await?))
            }
            (Way::WithEveryHelper, None) => Ok(Vec::new()),
        }
    }

    async fn try_one(&mut self, position: usize, way: Way) -> Result<(), Fault> {
        let candidate = &self.project.candidates[position];
        for build in self.build(position, way).await? {
            let mut tried = Tried { candidate, build, samples: Vec::new(), hidden: Vec::new() };
            if self.project.files.len() > 1 || self.project.candidates.len() > 1 {
                tried.samples = self.run_on(&tried.build, &SAMPLES, 1, |_| {}).await?;
            }
            if passed(&tried.samples) == tried.samples.len() {
                tried.hidden = self.run_hidden(&tried.build).await?;
            }
            let has_passed = tried.passed() == self.tests.len();
            // Of two equal tries the later is kept, since the first may fail only for lack of the other files.
            // But helpers that change nothing are no part of the program.
            let is_better = |earlier: &Tried| match way {
                Way::WithEveryHelper => tried.rank() > earlier.rank(),
                Way::Alone | Way::AmongFiles => tried.rank() >= earlier.rank(),
            };
            if self.best.get(&position).is_none_or(is_better) {
                self.best.insert(position, tried);
            }
            if has_passed {
                self.accepted.get_or_insert(position);
                break;
            }
        }
        Ok(())
    }

    async fn run_hidden(&self, build: &Build) -> Result<Vec<Run>, Fault> {
        self.run_on(build, self.tests, MAX_TIME_OUTS, self.on_progress).await
    }

    /// A source that has not compiled gets no runs.
    async fn run_on(
        &self,
        build: &Build,
        tests: &[Test],
        max_time_outs: usize,
        on_progress: impl Fn(usize),
    ) -> Result<Vec<Run>, Fault> {
        let Some(solution) = &build.solution else { return Ok(Vec::new()) };
        let toolchain = self.toolchains.get(build.language).await?;
        let check_machine = async || toolchain.check_machine().await;
        runs::run(solution, tests, max_time_outs, self.spare_jobs, check_machine, on_progress).await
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
