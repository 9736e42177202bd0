//! All that is known of one program's runs.

use super::Trial;

pub struct Evidence<'a> {
    /// The tests. Counts are about these alone.
    pub tests: Vec<&'a Trial>,
    /// Runs that were made to look into a failure. Nothing is claimed that one of them contradicts.
    pub others: Vec<&'a Trial>,
}

impl<'a> Evidence<'a> {
    pub fn all(&self) -> Vec<&'a Trial> {
        [&self.tests[..], &self.others].concat()
    }

    pub fn filter(&self, keep: impl Fn(&Trial) -> bool) -> Self {
        let kept =
            |trials: &[&'a Trial]| trials.iter().copied().filter(|trial| keep(trial)).collect();
        Self { tests: kept(&self.tests), others: kept(&self.others) }
    }
}
