//! Clues in how the runs ended.

use super::{Clue, ClueCode};
use crate::judge::{Failure, Trial, Verdict};

/// For a program that gets to its answer, and only then fails.
pub fn exit_code(runs: &[&Trial]) -> Option<Clue> {
    let has_output = |run: &&&Trial| run.output().is_some_and(|output| !output.shown.is_empty());
    let failed = runs.iter().filter(|run| run.verdict() == Verdict::Failed(Failure::RuntimeError));
    let printing: Vec<_> = failed.filter(has_output).collect();
    let right = printing.iter().filter(|run| run.has_right_number()).count();
    // A few right numbers among many may be debug prints.
    if right == 0 || 2 * right < printing.len() {
        return None;
    }
    let fact = match runs.len() {
        1 => "The program printed the right answer and then failed".to_owned(),
        total => format!("Of {total} runs, {right} printed the right answer and then failed"),
    };
    let explanation = format!(
        "{fact}. A program has to exit with code 0. Look at how it ends: `void main`, a `return` or \
         `exit` with another number, or a crash after the answer is printed."
    );
    Some(Clue { code: ClueCode::ExitCode, explanation })
}

/// For crashes that the suspect does not explain, and that have no trait in common.
pub fn crashes(runs: &[&Trial]) -> Option<Clue> {
    let (total, crashed) = (runs.len(), runs.iter().filter(|run| run.has_crashed()).count());
    (crashed > 0).then(|| Clue {
        code: ClueCode::Crashes,
        explanation: format!(
            "Of {total} runs, {crashed} crashed, which no known mistake explains. Look for a \
             second bug in those."
        ),
    })
}

/// The failures of `unrepeated` runs did not repeat. The tests ran `jobs` at a time.
pub fn unstable(unrepeated: usize, jobs: usize) -> Clue {
    let mut explanation = format!(
        "Of the runs that failed, {unrepeated} passed when made again. Look for an uninitialised \
         variable, a read past the end of an array, or anything else that differs from run to run."
    );
    if jobs > 1 {
        explanation += " Runs that overlap can also disturb each other, as through a shared file. To \
                        rule that out, test with --jobs 1.";
    }
    Clue { code: ClueCode::Unstable, explanation }
}
