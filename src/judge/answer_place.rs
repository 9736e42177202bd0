//! Works out from a program's runs where in its output the answer is.

use std::borrow::Cow;

use super::numbers::KEPT;
use super::{AnswerAt, Trial};

const USUAL_PLACES: [AnswerAt; 4] = [
    AnswerAt::End,
    AnswerAt::FromStart(0),
    AnswerAt::LastLineOfItsOwn,
    AnswerAt::FirstLineOfItsOwn,
];
/// With fewer, some number in a debug print is near the answer by chance.
const MIN_RUNS_FOR_A_WIDE_SEARCH: usize = 10;

impl AnswerAt {
    pub fn of(trials: &[&Trial]) -> Self {
        // The likeliest come first. Each has the error that is allowed, since to be off by one is common.
        let mut guesses = Vec::from(USUAL_PLACES.map(|place| (place, 0)));
        if trials.len() >= MIN_RUNS_FOR_A_WIDE_SEARCH {
            guesses.extend(USUAL_PLACES.map(|place| (place, 1)));
            let other_places = (0..KEPT).flat_map(|at| [Self::FromEnd(at), Self::FromStart(at)]);
            guesses.extend(other_places.map(|place| (place, 0)));
        }
        let hits = |&(place, error): &(Self, u64)| {
            trials.iter().filter(|trial| has_answer_at(trial, place, error)).count()
        };
        let hits: Vec<_> = guesses.iter().map(hits).collect();
        let most = hits.iter().copied().max().unwrap_or(0);
        // A debug print may hold the answer by chance, but not in a quarter of the runs.
        if most == 0 || 4 * most < trials.len() {
            return Self::Unknown;
        }
        let is_about_as_good = |&count: &usize| 4 * count >= 3 * most;
        hits.iter().position(is_about_as_good).map_or(Self::Unknown, |first| guesses[first].0)
    }

    /// `trial`, with its number taken from this place.
    pub fn read(self, trial: &Trial) -> Cow<'_, Trial> {
        let has_other_text = trial.output().is_some_and(|output| output.numbers.is_some());
        if self == trial.answer_at || !has_other_text {
            return Cow::Borrowed(trial);
        }
        Cow::Owned(Trial { answer_at: self, ..trial.clone() })
    }
}

fn has_answer_at(trial: &Trial, place: AnswerAt, error: u64) -> bool {
    let numbers = trial.output().and_then(|output| output.numbers.as_ref());
    numbers.and_then(|numbers| numbers.at(place, trial.answer)).is_some_and(|number| {
        // A program that echoes its input prints N, which may be the answer by chance.
        let may_be_an_echo = place != AnswerAt::End && number == trial.puzzle.size();
        number.abs_diff(trial.answer) <= error && !may_be_an_echo
    })
}
