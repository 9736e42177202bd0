//! The lessons: tiny official games that bring in the rules one at a time.
//!
//! A game needs its own lesson's rule and nothing from a later one. So the first lesson that a
//! program fails shows where to start, however many bugs it has.

use std::sync::LazyLock;

use super::Test;
use crate::input::Source;
use crate::puzzle::Puzzle;

pub struct Lesson {
    /// Once released, an id keeps its spelling.
    pub id: &'static str,
    is_new: &'static str,
    look_at: &'static str,
    games: &'static [&'static str],
}

impl Lesson {
    pub fn explanation(&self) -> String {
        let so_far = if self.id == LESSONS[0].id {
            "This is the first lesson, so start here."
        } else {
            "The games of the earlier lessons pass."
        };
        format!("{so_far} {} Look at {}.", self.is_new, self.look_at)
    }
}

/// Each lesson with its games, in order.
pub static LADDER: LazyLock<Vec<(&Lesson, Vec<Puzzle>)>> = LazyLock::new(|| {
    let read = |game: &&str| Some(Source::new(game.as_bytes()).read().ok()?.puzzle);
    LESSONS.iter().map(|lesson| (lesson, lesson.games.iter().filter_map(read).collect())).collect()
});

pub fn all() -> impl Iterator<Item = Test> {
    LADDER.iter().flat_map(|(lesson, games)| {
        games.iter().map(|game| Test { name: lesson.id.to_owned(), puzzle: game.clone() })
    })
}

static LESSONS: [Lesson; 13] = [
    Lesson {
        id: "straight",
        is_new: "The snake only runs along row 1 and into the right wall. There is no apple, and \
                 the game is over before the listed turn is due.",
        look_at: "how the input is read (K may be 0, and X may be far larger than N), where the \
                  snake starts, where the wall is, and how seconds are counted: the second of the \
                  crash counts, and the game ends there",
        games: &["5 0 1 20 D", "2 0 1 9 L", "12 0 1 20 D"],
    },
    Lesson {
        id: "turn",
        is_new: "Now the snake turns D once, and heads down into the bottom wall.",
        look_at: "how the turns are read, when a turn is made (after the move of second X), which \
                  way D leads, and where the bottom wall is",
        games: &["5 0 2 2 D 30 D", "4 0 2 3 D 9 L", "12 0 2 10 D 30 D"],
    },
    Lesson {
        id: "after_last_turn",
        is_new: "Now the snake makes the last turn in the list, and the game goes on.",
        look_at: "whether the last turn is made, and what happens once the list is used up: the \
                  snake goes straight on until it hits something",
        games: &["5 0 1 2 D", "12 0 1 3 D"],
    },
    Lesson {
        id: "several_turns",
        is_new: "Now the snake turns both ways and from every heading, also at second 1 and in \
                 consecutive seconds, and it can hit any wall.",
        look_at: "the heading after each turn, how the next turn is found (X counts from the start \
                  of the game), and the check for each of the four walls",
        games: &[
            "6 0 3 3 D 5 D 40 D",
            "6 0 2 2 L 40 D",
            "5 0 2 1 D 40 D",
            "6 0 3 1 D 3 L 40 D",
            "8 0 5 1 D 4 L 6 L 8 D 40 D",
            "7 0 6 1 D 5 L 9 L 11 L 13 D 40 D",
            "6 0 5 3 D 4 D 5 L 6 L 9 L",
        ],
    },
    Lesson {
        id: "uneaten_apples",
        is_new: "Now there are apples, some on the last row and column, and the snake eats none.",
        look_at: "how the apples are read and stored: rows and columns go from 1 to N, and the turns \
                  come after them in the input",
        games: &["5 1 5 2 1 20 D", "5 3 2 5 5 5 3 1 2 2 D 20 D"],
    },
    Lesson {
        id: "eating",
        is_new: "Now the snake eats, though its length does not matter yet.",
        look_at: "the code for a move onto an apple: it takes one second like any other move, and an \
                  apple is no obstacle",
        games: &[
            "7 1 1 3 1 20 D",
            "5 3 1 2 1 3 1 5 1 20 D",
            "6 1 1 2 2 3 D 20 D",
            "4 2 3 3 4 3 2 2 D 20 D",
        ],
    },
    Lesson {
        id: "eat_and_turn",
        is_new: "Now the snake eats and turns in the same second.",
        look_at: "whether a move that eats skips the check for a turn",
        games: &["7 1 1 3 2 2 D 30 D", "7 2 1 2 3 2 3 1 D 3 L 30 D"],
    },
    Lesson {
        id: "tail_follows",
        is_new: "Now the snake lies beside itself, and safely enters cells that its tail has left.",
        look_at: "which cell the tail gives up, whether that cell is really freed, and whether the \
                  snake is too long: it starts with one cell and gains one for each apple",
        games: &[
            "8 2 1 2 1 3 4 5 D 6 D 7 D 40 D",
            "6 0 4 3 D 4 D 5 D 40 D",
            "8 4 1 2 1 3 1 4 1 5 4 6 D 8 D 9 D 40 D",
            "7 4 2 2 3 2 4 2 5 2 10 1 D 5 L 7 L 8 L 9 D 11 D 13 D 17 D 19 D 40 D",
        ],
    },
    Lesson {
        id: "body_bite",
        is_new: "Now the snake has grown, and the game ends when it bites its own body.",
        look_at: "whether the snake grows on each apple (read as row, then column), whether its \
                  cells are kept as body, and what happens when the head enters one",
        games: &[
            "9 4 1 2 1 3 1 4 1 5 4 7 D 8 D 9 D 40 D",
            "9 5 1 2 1 3 1 4 1 5 2 7 4 7 D 8 D 9 D 40 D",
            "6 5 1 2 1 3 1 4 1 5 1 6 5 5 D 8 D 9 D 10 D 40 D",
            "6 4 2 2 3 2 4 2 5 2 6 1 D 6 L 8 L 9 L 10 L 40 D",
            "8 5 1 2 1 3 1 4 2 4 3 4 7 3 D 5 D 8 L 10 L 11 L 12 L 40 D",
        ],
    },
    Lesson {
        id: "tail_bite",
        is_new: "Now it bites the very end of its tail, so a snake one cell shorter would live.",
        look_at: "the order within a second (the head is checked before the tail moves), and whether \
                  every apple adds one cell, in the second in which it is eaten",
        games: &[
            "9 3 1 2 1 3 1 4 4 6 D 7 D 8 D 40 D",
            "7 3 1 2 1 3 2 4 4 4 D 5 D 6 D 40 D",
            "7 5 2 2 4 2 4 3 3 4 4 6 7 1 D 4 L 6 L 7 D 9 D 10 D 40 D",
            "6 7 6 3 1 6 3 1 6 6 1 2 5 1 6 1 8 5 D 10 D 15 D 18 D 21 D 23 D 25 D 40 D",
        ],
    },
    Lesson {
        id: "start_cell",
        is_new: "Now the head comes back to (1, 1), where the tail either still is or has left.",
        look_at: "whether (1, 1) is marked as body at the start, and freed when the tail leaves it",
        games: &[
            "3 3 1 2 2 2 2 1 4 1 D 2 D 3 D 40 D",
            "3 0 4 1 D 2 D 3 D 40 D",
            "4 2 2 2 2 1 4 1 D 2 D 3 D 40 D",
        ],
    },
    Lesson {
        id: "eaten_apples",
        is_new: "Now the head comes back to a cell where the snake has eaten.",
        look_at: "what that cell holds after the meal: the apple is gone for good, and the cell is \
                  body until the tail leaves it",
        games: &[
            "4 2 1 2 2 2 7 2 D 3 D 4 D 5 D 6 D 7 D 40 D",
            "7 4 1 2 1 3 1 4 1 5 4 4 D 5 D 6 D 40 D",
            "5 1 1 3 4 3 D 5 D 6 D 40 D",
            "7 2 2 3 2 4 8 1 D 2 L 4 D 5 D 6 D 7 D 8 D 40 D",
        ],
    },
    Lesson {
        id: "body_after_last_turn",
        is_new: "Now the snake has a body when the turns run out.",
        look_at: "the moves after the last turn: the tail still follows, apples are still eaten, and \
                  the body can still be bitten",
        games: &[
            "4 6 1 2 1 3 2 3 3 3 3 2 3 1 4 2 D 4 D 6 D 8 D",
            "8 4 1 2 1 3 1 4 1 5 3 6 D 8 D 9 D",
            "8 5 1 2 1 3 1 4 1 5 1 6 3 7 D 9 D 10 D",
            "8 5 1 2 1 3 1 4 1 5 2 6 3 6 D 8 D 9 D",
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::DEFAULT_COUNT;

    #[test]
    fn every_game_can_be_read_and_the_default_count_covers_them_all() {
        let games: usize = LESSONS.iter().map(|lesson| lesson.games.len()).sum();
        assert_eq!(all().count(), games);
        assert!(games as i64 <= DEFAULT_COUNT);
    }
}
