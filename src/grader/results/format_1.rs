//! Format 1 has no record of the cells that the judge wrote. The feedback shows some of them.

use super::cells::{Cells, Column, text_of};
use crate::grader::marking::marks::{FULL_SCORE, NOT_GRADED};

/// `row` is the table's, in which the teacher may have changed any cell.
pub fn written_cells(feedback: &str, row: &Cells) -> Option<Cells> {
    let (verdict, rest) = feedback.lines().next()?.split_once(": ")?;
    let (score, passed) = match verdict {
        NOT_GRADED => (String::new(), ""),
        "compile_error" => ("0".to_owned(), "0"),
        _ => {
            let score = if verdict == "accepted" { FULL_SCORE } else { 0 };
            (score.to_string(), rest.split_once(" of ")?.0)
        }
    };
    let mut written = Cells::from([
        (Column::Verdict, verdict.to_owned()),
        (Column::Score, score),
        (Column::Passed, passed.to_owned()),
    ]);
    let (note, cause) = (&row[&Column::Note], &row[&Column::Cause]);
    if verdict == NOT_GRADED && text_of(note) == rest {
        written.insert(Column::Note, note.clone());
    }
    let headings: Vec<_> = feedback.lines().filter_map(subject_of_heading).collect();
    if cause.split(' ').all(|id| headings.contains(&id)) {
        written.insert(Column::Cause, cause.clone());
    }
    Some(written)
}

fn subject_of_heading(line: &str) -> Option<&str> {
    let (kind, rest) = line.split_once(": ")?;
    rest.split(' ').next().filter(|_| ["Suspect", "Lesson", "Clue"].contains(&kind))
}
