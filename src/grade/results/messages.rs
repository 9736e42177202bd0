//! Tells the teacher what has happened to a row.

use super::REPLACED;
use super::cells::{Cells, Column, have_one_result};
use super::table::RowChange;
use crate::names;
use crate::quote::{excerpt, quote};

pub fn of_old_copy(submission: &str, old: &Cells, new: &Cells) -> String {
    let (name, old, new) = (quote(submission), shown_score(old), shown_score(new));
    format!(
        "the row of {name} was an old copy, and is up to date again; the score was {old} and is now {new}"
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

pub fn of_restored_rows(submissions: Vec<String>) -> Option<String> {
    let has_any = !submissions.is_empty();
    has_any.then(|| {
        format!("these missing rows are back, without your edits: {}", names::list(submissions))
    })
}

pub fn of_change(change: &RowChange, fresh: &Cells) -> Option<String> {
    let new = shown_score(fresh);
    match change {
        RowChange::Added | RowChange::Refreshed => None,
        RowChange::RefreshedButForScore { old } => Some(kept_score(&shown_score(old), &new)),
        RowChange::Replaced { old, edits } if edits.is_empty() && have_one_result(old, fresh) => {
            None
        }
        RowChange::Replaced { old, edits } => {
            let with_edits = if edits.is_empty() { "" } else { ", with your edits," };
            let old = shown_score(old);
            Some(format!(
                "the score was {old} and is now {new}, and the old row{with_edits} is in {REPLACED}"
            ))
        }
    }
}

fn kept_score(teachers: &str, judges: &str) -> String {
    format!("your score {teachers} is kept in place of {judges}")
}

fn shown_score(cells: &Cells) -> String {
    let score = cells.get(&Column::Score).filter(|score| !score.is_empty());
    score.map_or("none".into(), |score| excerpt(score).into_owned())
}
