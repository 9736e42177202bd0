//! Names the mistakes that the fitting models leave no doubt about.

use serde::Serialize;

use super::mistakes::general_explanation;
use super::model::Model;
use super::search::singles;
use super::{Trial, Variant};
use crate::game::Game;
use crate::puzzle::Puzzle;

#[derive(Clone, Serialize)]
pub struct Suspect {
    pub id: &'static str,
    pub explanation: &'static str,
    /// Where this game first differs from the right one. It is null for a whole batch.
    pub second: Option<i64>,
    /// How many wrong outputs it predicts.
    pub explains: usize,
    /// False if it needs a second mistake to explain them.
    pub alone: bool,
}

/// Each suspect, with a fitting model that has its mistake.
#[derive(Default)]
pub struct Findings(Vec<(Suspect, Model)>);

/// The mistakes that print exactly this trial's wrong output.
pub fn suspects_of_one<E>(
    trial: &Trial,
    mut checkpoint: impl FnMut() -> Result<(), E>,
) -> Result<Vec<Suspect>, E> {
    let mut fitting = Vec::new();
    if trial.needs_explaining() {
        for model in singles() {
            checkpoint()?;
            if model.explains(trial) {
                fitting.push(model);
            }
        }
    }
    Ok(Findings::new(&fitting, 1).suspects_for(trial))
}

impl Findings {
    /// `models` are all single mistakes, which are alternatives, or all pairs, of which only what
    /// they share is certain.
    pub(super) fn new(models: &[Model], wrong_outputs: usize) -> Self {
        let mut findings: Vec<(Suspect, Model)> = Vec::new();
        for model in models {
            let alone = model.variants.len() == 1;
            for &variant in &model.variants {
                let id = variant.id;
                let is_listed = findings.iter().any(|(suspect, _)| suspect.id == id);
                let is_shared =
                    || models.iter().all(|other| variants_of(id, other).next().is_some());
                if !is_listed && (alone || is_shared()) {
                    let explanation = explanation(variant, models);
                    let suspect =
                        Suspect { id, explanation, second: None, explains: wrong_outputs, alone };
                    findings.push((suspect, model.clone()));
                }
            }
        }
        Self(findings)
    }

    pub fn suspects(&self) -> Vec<Suspect> {
        self.0.iter().map(|(suspect, _)| suspect.clone()).collect()
    }

    /// The suspects that have a part in the output of `trial`, which their models predict.
    pub(super) fn suspects_for(&self, trial: &Trial) -> Vec<Suspect> {
        if !trial.needs_explaining() {
            return Vec::new();
        }
        let involved = self
            .0
            .iter()
            .filter(|(suspect, model)| suspect.alone || has_a_part(suspect.id, model, trial));
        involved
            .map(|(suspect, model)| Suspect {
                second: Some(model.first_difference(trial)),
                ..suspect.clone()
            })
            .collect()
    }

    /// Whether there are alternative suspects that print different things on `puzzle`.
    pub fn are_told_apart_by(&self, puzzle: &Puzzle) -> bool {
        let [(suspect, first), others @ ..] = &self.0[..] else { return false };
        if !suspect.alone || puzzle.exceeds_official_bounds() {
            return false;
        }
        let answer = Game::play(puzzle).ending.end_second;
        others.iter().any(|(_, other)| other.disagrees_with(first, puzzle, answer))
    }

    /// Whether one suspect alone predicts all of the trials.
    pub fn has_one_that_predicts(&self, trials: &[&Trial]) -> bool {
        let predicts = |model: &Model| {
            trials.iter().all(|trial| trial.is_comparable() && model.check(trial).fits)
        };
        self.0.iter().any(|(_, model)| predicts(model))
    }

    /// The model of the first suspect.
    pub fn top_model(&self) -> Option<&Model> {
        self.0.first().map(|(_, model)| model)
    }
}

fn variants_of(id: &str, model: &Model) -> impl Iterator<Item = &'static Variant> {
    model.variants.iter().copied().filter(move |variant| variant.id == id)
}

/// The variant's own, unless the outputs leave open which variant of the mistake it is.
fn explanation(variant: &'static Variant, models: &[Model]) -> &'static str {
    let mut fitting = models.iter().flat_map(|model| variants_of(variant.id, model));
    let is_certain = fitting.all(|other| other.explanation == variant.explanation);
    general_explanation(variant.id).filter(|_| !is_certain).unwrap_or(&variant.explanation)
}

/// Whether the pair's other mistake fails to explain the output, or this one explains it too.
fn has_a_part(id: &str, pair: &Model, trial: &Trial) -> bool {
    let (own, other): (Vec<_>, Vec<_>) = pair.variants.iter().partition(|variant| variant.id == id);
    !Model::with(&other).explains(trial) || Model::with(&own).explains(trial)
}
