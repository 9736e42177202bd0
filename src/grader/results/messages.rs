//! Tells the teacher what has happened to a row.

use super::REPLACED;
use super::cells::{Cells, Column, have_the_same_verdict};
use super::table::RowChange;
use crate::grader::names;
use crate::quote::{excerpt, quote};

pub fn of_old_copy(submission: &str, old: &Cells, new: &Cells) -> String {
    format!(
        "the row of {} was an old copy, and is up to date again; {}",
        quote(submission),
        of_scores(old, new)
    )
}

/// Returns `None` if the `row` is of the latest code, and has the verdict that the judge has `written`.
pub fn of_outdated_row(
    submission: &str,
    row: &Cells,
    written: &Cells,
    is_of_earlier_code: bool,
) -> Option<String> {
    let stays = format!("the row of {} stays as you saved it", quote(submission));
    let (shown, latest) = (&row[&Column::Verdict], written.get(&Column::Verdict)?);
    let of_verdict = format!("with {}, but its latest verdict is {latest}", quote(shown));
    let of_code = "it is of earlier code; delete the row to get the latest one";
    match (shown != latest, is_of_earlier_code) {
        (true, true) => Some(format!("{stays}, {of_verdict}, and {of_code}")),
        (true, false) => Some(format!("{stays}, {of_verdict}")),
        (false, true) => Some(format!("{stays}, but {of_code}")),
        (false, false) => None,
    }
}

pub fn of_missing_rows(submissions: Vec<String>) -> Option<String> {
    let has_any = !submissions.is_empty();
    has_any.then(|| {
        format!(
            "this download brings new rows, and lacks {}; if a student has a new name, \
             your edits are still in the old row",
            names::list(submissions)
        )
    })
}

pub fn of_returning_grade(has_edits: bool) -> String {
    let with = if has_edits { "your edits" } else { "its grade" };
    format!("its earlier code is back, with {with}")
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
