//! What the teacher should know about rows that the judge leaves as they are.

use anyhow::Result;

use super::Gradebook;
use crate::grader::marking::marks::NOT_GRADED;
use crate::grader::results::cells::Column;
use crate::grader::results::messages;
use crate::grader::results::suite_id::{GradedBy, SuiteId};
use crate::grader::results::table_file::Snapshot;

impl Gradebook {
    /// Returns warnings about the rows that this run does not grade.
    pub fn warnings(&self, suite: &SuiteId) -> Result<Vec<String>> {
        let Snapshot { table, unclear, .. } = self.read()?;
        let is_kept_grade = |&(row, name): &(usize, &str)| {
            let is_graded =
                !["", NOT_GRADED].contains(&table.cells(row)[&Column::Verdict].as_str());
            is_graded && !unclear.contains_key(name) && !self.to_grade.contains(name)
        };
        let kept = table.names().into_iter().enumerate().filter(is_kept_grade);
        let kept: Vec<_> = kept.map(|(_, name)| name).collect();
        let troubles = [
            (
                Some(GradedBy::AnotherSeed),
                "came from another seed's hidden suite; grade them again",
            ),
            (
                None,
                "have names that were not graded here; if a name has been changed, change it back, \
                 or its submission gets a second row",
            ),
        ];
        let warning = |(graded_by, trouble)| {
            let mut names = kept.clone();
            names.retain(|name| self.index.graded_by(name, suite) == graded_by);
            messages::of_kept_rows(&names, trouble)
        };
        Ok(unclear.into_values().chain(troubles.into_iter().filter_map(warning)).collect())
    }

    /// A new row beside a missing one may be the same student under another name. Only the teacher can know.
    pub fn missing_rows(&self) -> Result<Option<String>> {
        let (table, recorded) = (self.read()?.table, self.index.submissions());
        let has_new_rows = self.to_grade.iter().any(|name| !recorded.contains(name.as_str()));
        let is_missing = |name: &&str| recorded.contains(name) && !self.to_grade.contains(*name);
        let missing = table.names().into_iter().filter(is_missing).map(str::to_owned).collect();
        Ok(messages::of_missing_rows(missing).filter(|_| has_new_rows))
    }

    /// Tells of the rows that are not the judge's latest, or are from an older version.
    pub fn outdated_rows(&self, suite: &SuiteId) -> Result<Vec<String>> {
        let table = self.read()?.table;
        let message = |(row, name)| {
            let (shown, written) = (table.cells(row), self.index.written_cells(name)?);
            let model = self.index.model_of(name, &shown)?;
            let is_of_earlier_code = model.code_number != self.index.code_number(name);
            messages::of_outdated_row(name, &shown, written, is_of_earlier_code)
        };
        let mut older = table.names();
        older.retain(|name| {
            self.index.graded_by(name, suite) == Some(GradedBy::OlderVersion)
                && !self.is_single(name)
        });
        let of_each_row = table.names().into_iter().enumerate().filter_map(message);
        Ok(of_each_row.chain(messages::of_older_rows(&older)).collect())
    }
}
