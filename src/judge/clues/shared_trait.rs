//! The trait that all the failing runs share and that is least likely by chance.

use super::Clue;
use super::traits::{Facts, Trait, traits_of_all};
use crate::judge::Trial;
use crate::judge::evidence::Evidence;
use crate::judge::lesson::is_rule_cleared;

const MAX_CHANCE: f64 = 1e-4;

/// Which runs a trait is sought for.
#[derive(Clone, Copy)]
pub enum Sought {
    /// Those without a right number. Extra text has a clue of its own.
    Failures,
    Crashes,
}

impl Sought {
    fn includes(self, run: &Trial) -> bool {
        match self {
            Self::Failures => !run.has_right_number(),
            Self::Crashes => run.has_crashed(),
        }
    }
}

/// The facts of some runs, split by whether they are the sought ones.
#[derive(Default)]
struct Split {
    failing: Vec<Facts>,
    passing: Vec<Facts>,
}

impl Split {
    fn of<E>(
        runs: &[&Trial],
        sought: Sought,
        checkpoint: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut split = Self::default();
        for run in runs {
            checkpoint()?;
            let side = if sought.includes(run) { &mut split.failing } else { &mut split.passing };
            side.push(Facts::of(run));
        }
        Ok(split)
    }

    fn passing_with(&self, shared: &Trait) -> usize {
        self.passing.iter().filter(|facts| (shared.holds)(facts)).count()
    }
}

pub fn find<E>(
    evidence: &Evidence,
    sought: Sought,
    mut checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Option<Clue>, E> {
    let total = evidence.tests.len();
    let failures = evidence.tests.iter().filter(|run| sought.includes(run)).count();
    if failures == 0 || failures == total {
        return Ok(None);
    }
    let tests = Split::of(&evidence.tests, sought, &mut checkpoint)?;
    let others = Split::of(&evidence.others, sought, &mut checkpoint)?;

    let failing: Vec<_> = tests.failing.iter().chain(&others.failing).collect();
    let (mut traits, all_runs) = (traits_of_all(&failing), evidence.all());
    traits.retain(|shared| !is_rule_cleared(shared.lessons, &all_runs));
    let rarest = traits.into_iter().min_by_key(|shared| tests.passing_with(shared));
    let Some(shared) = rarest else { return Ok(None) };
    let having = failures + tests.passing_with(&shared);
    if chance(total, having, failures) >= MAX_CHANCE {
        return Ok(None);
    }

    let exceptions = tests.passing_with(&shared) + others.passing_with(&shared);
    let has_hidden_passes =
        evidence.tests.iter().any(|run| run.has_extra_text() && run.has_right_number());
    let (opening, fail, failed_runs, pass) = match sought {
        Sought::Crashes => ("All", "crash", "crashes", "don't"),
        Sought::Failures if has_hidden_passes => {
            ("Going by each output's number, all", "fail", "failures", "pass")
        }
        Sought::Failures => ("All", "fail", "failures", "pass"),
    };
    let condition = &shared.condition;
    let fact = if exceptions == 0 {
        format!("{having} tests in which {condition} {fail}")
    } else {
        format!("{failures} {failed_runs} are among the {having} tests in which {condition}")
    };
    let mut explanation = format!("{opening} {fact}, and the other {} {pass}.", total - having);
    // If many tests beyond a bound still pass, it only shows that a larger game is likelier to hit the
    // bug. Advice about that number would mislead.
    let has_many_exceptions = exceptions > (having / 10).max(1);
    if !(shared.is_bound && has_many_exceptions) {
        explanation += &format!(" Look at {}.", shared.look_at);
    }
    Ok(Some(Clue { code: shared.code, explanation }))
}

/// C(having, failures) / C(tests, failures): the chance that random failures all have the trait.
fn chance(tests: usize, having: usize, failures: usize) -> f64 {
    (0..failures).map(|drawn| (having - drawn) as f64 / (tests - drawn) as f64).product()
}
