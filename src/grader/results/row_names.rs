//! Matches each row with its submission, although a spreadsheet may have changed the name.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::cells::{Cells, Column, as_text, number_in};
use super::table::Table;
use crate::grader::names;
use crate::quote::quote;

/// A spreadsheet keeps 15 digits of a number.
const RELATIVE_ERROR: f64 = 1e-14;

/// Puts back the names that have been changed. Fails if a submission that is to be graded could
/// have several rows. Returns the other doubts, by the name in the row.
pub fn identify<'a>(
    table: &mut Table,
    recorded: &BTreeSet<&'a str>,
    to_grade: &BTreeSet<&'a str>,
) -> Result<BTreeMap<String, String>> {
    let owners = owners(&table.names(), recorded, to_grade);
    let mut unclear = BTreeMap::new();
    for (&row, names) in &owners {
        let has_rival = owners.iter().any(|(&other, of)| other != row && of.contains(&names[0]));
        if names.len() == 1 && !has_rival {
            table.set(row, &Cells::from([(Column::Submission, as_text(names[0]))]));
            continue;
        }
        let cell = table.names()[row].to_owned();
        let doubt = format!(
            "a spreadsheet has saved a name such as {} as {}, so it is unclear whose \
             row that is; type those names again, in a column that is formatted as text",
            quote(names[0]),
            quote(&cell)
        );
        ensure!(!names.iter().any(|name| to_grade.contains(name)), doubt);
        unclear.insert(cell, doubt);
    }

    // A spreadsheet drops the mark that keeps a name from being a formula.
    let names: Vec<_> = table.names().into_iter().map(str::to_owned).collect();
    for (row, name) in names.iter().enumerate().filter(|(_, name)| recorded.contains(name.as_str()))
    {
        table.set(row, &Cells::from([(Column::Submission, as_text(name))]));
    }

    let mut seen = BTreeSet::new();
    for name in table.names().into_iter().filter(|name| to_grade.contains(name)) {
        ensure!(seen.insert(name), "{} has two rows; remove or rename one", quote(name));
    }
    Ok(unclear)
}

/// For each row whose name is not as it was written, the submissions without a row that it could belong to.
/// Submissions that are `recorded` as graded come before those that are only `to_grade`.
fn owners<'a>(
    rows: &[&str],
    recorded: &BTreeSet<&'a str>,
    to_grade: &BTreeSet<&'a str>,
) -> BTreeMap<usize, Vec<&'a str>> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    rows.iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
    let mut owners = BTreeMap::new();
    for (row, cell) in rows.iter().enumerate() {
        let fitting = |names: &BTreeSet<&'a str>| -> Vec<_> {
            let fits = |name: &&str| !counts.contains_key(name) && could_be_saved_as(name, cell);
            names.iter().copied().filter(fits).collect()
        };
        if recorded.contains(cell) && counts[cell] == 1 {
            continue;
        }
        let mut names = fitting(recorded);
        if names.is_empty() && !to_grade.contains(cell) {
            names = fitting(to_grade);
        }
        if !names.is_empty() {
            owners.insert(row, names);
        }
    }
    owners
}

/// A spreadsheet saves `0042` as `42`, and `202412345678` as `2.02412E+11`.
fn could_be_saved_as(name: &str, cell: &str) -> bool {
    if names::readable(cell.trim().as_bytes()) == name.trim() {
        return true;
    }
    let (Some(number), Some(saved)) = (number_in(name), number_in(cell)) else { return false };
    let rounding = half_of_the_last_digit(cell).unwrap_or(0.0);
    (number - saved).abs() <= rounding + number.abs() * RELATIVE_ERROR
}

/// `None` unless the number is written with an exponent.
fn half_of_the_last_digit(cell: &str) -> Option<f64> {
    let (digits, exponent) = cell.trim().split_once(['E', 'e'])?;
    let decimals = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    Some(0.5 * 10_f64.powf(exponent.parse::<f64>().ok()? - decimals as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_the_forms_in_which_spreadsheets_save_it() {
        for (name, cell, fits) in [
            ("0042", "42", true),
            ("김.c", " \u{1100}\u{1175}\u{11b7}.c", true),
            ("1.10", "1,1", true),
            ("202412345678", "2.02412E+11", true),
            ("202412645678", "2,02413E+11", true),
            ("202400000001", "2.024E+011", true),
            ("12345678901234567", "12345678901234500", true),
            ("202412645678", "2.02412E+11", false),
            ("202412345678", "202412345679", false),
            ("0042.c", "42", false),
        ] {
            assert_eq!(could_be_saved_as(name, cell), fits, "{name} as {cell}");
        }
    }
}
