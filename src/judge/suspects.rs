//! Finds the known mistakes that fit a program's outputs.

use std::cmp::Reverse;

use serde::Serialize;

use super::mistakes::VARIANTS;
use super::trial::Printed;
use super::{Failure, Trial, Variant, Verdict};

#[derive(Clone, Serialize)]
pub struct Suspect {
    pub id: &'static str,
    pub explanation: &'static str,
    /// Where this game goes astray. It is null for a whole batch.
    pub second: Option<i64>,
    /// How many wrong outputs it predicts.
    pub explains: usize,
}

/// The variants worth naming, best first.
#[derive(Default)]
pub struct Findings(Vec<Fit>);

struct Fit {
    variant: &'static Variant,
    /// The trials whose wrong output it predicts, by position.
    explained: Vec<usize>,
}

/// The mistakes that print exactly this trial's wrong output.
pub fn suspects_of_one(trial: &Trial) -> Vec<Suspect> {
    Findings::among(VARIANTS.iter(), trial).suspects_for(0, trial)
}

impl Findings {
    /// The variants that predict every accepted output and at least one wrong one. If some
    /// predict all the wrong ones, only they are kept. `checkpoint` is called before each trial.
    pub fn of_many<E>(
        trials: &[Option<&Trial>],
        mut checkpoint: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let playable = (trials.iter().enumerate())
            .filter_map(|(position, trial)| Some((position, (*trial)?)))
            .filter(|(_, trial)| !trial.puzzle.exceeds_official_bounds());
        let (mut accepted, mut wrong) = (Vec::new(), Vec::new());
        for (position, trial) in playable {
            match trial.verdict() {
                Verdict::Accepted => accepted.push(trial),
                Verdict::WrongAnswer | Verdict::Failed(Failure::RuntimeError) => {
                    wrong.push((position, trial));
                }
                Verdict::Failed(_) | Verdict::Error => {}
            }
        }
        if wrong.is_empty() {
            return Ok(Self::default());
        }

        let mut fits: Vec<_> =
            VARIANTS.iter().map(|variant| Fit { variant, explained: Vec::new() }).collect();
        for trial in &accepted {
            checkpoint()?;
            fits.retain(|fit| !fit.variant.goes_wrong_on(&trial.puzzle, trial.answer));
        }
        for &(position, trial) in &wrong {
            checkpoint()?;
            // A program that prints nothing and is never right may simply not run.
            if accepted.is_empty() && trial.printed() == Printed::Nothing {
                continue;
            }
            for fit in fits.iter_mut().filter(|fit| fit.variant.explains(trial)) {
                fit.explained.push(position);
            }
        }

        let explains_all = fits.iter().any(|fit| fit.explained.len() == wrong.len());
        let min = if explains_all { wrong.len() } else { 1 };
        fits.retain(|fit| fit.explained.len() >= min);
        fits.sort_by_key(|fit| Reverse(fit.explained.len()));
        Ok(Self(fits))
    }

    pub fn suspects(&self) -> Vec<Suspect> {
        best_of_each_id(self.0.iter()).map(|fit| fit.suspect(None)).collect()
    }

    /// The suspects that predict the output of `trial`, which is at `position`.
    pub fn suspects_for(&self, position: usize, trial: &Trial) -> Vec<Suspect> {
        let fits = self.0.iter().filter(|fit| fit.explained.binary_search(&position).is_ok());
        let astray = |fit: &Fit| fit.variant.first_difference(&trial.puzzle, trial.answer);
        best_of_each_id(fits).map(|fit| fit.suspect(Some(astray(fit)))).collect()
    }

    /// The top variant, unless it explains so little that it may be chance.
    pub fn convincing(&self) -> Option<&'static Variant> {
        self.0.first().filter(|fit| fit.explained.len() > 1).map(|fit| fit.variant)
    }

    /// These findings as they bear on one more trial, which takes position 0.
    pub fn applied_to(&self, trial: &Trial) -> Self {
        Self::among(self.0.iter().map(|fit| fit.variant), trial)
    }

    fn among(variants: impl Iterator<Item = &'static Variant>, trial: &Trial) -> Self {
        let fitting = variants.filter(|variant| variant.explains(trial));
        Self(fitting.map(|variant| Fit { variant, explained: vec![0] }).collect())
    }
}

impl Fit {
    fn suspect(&self, second: Option<i64>) -> Suspect {
        let Variant { id, explanation, .. } = self.variant;
        Suspect { id, explanation, second, explains: self.explained.len() }
    }
}

fn best_of_each_id<'a>(fits: impl Iterator<Item = &'a Fit>) -> impl Iterator<Item = &'a Fit> {
    let mut seen = Vec::new();
    fits.filter(move |fit| {
        let is_new = !seen.contains(&fit.variant.id);
        seen.push(fit.variant.id);
        is_new
    })
}
