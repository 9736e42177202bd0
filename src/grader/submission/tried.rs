//! One try of a candidate, and how tries are ranked.

use super::paths::PuzzleWord;
use super::{Candidate, Project, SourceFile};
use crate::grader::runner::Run;
use crate::grader::toolchain::{Build, messages};
use crate::judge::{Failure, Verdict};

/// A candidate as it was built and run.
pub struct Tried<'a> {
    pub candidate: &'a Candidate,
    pub build: Build,
    /// A lone source is not run on the samples.
    pub samples: Vec<Run>,
    /// There are no hidden runs unless the candidate got the hidden suite.
    pub hidden: Vec<Run>,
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

    /// Whether one of the program's sources is not UTF-8.
    pub fn has_lost_characters(&self, project: &Project) -> bool {
        let is_among_files = self.build.layout.folder.is_some();
        let is_its_own = |path: &String| is_among_files || *path == self.candidate.source.path;
        project.sources.iter().any(|source| source.has_lost_characters && is_its_own(&source.path))
    }

    /// Whether `other` is named for the puzzle, and is no part of this program. A folder's name counts
    /// only if this program is outside it.
    pub(super) fn is_beside_named(&self, other: &SourceFile) -> bool {
        let own = &self.candidate.source;
        let has_word_in_name = other.puzzle_word() == PuzzleWord::InName;
        let is_named = has_word_in_name || other.puzzle_word() > self.puzzle_word();
        is_named && !self.build.layout.own_paths.contains(&other.path) && !own.imports(other)
    }

    /// The samples, or the hidden tests if it got no samples.
    fn first_runs(&self) -> &[Run] {
        if self.samples.is_empty() { &self.hidden } else { &self.samples }
    }

    /// Numbers in a text that never changes are no answer. IntelliJ's template counts to 5.
    pub(super) fn gives_an_answer(&self) -> bool {
        let runs = self.first_runs();
        let varies = runs.iter().any(|run| run.stdout != runs[0].stdout);
        runs.iter().any(|run| {
            let is_a_number = run.trial.output().is_some_and(|output| output.value.is_ok());
            is_a_number
                || varies && run.stdout.contains(|character: char| character.is_ascii_digit())
        })
    }

    /// Whether any run has come to its end without a crash, which shows that the program lacks no helper.
    pub(super) fn has_ended_a_run(&self) -> bool {
        self.samples.iter().chain(&self.hidden).any(|run| run.process.failure().is_none())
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
    pub(super) fn rank(&self) -> impl Ord + use<> {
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
    fn puzzle_word(&self) -> PuzzleWord {
        let source = &self.candidate.source;
        if source.imports_the_puzzle { PuzzleWord::InName } else { source.puzzle_word() }
    }

    pub(super) fn rank_among_candidates(&self) -> impl Ord + use<> {
        let source = &self.candidate.source;
        let likeness =
            (self.puzzle_word(), !self.is_no_program(), source.puzzle_word(), source.bytes);
        (passed(&self.hidden), passed(&self.samples), likeness, self.rank())
    }
}

pub(super) fn passed(runs: &[Run]) -> usize {
    runs.iter().filter(|run| !run.has_failed()).count()
}
