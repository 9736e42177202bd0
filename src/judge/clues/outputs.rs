//! Clues in the form of the outputs.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Clue, ClueCode};
use crate::judge::evidence::Evidence;
use crate::judge::{AnswerAt, Failure, Reason, Trial, Verdict};

/// With fewer, a program that reads its input may well print one number for all.
const MIN_ANSWERS_FOR_SAME_OUTPUT: usize = 3;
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
    let runs = &evidence.tests;
    let number = runs.first()?.given_number()?;
    let answers = runs.iter().map(|run| run.answer).collect::<HashSet<_>>().len();
    let is_constant = evidence.all().iter().all(|run| run.given_number() == Some(number));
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
