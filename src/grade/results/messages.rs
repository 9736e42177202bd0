//! Tells the teacher what has happened to a row.

use super::REPLACED;
use super::cells::{Cells, Column};
use super::table::RowChange;
use crate::quote::{excerpt, quote};

/// The row had the cells `old` and now has `new`. The judge's own cells for it are `written`.
pub fn of_old_copy(submission: &str, [old, new, written]: [&Cells; 3]) -> String {
    let [old, new, written] = [old, new, written].map(shown_score);
    let score = if new == written {
        format!("the score was {old} and is now {new}")
    } else {
        kept_score(&new, &written)
    };
    format!("the row of {} was an old copy, and is up to date again; {score}", quote(submission))
}

pub fn of_change(change: &RowChange, fresh: &Cells) -> Option<String> {
    let new = shown_score(fresh);
    match change {
        RowChange::Added | RowChange::Refreshed => None,
        RowChange::RefreshedButForScore { old } => Some(kept_score(&shown_score(old), &new)),
        RowChange::Replaced { old } => Some(format!(
            "the score was {} and is now {new}, and the old row is in {REPLACED}",
            shown_score(old)
        )),
    }
}

fn kept_score(teachers: &str, judges: &str) -> String {
    format!("your score {teachers} is kept in place of {judges}")
}

fn shown_score(cells: &Cells) -> String {
    let score = cells.get(&Column::Score).filter(|score| !score.is_empty());
    score.map_or("none".into(), |score| excerpt(score).into_owned())
}
