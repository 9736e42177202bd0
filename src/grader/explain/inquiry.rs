//! Looks into a failure with more runs: the lessons, and then ever smaller puzzles.

use std::time::{Duration, Instant};

use crate::game::Game;
use crate::grader::process::RunError;
use crate::grader::runner::confirm;
use crate::grader::runner::{Run, Solution};
use crate::grader::shrink::Shrinker;
use crate::judge::{AnswerAt, Batch, FailedLesson, Standing, Trial};

pub struct Inquiry<'a> {
    solution: &'a Solution,
    tests: &'a [Run],
    answer_at: AnswerAt,
    /// The runs beside the tests. They are evidence, and change neither the verdict nor the counts.
    pub runs: Vec<Run>,
    /// How many of their failures did not repeat.
    pub unrepeated: usize,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        solution: &'a Solution,
        tests: &'a [Run],
        runs: Vec<Run>,
        answer_at: AnswerAt,
    ) -> Self {
        Self { solution, tests, answer_at, runs, unrepeated: 0 }
    }

    /// Plays the lessons up to the end of the first one that fails.
    pub async fn run_lessons(&mut self) -> Result<(), RunError> {
        let answer_at = self.answer_at;
        let read = |run: &Run| answer_at.read(&run.trial).into_owned();
        let mut trials: Vec<_> = self.tests.iter().map(read).collect();
        loop {
            // A time-out costs too much to play on, and no known mistake predicts one.
            let has_timed_out = self.runs.last().is_some_and(Run::has_timed_out);
            let game = match Standing::of(&trials.iter().collect::<Vec<_>>()) {
                Standing::HasNotPlayed(game) if !self.has_only_timed_out() => game,
                Standing::Fails(lesson) if !has_timed_out && !lesson.unplayed.is_empty() => {
                    lesson.unplayed[0]
                }
                _ => return Ok(()),
            };
            let mut run = self.solution.run(game.clone()).await?;
            if !read(&run).passes_a_lesson() {
                self.confirm(&mut run).await?;
            }
            trials.push(read(&run));
            self.runs.push(run);
        }
    }

    /// Whether every test has run out of time, and a further run too.
    fn has_only_timed_out(&self) -> bool {
        !self.runs.is_empty() && self.tests.iter().chain(&self.runs).all(Run::has_timed_out)
    }

    pub fn run_that_fails(&self, lesson: &FailedLesson) -> Option<&Run> {
        let mut tries =
            self.tests.iter().chain(&self.runs).filter(|run| run.trial.puzzle == *lesson.game);
        tries.find(|run| !self.answer_at.read(&run.trial).passes_a_lesson())
    }

    /// The smallest run found that fails in the same way as `first`.
    pub async fn shrink(
        &mut self,
        first: &Run,
        batch: &Batch,
        time: Duration,
    ) -> Result<Run, RunError> {
        let answer_at = self.answer_at;
        let known = || self.tests.iter().chain(&self.runs);
        let kind =
            |trial: &Trial| (trial.verdict(), trial.reason(), batch.is_unexplained_crash(trial));
        let is_alike = |trial: &Trial| kind(trial) == kind(&first.trial);
        // Staying with the top suspect keeps the example about it, and saves runs that would pass.
        let top_model =
            batch.findings.top_model().filter(|_| !batch.is_unexplained_crash(&first.trial));
        let guide = top_model.filter(|top| {
            known().any(|run| is_alike(&run.trial) && top.explains(&answer_at.read(&run.trial)))
        });
        let is_wanted = |run: &Run| {
            is_alike(&run.trial)
                && guide.is_none_or(|top| top.explains(&answer_at.read(&run.trial)))
        };
        let starts = known().filter(|run| is_wanted(run));
        let mut best =
            starts.min_by_key(|run| Shrinker::weight(&run.trial.puzzle)).unwrap_or(first).clone();
        let mut shrinker =
            Shrinker::new(best.trial.puzzle.clone(), known().map(|run| &run.trial.puzzle));

        let started = Instant::now();
        while let Some(candidate) = shrinker.next().filter(|_| started.elapsed() < time) {
            let answer = || Game::play(&candidate).ending.end_second;
            if guide.is_some_and(|top| !top.goes_wrong_on(&candidate, answer())) {
                continue;
            }
            let mut run = self.solution.run(candidate).await?;
            // A failure by chance must not become the example. A time-out costs too much to repeat.
            if is_wanted(&run) && !run.has_timed_out() {
                self.confirm(&mut run).await?;
            }
            if is_wanted(&run) {
                shrinker.accept(run.trial.puzzle.clone());
                best = run.clone();
            }
            self.runs.push(run);
        }
        Ok(best)
    }

    async fn confirm(&mut self, run: &mut Run) -> Result<(), RunError> {
        let is_stable = confirm(self.solution, run).await?;
        self.unrepeated += usize::from(!is_stable);
        Ok(())
    }
}
