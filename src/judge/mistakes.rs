//! The catalogue of known mistakes. Each is the real game with one thing changed, so its output can
//! be predicted.

use std::sync::LazyLock;

use super::early_ends::{
    fails_after_last_turn, gives_up_early, heading_not_wrapped, stops_after_last_turn,
    turn_array_too_short,
};
use super::model::Model;
use super::variant::Variant;
use crate::game::{Heading, Rules};
use crate::puzzle::{Direction, Puzzle};

/// Commonest first, with the variants of a mistake side by side. A released id never changes.
pub static VARIANTS: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    let mut variants = vec![
        Variant::changing_rules(
            "start_cell_not_solid",
            "Your program lets the head enter the starting cell (1, 1) while the tail is still there. \
             Either it never marks that cell as body, or it marks another one. The snake occupies \
             (1, 1) from the start.",
            |rules| rules.start_is_solid = false,
        ),
        Variant::changing_rules(
            "apple_not_removed",
            "Your program leaves an eaten apple on the board, or puts it back when the tail leaves, so \
             the snake grows again on every later visit. An apple is gone once it is eaten.",
            |rules| rules.eaten_apple_is_removed = false,
        ),
        Variant::changing_rules(
            "tail_moves_first",
            "Your program lets the head enter the tail's cell. Either it moves the tail before it \
             checks the head, or its check leaves out the tail, or its snake is always one cell too \
             short. The head moves first, and entering the tail's cell ends the game.",
            |rules| rules.tail_is_solid = false,
        ),
    ];
    variants.extend(turn_table_wrong());
    variants.extend(stops_after_last_turn());
    variants.extend(fails_after_last_turn());
    variants.extend([
        Variant::changing_rules(
            "turns_too_early",
            "Your program turns a second early. Either it turns before the move of second X, or the \
             clock that it compares with X is one ahead. The snake turns after that move.",
            |rules| rules.turn_delay = -1,
        ),
        Variant::miscounting(
            "fatal_second_not_counted",
            "Your program prints one less than the answer. Either it leaves out the second of the \
             crash, or it counts the first move as second 0. Both of those seconds count.",
            -1,
        ),
        Variant::changing_rules(
            "body_collapses",
            "Your program misses nearly every bite. Either it never marks the cells that the head \
             enters as body, or it drops the whole body on a move without an apple. Every cell of the \
             snake is solid, and such a move frees only the tail's cell.",
            |rules| rules.longest_after_move = 1,
        ),
        Variant::changing_rules(
            "no_self_collision",
            "Only walls end your program's game. Either the head passes through the body, or the snake \
             never grows, as when no apple is ever found. Each apple adds a cell, and entering any \
             cell of the snake ends the game.",
            |rules| rules.body_is_solid = false,
        ),
        Variant::changing_rules(
            "tail_never_moves",
            "Your program keeps every visited cell solid. Either the tail never moves, as when every \
             cell is taken for an apple, or the cell that it leaves is never cleared. On a move without \
             an apple the tail moves up, and that cell is free again.",
            |rules| rules.tail_moves = false,
        ),
    ]);
    variants.extend(wall_off_by_one());
    variants.extend([
        Variant::changing_rules(
            "seconds_read_as_durations",
            "Your program counts each X from the previous turn, or restarts its clock at each turn. X \
             counts from the start of the game.",
            |rules| rules.seconds_are_durations = true,
        ),
        Variant::changing_rules(
            "row_col_swapped",
            "Your program has rows and columns swapped. Either it reads an apple as column, then row, \
             or each of its moves changes the other of the two. The row comes first, and a move to \
             the right changes the column.",
            |rules| rules.apple_axes_are_swapped = true,
        ),
        Variant::changing_rules(
            "apples_shifted",
            "Your program puts each apple one row down and one column right, as when the snake \
             counts from 0 and the apples from 1. Both count from 1.",
            |rules| rules.apple_shift = 1,
        ),
        Variant::changing_rules(
            "apples_shifted",
            "Your program puts each apple one row up and one column left, as when the apples \
             count from 0 and the snake from 1. Both count from 1.",
            |rules| rules.apple_shift = -1,
        ),
        Variant::changing_rules(
            "left_right_swapped",
            "Your program plays as if L were a right turn and D a left one. Perhaps the two are swapped, \
             or its moves up and down are. L is left and D is right, as the snake sees it, and down is \
             the next row.",
            |rules| rules.turn_table = [[Some(Direction::Right), Some(Direction::Left)]; 4],
        ),
        Variant::changing_rules(
            "turns_too_late",
            "Your program turns a second late. Either it turns after second X + 1, or the clock that it \
             compares with X is one behind. The snake turns as soon as it has made the move of second X.",
            |rules| rules.turn_delay = 1,
        ),
        Variant::miscounting(
            "extra_second_counted",
            "Your program prints one more than the answer. Either it counts a second after the crash, \
             or its count starts at 1 before any move. The answer is the second of the crash itself.",
            1,
        ),
    ]);
    variants.extend(gives_up_early());
    variants.push(turn_array_too_short());
    variants.extend(heading_not_wrapped());
    variants.extend(turns_ignored());
    variants.push(Variant::changing_rules(
        "grows_late",
        "Your program lets the head enter the tail's cell in the second after a meal. Most likely its \
         snake grows one second after it eats, as when it looks for the apple in the cell that the head \
         leaves. The snake has to grow at once, and its tail's cell is then body.",
        |rules| rules.grows_late = true,
    ));
    // Heading up or left, every game ends at second 1, as it does with many other bugs.
    variants.push(Variant::changing_rules(
        "starts_heading_down",
        "Your program plays as if the snake started heading down, and not right. Look at the first \
         heading, and at the move that it stands for: a move to the right keeps the row and adds 1 to \
         the column.",
        |rules| rules.first_heading = Heading::Down,
    ));
    variants
});

/// What holds for every variant of a mistake that has several.
pub fn general_explanation(id: &str) -> Option<&'static str> {
    Some(match id {
        "turn_table_wrong" => {
            "Your program makes the wrong turn, or none, for some headings and letters. Check all \
             eight pairs: L is left and D is right, as the snake sees it."
        }
        "stops_after_last_turn" => {
            "Your program ends the game at the last turn, or a second later. After that turn the \
             snake goes straight on until it hits something."
        }
        "fails_after_last_turn" => {
            "Your program crashes or prints nothing when the game goes on after the last turn. \
             The snake goes straight on until it hits something."
        }
        "wall_off_by_one" => {
            "Your program plays as if a wall were one cell out of place. Rows and columns 1 to N are \
             on the board, and the first cell beyond them ends the game."
        }
        "apples_shifted" => {
            "Your program puts each apple one row and one column out of place. The snake and the \
             apples both count from 1."
        }
        "gives_up_early" => {
            "Your program plays only up to a fixed second. A game can last 10,000 seconds, and \
             longer than N², so play until the snake crashes."
        }
        "heading_not_wrapped" => {
            "Your program fails after certain left turns. Most likely L takes the heading's index \
             below 0, or past the end of its list. Wrap it, as in (index + 3) % 4."
        }
        "turns_ignored" => "Your program leaves out some or all of the turns. Every turn counts.",
        _ => return None,
    })
}

fn turn_table_wrong() -> Vec<Variant> {
    let mut variants = Vec::new();
    for heading in Heading::CLOCKWISE {
        for listed in [Direction::Left, Direction::Right] {
            for made in [None, Some(listed.opposite())] {
                let change = move |rules: &mut Rules| rules.set_turn(heading, listed, made);
                let explanation = explain_wrong_turn(heading, listed, made);
                variants.push(Variant::changing_rules("turn_table_wrong", &explanation, change));
            }
        }
    }
    variants
}

fn explain_wrong_turn(heading: Heading, listed: Direction, made: Option<Direction>) -> String {
    // Either way the first turn leads into the top wall, so no input tells the two causes apart.
    if (heading, made) == (Heading::Right, Some(Direction::Left)) {
        return "Your program heads up at its first turn, even if that is D. Either it reads every \
                turn as L (as with == on Java strings, or a \"D\\n\" that keeps its newline in \
                Python), or its turn D from heading right is wrong: that has to head down."
            .to_owned();
    }
    let does = match made {
        None => format!("keeps heading {heading}"),
        Some(made) => format!("turns to head {}", heading.turned(made)),
    };
    format!(
        "When the snake is heading {heading} and the turn is {}, your program {does}. That turn has \
         to leave it heading {}.",
        listed.letter(),
        heading.turned(listed),
    )
}

fn wall_off_by_one() -> Vec<Variant> {
    use Heading::{Down, Left, Right, Up};
    const RULE: &str =
        "Rows and columns 1 to N are on the board, and the first cell beyond them ends the game.";
    let mut variants = Vec::new();
    for (which, sides) in [
        ("right wall", &[Right][..]),
        ("bottom wall", &[Down]),
        ("top wall", &[Up]),
        ("left wall", &[Left]),
        ("bottom and right walls", &[Down, Right]),
        ("top and left walls", &[Up, Left]),
    ] {
        for (error, offset) in [("far", 1), ("near", -1)] {
            // Without row 1 every game ends at second 1, as it does with many other bugs.
            if sides.contains(&Up) && offset == -1 {
                continue;
            }
            let explanation =
                format!("Your program plays as if the {which} were one cell too {error}. {RULE}");
            variants.push(Variant::changing_rules("wall_off_by_one", &explanation, move |rules| {
                sides.iter().for_each(|&side| rules.wall_offsets[side as usize] = offset);
            }));
        }
    }
    variants
}

fn turns_ignored() -> [Variant; 3] {
    let variant = |explanation, turns_made: fn(usize) -> usize| {
        Variant::changing_rules("turns_ignored", explanation, move |rules| {
            rules.turns_made = turns_made
        })
    };
    [
        variant(
            "Your program makes no turn at all. Perhaps it misreads the letter, as scanf(\"%d%c\") \
             reads the space before it, or never finds the turn's second, or works out the new \
             heading and does not keep it.",
            |_| 0,
        ),
        variant("Your program makes only the first turn. Every turn in the list counts.", |_| 1),
        variant("Your program makes every turn but the last. That one counts too.", |listed| {
            listed.saturating_sub(1)
        }),
    ]
}

/// The ids of which some variant goes wrong on `puzzle`.
pub fn caught_by(puzzle: &Puzzle, answer: i64) -> Vec<&'static str> {
    let goes_wrong = |variant| Model::with(&[variant]).goes_wrong_on(puzzle, answer);
    (VARIANTS.chunk_by(|a, b| a.id == b.id))
        .filter(|variants| variants.iter().any(goes_wrong))
        .map(|variants| variants[0].id)
        .collect()
}
