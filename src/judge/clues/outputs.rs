//! Clues in the form of the outputs.

use std::collections::HashSet;

use super::{Clue, ClueCode};
use crate::judge::trial::Printed;
use crate::judge::{Failure, Reason, Trial, Verdict};

/// With fewer, a program that reads its input may well print one number for all.
const MIN_ANSWERS_FOR_SAME_OUTPUT: usize = 3;

pub fn no_output(runs: &[&Trial]) -> Option<Clue> {
    let has_printed = |run: &&Trial| {
        run.verdict() == Verdict::Failed(Failure::OutputLimitExceeded)
            || run.output().is_some_and(|output| output.value != Err(Reason::Empty))
    };
    if runs.is_empty() || runs.iter().any(has_printed) {
        return None;
    }
    let endings = [
        (Verdict::Failed(Failure::RuntimeError), "crashed", "the error message"),
        (
            Verdict::Failed(Failure::TimeLimitExceeded),
            "ran out of time",
            "whether it loops for ever or waits for more input",
        ),
        (
            Verdict::Failed(Failure::MemoryLimitExceeded),
            "ran out of memory",
            "the sizes of its arrays",
        ),
        (
            Verdict::WrongAnswer,
            "ended normally",
            "whether the code that prints the answer is ever reached",
        ),
    ];
    let (mut counts, mut advice) = (Vec::new(), Vec::new());
    for (verdict, ending, look_at) in endings {
        let count = runs.iter().filter(|run| run.verdict() == verdict).count();
        if count > 0 {
            counts.push(format!("{count} {ending}"));
            advice.push(look_at);
        }
    }
    let (total, counts, advice) = (runs.len(), counts.join(", "), advice.join(", and at "));
    let explanation = format!("No run has any output: of {total}, {counts}. Look at {advice}.");
    Some(Clue { code: ClueCode::NoOutput, explanation })
}

pub fn same_output(runs: &[&Trial]) -> Option<Clue> {
    let Printed::Number(number) = runs.first()?.printed() else { return None };
    let answers = runs.iter().map(|run| run.answer).collect::<HashSet<_>>().len();
    let is_constant = runs.iter().all(|run| run.printed() == Printed::Number(number));
    (is_constant && answers >= MIN_ANSWERS_FOR_SAME_OUTPUT).then(|| Clue {
        code: ClueCode::SameOutput,
        explanation: format!(
            "All {} runs give {number}, though the tests have {answers} different answers. Check \
             that the program reads the puzzle from standard input, and not from a file or a \
             built-in sample.",
            runs.len()
        ),
    })
}

pub fn extra_text(runs: &[&Trial]) -> Option<Clue> {
    let noisy: Vec<_> = runs.iter().filter(|run| run.has_extra_text()).collect();
    let right = noisy.iter().filter(|run| run.has_right_number()).count();
    let fact = match (runs.len(), noisy.len()) {
        (_, 0) => return None,
        (1, _) if right == 1 => {
            "The output has more than the answer, and its last number is right".to_owned()
        }
        (1, _) => "The output is more than a number, and does not end with the answer".to_owned(),
        (total, noisy) => format!(
            "Of {total} runs, {noisy} printed more than a number, and in {right} of those the last \
             number is right"
        ),
    };
    let explanation = format!(
        "{fact}. Print the answer alone: remove prompts and debug prints, or send them to standard error."
    );
    Some(Clue { code: ClueCode::ExtraText, explanation })
}
