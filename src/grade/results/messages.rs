//! Tells the teacher what has happened to a row.

use super::REPLACED;
use super::cells::{Cells, Column, have_the_same_verdict};
use super::table::RowChange;
use crate::names;
use crate::quote::{excerpt, quote};

pub fn of_old_copy(submission: &str, old: &Cells, new: &Cells) -> String {
    format!(
        "the row of {} was an old copy, and is up to date again; {}",
        quote(submission),
        of_scores(old, new)
    )
}

/// Returns `None` if the `row` has the verdict that the judge has `written`.
pub fn of_other_verdict(submission: &str, row: &Cells, written: &Cells) -> Option<String> {
    let (shown, latest) = (&row[&Column::Verdict], written.get(&Column::Verdict)?);
    (shown != latest).then(|| {
        let (name, shown) = (quote(submission), quote(shown));
        format!("the row of {name} stays as you saved it, with {shown}, but its latest verdict is {latest}")
    })
}

pub fn of_older_rows(submissions: &[&str]) -> Option<String> {
    let (count, example) = (submissions.len(), quote(submissions.first()?));
    Some(format!(
        "{count} of the rows, such as {example}, are from an older version; \
         --regrade on their download brings them up to date"
    ))
}

/// For rows that this run does not grade, and that all have one `trouble`.
pub fn of_kept_rows(submissions: &[&str], trouble: &str) -> Option<String> {
    let (count, example) = (submissions.len(), quote(submissions.first()?));
    Some(format!("{count} of the kept rows, such as {example}, {trouble}"))
}

pub fn of_restored_rows(submissions: Vec<String>) -> Option<String> {
    let has_any = !submissions.is_empty();
    has_any.then(|| {
        format!("these missing rows are back, without your edits: {}", names::list(submissions))
    })
}

pub fn of_change(change: &RowChange, fresh: &Cells) -> Option<String> {
    match change {
        RowChange::Added | RowChange::Refreshed => None,
        RowChange::RefreshedButForScore { old } => Some(of_kept_score(old, fresh)),
        RowChange::Replaced { old, edits }
            if edits.is_empty() && have_the_same_verdict(old, fresh) =>
        {
            None
        }
        RowChange::Replaced { old, edits } => {
            let with_edits = if edits.is_empty() { "" } else { ", with your edits," };
            Some(format!("{}, and the old row{with_edits} is in {REPLACED}", of_scores(old, fresh)))
        }
    }
}

fn of_kept_score(teachers: &Cells, judges: &Cells) -> String {
    let instead = score_of(judges).map(|score| format!(" in place of {score}")).unwrap_or_default();
    match score_of(teachers) {
        Some(score) => format!("your score {score} is kept{instead}"),
        None => format!("the score that you cleared stays empty{instead}"),
    }
}

fn of_scores(old: &Cells, new: &Cells) -> String {
    match (score_of(old), score_of(new)) {
        (Some(old), Some(new)) => format!("the score was {old} and is now {new}"),
        (Some(old), None) => format!("the score was {old} and is now empty"),
        (None, Some(new)) => format!("the score is now {new}"),
        (None, None) => "there is still no score".to_owned(),
    }
}

fn score_of(cells: &Cells) -> Option<String> {
    let score = cells.get(&Column::Score).filter(|score| !score.is_empty())?;
    Some(excerpt(score).into_owned())
}
