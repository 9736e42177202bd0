//! Clues in the form of the outputs.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Clue, ClueCode};
use crate::judge::evidence::Evidence;
use crate::judge::{AnswerAt, Attempt, Failure, InputUse, Output, Reason, Trial, Verdict};

/// With fewer, a program that reads its input may well print one number for all.
const MIN_ANSWERS_FOR_SAME_OUTPUT: usize = 3;
/// A program that counts one too many prints this.
const LAST_SECOND_OF_A_FIRST_MOVE: i64 = 2;
/// With fewer, the wrong answers may well all lie on one side by chance.
const MIN_ANSWERS_FOR_ONE_SIDE: usize = 5;

pub fn no_output(evidence: &Evidence) -> Option<Clue> {
    let runs = &evidence.tests;
    let has_printed = |run: &&Trial| {
        run.verdict() == Verdict::Failed(Failure::OutputLimitExceeded)
            || run.output().is_some_and(|output| output.value != Err(Reason::Empty))
    };
    if runs.is_empty() || evidence.all().iter().any(has_printed) {
        return None;
    }
    let endings = [
        (Verdict::Failed(Failure::RuntimeError), "crashed", "where it crashes"),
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
            counts.push((count, ending));
            advice.push(look_at);
        }
    }
    let fact = match (runs.len(), &counts[..]) {
        (1, [(_, ending)]) => format!("The program printed nothing, and {ending}"),
        (total, [(_, ending)]) => format!("All {total} runs printed nothing, and {ending}"),
        (total, _) => {
            let counts: Vec<_> =
                counts.iter().map(|(count, ending)| format!("{count} {ending}")).collect();
            format!("All {total} runs printed nothing: {}", counts.join(", "))
        }
    };
    let explanation = format!("{fact}. Look at {}.", advice.join(", and at "));
    Some(Clue { code: ClueCode::NoOutput, explanation })
}

pub fn same_output(evidence: &Evidence) -> Option<Clue> {
    let (runs, first) = (evidence.all(), evidence.tests.first()?);
    let answers = evidence.tests.iter().map(|run| run.answer).collect::<HashSet<_>>().len();
    let text = |run: &Trial| finished_output(run).map(|output| output.checksum);
    let number = first
        .given_number()
        .filter(|&number| runs.iter().all(|run| run.given_number() == Some(number)));
    let has_one_text = text(first).is_some() && runs.iter().all(|run| text(run) == text(first));
    if answers < MIN_ANSWERS_FOR_SAME_OUTPUT || (number.is_none() && !has_one_text) {
        return None;
    }
    let fact = number.map_or("print the same text".to_owned(), |number| format!("give {number}"));
    let has_read_input = runs.iter().any(|run| run.input_use == InputUse::Read);
    let advice = if has_read_input
        && number.is_some_and(|number| number <= LAST_SECOND_OF_A_FIRST_MOVE)
    {
        "The game seems to end at its first move. The usual causes are a wrong test for the walls, a head \
         that is checked against itself, rows of the board that are all one list, and a loop that ends \
         at once."
    } else {
        "Check that the program reads the puzzle from standard input, and not from a file or a built-in \
         sample."
    };
    let total = evidence.tests.len();
    let explanation = format!(
        "All {total} runs {fact}, though the tests have {answers} different answers. {advice}"
    );
    Some(Clue { code: ClueCode::SameOutput, explanation })
}

/// For a program that ends normally and prints something.
pub fn no_answer(evidence: &Evidence) -> Option<Clue> {
    let has_printed = evidence.tests.iter().any(|run| finished_output(run).is_some());
    (has_printed && !evidence.all().iter().any(|run| run.has_answered())).then(|| Clue {
        code: ClueCode::NoAnswer,
        explanation: "The program prints something, but no answer can be picked out of it. It has to print the \
                      second at which the game ends, as one whole number and with nothing else."
            .to_owned(),
    })
}

/// What a run printed, if it ended normally and printed anything.
fn finished_output(run: &Trial) -> Option<&Output> {
    match &run.attempt {
        Attempt::Finished(output) if output.value != Err(Reason::Empty) => Some(output),
        _ => None,
    }
}

pub fn one_sided(evidence: &Evidence) -> Option<Clue> {
    let errors = |runs: &[&Trial]| -> Vec<Ordering> {
        let errors = runs.iter().filter_map(|run| Some(run.given_number()?.cmp(&run.answer)));
        errors.filter(|error| error.is_ne()).collect()
    };
    let (count, all_errors) = (errors(&evidence.tests).len(), errors(&evidence.all()));
    if count < MIN_ANSWERS_FOR_ONE_SIDE || all_errors.iter().any(|&error| error != all_errors[0]) {
        return None;
    }
    let (code, meaning) = match all_errors[0] {
        Ordering::Greater => (
            ClueCode::AnswersTooLarge,
            "too large. The program misses the crash that ends the game, or counts too many seconds",
        ),
        _ => (
            ClueCode::AnswersTooSmall,
            "too small. The program ends the game too early, or counts too few seconds",
        ),
    };
    Some(Clue { code, explanation: format!("All {count} wrong answers are {meaning}.") })
}

pub fn may_print_too_much(run: &Trial) -> bool {
    use Failure::{OutputLimitExceeded, TimeLimitExceeded};
    matches!(run.verdict(), Verdict::Failed(OutputLimitExceeded | TimeLimitExceeded))
}

pub fn extra_text(runs: &[&Trial]) -> Option<Clue> {
    let noisy: Vec<_> = runs.iter().filter(|run| run.has_extra_text()).collect();
    let right = noisy.iter().filter(|run| run.has_right_number()).count();
    let is_clear = noisy.iter().all(|run| run.given_number().is_some());
    let number = match noisy.first()?.answer_at {
        AnswerAt::End => "last number",
        AnswerAt::FromStart(0) => "first number",
        _ => "number",
    };
    let (total, noisy) = (runs.len(), noisy.len());
    let mut fact = match (total, right) {
        (1, 1) => format!("The output has more than the answer, and its {number} is right."),
        (1, _) if is_clear => {
            format!("The output is more than a number, and its {number} is not the answer.")
        }
        (1, _) => "The output is more than a number.".to_owned(),
        _ if is_clear || right > 0 => format!(
            "Of {total} runs, {noisy} printed more than a number, and in {right} of those the \
             {number} is right."
        ),
        _ => format!("Of {total} runs, {noisy} printed more than a number."),
    };
    let stopped = runs.iter().filter(|run| may_print_too_much(run)).count();
    if stopped > 0 {
        fact += &format!(
            " Another {stopped} printed too much or ran out of time, which such prints can cause."
        );
    }
    let explanation = format!(
        "{fact} Print the answer alone: remove prompts and debug prints, or send them to standard error."
    );
    Some(Clue { code: ClueCode::ExtraText, explanation })
}
