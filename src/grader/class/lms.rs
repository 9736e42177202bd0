//! Whose files are these? A pure function of the names that a learning management system exports.

use std::collections::BTreeMap;

use strum::VariantArray;

use crate::grader::names::is_number;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Lms {
    Moodle,
    Blackboard,
    Canvas,
}

/// What an exported name says.
struct ExportedFile<'a> {
    /// The student's name is the same in every download.
    student: String,
    /// Later attempts sort later.
    attempt: &'a str,
    /// Canvas numbers the files in the order of their upload.
    file_id: u128,
    /// The student's own name for the file. A folder or a receipt has none.
    file: &'a str,
}

/// One row of the table.
pub struct Student<'a> {
    pub name: String,
    /// Each file is a position among the exported names, with the student's own name for it.
    pub files: Vec<(usize, &'a str)>,
    pub notes: Vec<String>,
}

const LATE: &str = "LATE";
/// Only Canvas numbers files, and it does not number a text or a link.
const NO_ID: u128 = 0;

impl Lms {
    /// Returns the system whose pattern fits most of the names.
    pub fn likeliest(names: &[String]) -> Option<Self> {
        let fits_most =
            |lms: &Self| 2 * names.iter().filter(|name| lms.fits(name)).count() > names.len();
        Self::VARIANTS.iter().copied().find(fits_most)
    }

    pub fn fits(self, name: &str) -> bool {
        self.read(name).is_some()
    }

    /// Whether the system itself has written this file. Blackboard's receipt also has the current grade.
    pub fn is_receipt(self, name: &str) -> bool {
        self == Self::Blackboard && blackboard(name).is_some_and(|receipt| receipt.file.is_empty())
    }

    /// The students, with the files of their latest attempts. Names that don't fit are left out.
    pub fn students(self, names: &[String]) -> Vec<Student<'_>> {
        let mut by_student: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (position, name) in names.iter().enumerate() {
            if let Some(upload) = self.read(name) {
                by_student.entry(upload.student.clone()).or_default().push((position, upload));
            }
        }
        by_student.values_mut().for_each(|uploads| skip_user_id(uploads));
        by_student.into_iter().map(|(name, uploads)| latest_of(name, &uploads)).collect()
    }

    fn read(self, name: &str) -> Option<ExportedFile<'_>> {
        match self {
            Self::Moodle => moodle(name),
            Self::Blackboard => blackboard(name),
            Self::Canvas => canvas(name),
        }
    }
}

/// In a Canvas group such as `team_1`, the user's id stands where the file's should. No two files have one
/// id, so a number that several have there is the user's.
fn skip_user_id(uploads: &mut [(usize, ExportedFile)]) {
    let ids: Vec<_> = uploads.iter().map(|(_, upload)| upload.file_id).collect();
    for (_, upload) in uploads {
        let is_shared = ids.iter().filter(|&&id| id == upload.file_id).count() > 1;
        if upload.file_id != NO_ID
            && is_shared
            && let Some(rest) = canvas_file(upload.file)
        {
            (upload.file_id, upload.file) = rest;
        }
    }
}

/// Splits `FILEID_snake.c`. A text or a link has no id.
fn canvas_file(text: &str) -> Option<(u128, &str)> {
    if matches!(text, "text.html" | "link.html") {
        return Some((NO_ID, text));
    }
    let (id, file) = text.split_once('_').filter(|(id, _)| is_number(id))?;
    Some((id.parse().ok()?, file))
}

fn latest_of<'a>(name: String, uploads: &[(usize, ExportedFile<'a>)]) -> Student<'a> {
    let is_outdated = |upload: &ExportedFile| {
        uploads.iter().any(|(_, later)| {
            let is_newer_copy = later.file == upload.file
                && (later.attempt, later.file_id) > (upload.attempt, upload.file_id);
            later.attempt > upload.attempt || is_newer_copy
        })
    };
    let latest: Vec<_> = uploads.iter().filter(|(_, upload)| !is_outdated(upload)).collect();
    let mut notes = Vec::new();
    if latest.iter().any(|(_, upload)| upload.attempt == LATE) {
        notes.push(LATE.to_owned());
    }
    if latest.len() < uploads.len() {
        notes.push("only its latest attempt counts".to_owned());
    }
    let files = latest.iter().map(|(position, upload)| (*position, upload.file)).collect();
    Student { name, files, notes }
}

/// `Full Name_ID_assignsubmission_file`, and then `_snake.c` unless it is a folder. A group may have no id.
fn moodle(name: &str) -> Option<ExportedFile<'_>> {
    let (student, rest) = name.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map_or("", |(_kind, file)| file);
    Some(ExportedFile { student: student.to_owned(), attempt: "", file_id: NO_ID, file })
}

/// `Title_USER_attempt_2026-11-06-10-15-00_snake.c`, with `attempt` in the teacher's language. The title
/// stays in the student's name, since both it and the user's name may hold underscores.
fn blackboard(name: &str) -> Option<ExportedFile<'_>> {
    const TIME: &str = "0000-00-00-00-00-00";
    name.match_indices('_').find_map(|(end, _)| {
        let (student, _word) = name[..end].rsplit_once('_')?;
        let (attempt, rest) = name[end + 1..].split_at_checked(TIME.len())?;
        let file = if rest == ".txt" { "" } else { rest.strip_prefix('_')? };
        let is_time = attempt.replace(|character: char| character.is_ascii_digit(), "0") == TIME;
        is_time.then(|| ExportedFile { student: student.to_owned(), attempt, file_id: NO_ID, file })
    })
}

/// `NAME_LATE_USERID_FILEID_snake.c` or `NAME_USERID_text.html`, where `anon_ID` can stand for the
/// name and the user's id. The student's name is the start without `LATE`, up to its first number.
fn canvas(name: &str) -> Option<ExportedFile<'_>> {
    name.match_indices('_').find_map(|(end, _)| {
        let (start, (file_id, file)) = (&name[..end], canvas_file(&name[end + 1..])?);
        let (late, words): (Vec<_>, Vec<_>) = start.split('_').partition(|word| *word == LATE);
        let is_student = match words[..] {
            ["anon", _] => true,
            [_, .., user_id] => is_number(user_id),
            _ => false,
        };
        let attempt = late.first().copied().unwrap_or_default();
        is_student.then(|| ExportedFile { student: words.join("_"), attempt, file_id, file })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[rustfmt::skip]
    fn each_student_gets_the_files_of_the_latest_attempt() {
        for (lms, names, rows) in [
            (Lms::Canvas, &["kim_11_70_snake.py", "kim_11_71_test_3_4_snake.py"][..], "kim_11: snake.py test_3_4_snake.py"),
            (Lms::Canvas, &["kim_11_70_a.c", "kim_LATE_11_90_b_LATE_.c"], "kim_11: b_LATE_.c (LATE; only its latest attempt counts)"),
            (Lms::Canvas, &["kim_11_99_a.c", "kim_11_100_a.c"], "kim_11: a.c (only its latest attempt counts)"),
            (Lms::Canvas, &["lee_12_80_snake.c", "lee_12_81_snake-3190.c"], "lee_12: snake.c snake-3190.c"),
            (Lms::Canvas, &["de_la_cruz2_12_text.html", "kim_11_link.html", "kim_13_5_7_a.c"], "de_la_cruz2_12: text.html | kim_11: link.html | kim_13: 7_a.c"),
            (Lms::Canvas, &["anon_x7Qp2_70_a.c", "LATE_anon_9zZ1b_71_a.c"], "anon_9zZ1b: a.c (LATE) | anon_x7Qp2: a.c"),
            (Lms::Canvas, &["kim_5001_9000001_20231234_main.c", "kim_5001_9000002_20231235_show.c"], "kim_5001: 20231234_main.c 20231235_show.c"),
            (Lms::Canvas, &["team_1_55_700_a.c", "team_1_55_701_b.h", "team_1_55_text.html", "team_2_56_702_a.c"], "team_1: a.c b.h text.html | team_2: 702_a.c"),
            (Lms::Canvas, &["team_1_LATE_55_700_a.c", "team_1_LATE_55_701_2_b.h"], "team_1: a.c 2_b.h (LATE)"),
            (Lms::Canvas, &["kim_11_70_3190_a.c", "kim_11_71_3190_b.h", "lee_12_80_1_a.c", "lee_12_81_2_b.c"], "kim_11: 3190_a.c 3190_b.h | lee_12: 1_a.c 2_b.c"),
            (Lms::Canvas, &["snake_3190.c", "3_4_a.c", "notes.txt"], ""),
            (Lms::Moodle, &["Kim Min_7_assignsubmission_file", "Kim Min_7_assignsubmission_onlinetext_"], "Kim Min_7:"),
            (Lms::Moodle, &["Kim_7_assignsubmission_file_my_a.c", "Kim_8_assignsubmission_file_a.c", "x_assignsubmission"], "Kim_7: my_a.c | Kim_8: a.c"),
            (Lms::Moodle, &["Default group_assignsubmission_file_a.c", "Default group_assignsubmission_file_b.h"], "Default group: a.c b.h"),
            (Lms::Blackboard, &["HW_li_尝试_2026-11-06-10-15-00.txt", "HW_li_尝试_2026-11-06-10-15-00_a.c", "HW_wu_lần thử_2026-11-06-10-15-00_a.c"], "HW_li:  a.c | HW_wu: a.c"),
            (Lms::Blackboard, &["HW_1_j_kim_attempt_2026-11-06-10-15-00_a.c", "HW_1_j_kim_attempt_2026-11-07-09-00-00_b_1.c"], "HW_1_j_kim: b_1.c (only its latest attempt counts)"),
            (Lms::Blackboard, &["My_attempt_kim_attempt_2026-11-06-10-15-00.txt", "HW_kim_attempt_2.c"], "My_attempt_kim:"),
        ] {
            let names: Vec<_> = names.iter().map(|name| name.to_string()).collect();
            let row = |Student { name, files, notes }: Student| {
                let files: Vec<_> = files.iter().map(|(_, file)| *file).collect();
                let row = format!("{name}: {} ({})", files.join(" "), notes.join("; "));
                row.trim_end_matches("()").trim().to_owned()
            };
            assert_eq!(lms.students(&names).into_iter().map(row).collect::<Vec<_>>().join(" | "), rows);
        }
    }
}
