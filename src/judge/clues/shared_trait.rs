//! The trait that all the failing tests share and that is least likely by chance.

use super::Clue;
use super::traits::{Facts, traits_of_all};
use crate::judge::Trial;

const MAX_CHANCE: f64 = 1e-4;

pub fn find<E>(
    runs: &[&Trial],
    mut checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Option<Clue>, E> {
    // Extra text has a clue of its own, and would make every test fail.
    let has_failed = |run: &Trial| !run.has_right_number();
    let failures = runs.iter().filter(|run| has_failed(run)).count();
    if failures == 0 || failures == runs.len() {
        return Ok(None);
    }
    let mut tests = Vec::new();
    for run in runs {
        checkpoint()?;
        tests.push(Facts::of(run));
    }
    let failing: Vec<_> = (runs.iter().zip(&tests))
        .filter(|(run, _)| has_failed(run))
        .map(|(_, facts)| facts)
        .collect();

    let counted = traits_of_all(&failing).into_iter().map(|shared| {
        let having = tests.iter().filter(|facts| (shared.holds)(facts)).count();
        (shared, having)
    });
    let rarest = counted.min_by_key(|&(_, having)| having);
    let Some((shared, having)) =
        rarest.filter(|&(_, having)| chance(runs.len(), having, failures) < MAX_CHANCE)
    else {
        return Ok(None);
    };

    let has_hidden_passes = runs.iter().any(|run| run.has_extra_text() && !has_failed(run));
    let opening = if has_hidden_passes { "Going by each output's last number, all" } else { "All" };
    let (condition, others) = (shared.condition, runs.len() - having);
    let fact = if having == failures {
        format!("{opening} {having} tests in which {condition} fail")
    } else {
        format!("{opening} {failures} failures are among the {having} tests in which {condition}")
    };
    let explanation = format!("{fact}, and the other {others} pass. Look at {}.", shared.look_at);
    Ok(Some(Clue { code: shared.code, explanation }))
}

/// C(having, failures) / C(tests, failures): the chance that random failures all have the trait.
fn chance(tests: usize, having: usize, failures: usize) -> f64 {
    (0..failures).map(|drawn| (having - drawn) as f64 / (tests - drawn) as f64).product()
}
