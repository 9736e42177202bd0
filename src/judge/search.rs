//! Finds the models that predict every comparable output of a program.

use std::collections::HashSet;

use super::mistakes::VARIANTS;
use super::model::Model;
use super::trial::{Printed, Trial};

/// With fewer outputs, one of the thousands of pairs may fit by chance.
const MIN_OUTPUTS_FOR_PAIRS: usize = 10;
/// With fewer, the runs that crashed may be all that would rule a mistake out.
const MIN_OUTPUTS_BESIDE_CRASHES: usize = 10;
/// In seconds played. A search that needs more is given up, and names nothing.
const MAX_COST_OF_PAIRS: i64 = 150_000_000;

#[derive(Default)]
pub struct Fit {
    pub models: Vec<Model>,
    /// The models predict all but the crashes.
    pub leaves_crashes: bool,
}

/// The single mistakes that fit; else the pairs; else the single mistakes that fit all but the crashes.
pub fn fitting_models<E>(
    trials: &[&Trial],
    mut checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Fit, E> {
    let mut trials: Vec<_> = trials.iter().copied().filter(|trial| trial.is_comparable()).collect();
    // A program that never prints a number may simply not run.
    let prints_a_number = trials.iter().any(|trial| matches!(trial.printed(), Printed::Number(_)));
    if !prints_a_number || trials.iter().all(|trial| trial.has_right_number()) {
        return Ok(Fit::default());
    }
    // Most models fail on the first wrong output, and short games are the cheapest to play.
    trials.sort_by_key(|trial| (trial.has_right_number(), trial.answer));

    let mut models = keep_fitting(singles(), &trials, i64::MAX, &mut checkpoint)?;
    let outputs: HashSet<_> = trials.iter().map(|trial| trial.printed()).collect();
    if models.is_empty() && trials.len() >= MIN_OUTPUTS_FOR_PAIRS && outputs.len() > 1 {
        models = keep_fitting(pairs(), &trials, MAX_COST_OF_PAIRS, &mut checkpoint)?;
    }
    if !models.is_empty() || !outputs.contains(&Printed::Crashed) {
        return Ok(Fit { models, leaves_crashes: false });
    }

    trials.retain(|trial| !trial.has_crashed());
    if trials.len() < MIN_OUTPUTS_BESIDE_CRASHES
        || trials.iter().all(|trial| trial.has_right_number())
    {
        return Ok(Fit::default());
    }
    let models = keep_fitting(singles(), &trials, i64::MAX, &mut checkpoint)?;
    Ok(Fit { leaves_crashes: !models.is_empty(), models })
}

pub fn singles() -> impl Iterator<Item = Model> {
    VARIANTS.iter().map(|variant| Model::with(&[variant]))
}

fn pairs() -> impl Iterator<Item = Model> {
    VARIANTS.iter().enumerate().flat_map(|(index, first)| {
        VARIANTS[index + 1..].iter().map(move |second| Model::with(&[first, second]))
    })
}

pub fn keep_fitting<E>(
    models: impl Iterator<Item = Model>,
    trials: &[&Trial],
    max_cost: i64,
    checkpoint: &mut impl FnMut() -> Result<(), E>,
) -> Result<Vec<Model>, E> {
    let (mut fitting, mut cost) = (Vec::new(), 0);
    'models: for model in models {
        for trial in trials {
            checkpoint()?;
            let check = model.check(trial);
            cost += check.cost;
            if cost > max_cost {
                return Ok(Vec::new());
            }
            if !check.fits {
                continue 'models;
            }
        }
        fitting.push(model);
    }
    Ok(fitting)
}
