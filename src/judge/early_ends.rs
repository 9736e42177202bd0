//! The known mistakes that play the right game, but may stop or fail before its end.

use super::variant::{Prediction, Variant};
use crate::puzzle::{Direction, OFFICIAL, Puzzle};

const GOES_ON: &str = "After the last turn the snake goes straight on until it hits something.";

/// The last turn's second, if the game lasts more than `margin` seconds past it.
fn outlived_last_turn(puzzle: &Puzzle, end: i64, margin: i64) -> Option<i64> {
    puzzle.last_turn_second().filter(|&last| end > last + margin)
}

pub fn stops_after_last_turn() -> [Variant; 2] {
    [(0, "at the last turn"), (1, "one second after the last turn")].map(|(added, when)| {
        let explanation =
            format!("Your program ends the game {when}, even if the snake lives on. {GOES_ON}");
        Variant::ending_early("stops_after_last_turn", &explanation, move |puzzle, end| {
            Prediction::Number(outlived_last_turn(puzzle, end, 0).map_or(end, |last| last + added))
        })
    })
}

pub fn fails_after_last_turn() -> [Variant; 2] {
    [(0, "outlives the last turn"), (1, "survives a move after the last turn")].map(|(margin, when)| {
        let explanation = format!(
            "Your program crashes or prints nothing when the snake {when}. Perhaps it reads past \
             the list of turns, or prints only inside its loop over them. {GOES_ON}"
        );
        Variant::ending_early("fails_after_last_turn", &explanation, move |puzzle, end| {
            outlived_last_turn(puzzle, end, margin).map_or(Prediction::Number(end), |_| Prediction::EmptyOrCrash)
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum LastSecond {
    Second(i64),
    /// N² and this much more.
    Cells(i64),
}

/// What a program prints once it has given up.
#[derive(Clone, Copy)]
enum Prints {
    Nothing,
    LastSecond,
    NotPositive,
}

pub fn gives_up_early() -> Vec<Variant> {
    use LastSecond::{Cells, Second};
    let mut variants = Vec::new();
    for prints in [Prints::Nothing, Prints::LastSecond, Prints::NotPositive] {
        for limit in [Cells(0), Cells(1), Second(100), Second(1_000)] {
            variants.push(giving_up(limit, true, prints));
            variants.push(giving_up(limit, false, prints));
        }
    }
    // No turn is made this late, so waiting for the last one makes no difference. A 0 for second 10,000
    // may as well be a number that has lost its first digit.
    variants.extend(
        [Prints::Nothing, Prints::LastSecond].map(|prints| giving_up(Second(9_999), false, prints)),
    );
    variants
}

fn giving_up(limit: LastSecond, waits_for_last_turn: bool, prints: Prints) -> Variant {
    let start = if waits_for_last_turn { "After the last turn your" } else { "Your" };
    let second = match limit {
        LastSecond::Second(second) => format!("second {second}"),
        LastSecond::Cells(_) => "about second N²".to_owned(),
    };
    let printed = match prints {
        Prints::Nothing => "nothing",
        Prints::LastSecond => "the second that it has reached",
        Prints::NotPositive => "0 or a negative number",
    };
    let explanation = format!(
        "{start} program plays only up to {second}, and then prints {printed}. A game can last \
         10,000 seconds, and longer than N², so play until the snake crashes."
    );
    Variant::ending_early("gives_up_early", &explanation, move |puzzle, end| {
        let limit = match limit {
            LastSecond::Second(second) => second,
            LastSecond::Cells(more) => puzzle.size().pow(2) + more,
        };
        let last_turn = puzzle.last_turn_second().filter(|_| waits_for_last_turn);
        let stop = limit.max(last_turn.unwrap_or(0));
        match prints {
            _ if end <= stop => Prediction::Number(end),
            Prints::LastSecond => Prediction::Number(stop),
            Prints::NotPositive => Prediction::NotPositive,
            Prints::Nothing if waits_for_last_turn => Prediction::EmptyOrCrash,
            // A crash at a fixed second is more likely a full stack or array.
            Prints::Nothing => Prediction::Empty,
        }
    })
}

pub fn turn_array_too_short() -> Variant {
    Variant::ending_early(
        "turn_array_too_short",
        "Your program fails when a turn is listed for second 10,000. Either its array of turns by second \
         has fewer than 10,001 places, or it can't read an X of five digits. X can be that large.",
        |puzzle, end| {
            let has_latest_turn = puzzle.last_turn_second() == Some(*OFFICIAL.second.end());
            if has_latest_turn { Prediction::EmptyOrCrash } else { Prediction::Number(end) }
        },
    )
}

pub fn heading_not_wrapped() -> Vec<Variant> {
    let mut variants = Vec::new();
    for (lowest, fault) in [
        (0, "below 0, or past the end of its list"),
        (-4, "so far below 0 that even a Python list refuses it"),
    ] {
        let explanation = format!(
            "Your program fails after certain left turns. Most likely L takes the heading's index \
             {fault}. Wrap it, as in (index + 3) % 4."
        );
        // The clockwise list of headings starts with right or with up.
        for first_index in [0, 1] {
            variants.push(Variant::ending_early(
                "heading_not_wrapped",
                &explanation,
                move |puzzle, end| {
                    let fails = lowest_heading_index(puzzle, end, first_index) < lowest;
                    if fails { Prediction::EmptyOrCrash } else { Prediction::Number(end) }
                },
            ));
        }
    }
    variants
}

fn lowest_heading_index(puzzle: &Puzzle, end: i64, first_index: i64) -> i64 {
    let (mut index, mut lowest) = (first_index, first_index);
    for turn in puzzle.turns_before(end) {
        index = match turn.direction {
            Direction::Left => index - 1,
            Direction::Right => (index + 1).rem_euclid(4),
        };
        lowest = lowest.min(index);
    }
    lowest
}
