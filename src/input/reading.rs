//! A puzzle together with what the reader knows about it: warnings, and each part's place.

use super::json::Pointer;
use super::token::Letter;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::puzzle::{Builder, Cell, Puzzle, Turn};

/// The most warnings or violations listed for one puzzle.
pub const MAX_LISTED: usize = 20;

#[derive(Debug)]
pub struct Reading {
    pub puzzle: Puzzle,
    pub warnings: Vec<Diagnostic>,
    /// Counts repeated apples too, as K does.
    pub(super) listed_apples: usize,
    pub(super) repeats: Vec<Diagnostic>,
    pub(super) places: Places,
}

impl Reading {
    pub(super) fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        push_within_limit(&mut self.warnings, warning);
    }
}

/// One of a puzzle's parts. Apples and turns count from 0.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Size,
    AppleCount,
    Apple(usize),
    TurnCount,
    Turn(usize),
}

#[derive(Debug)]
pub enum Places {
    /// Each item's line, in the order of the text.
    Lines(Vec<usize>),
    /// Where the puzzle's object is.
    Json(Pointer),
}

impl Places {
    pub fn of(&self, item: Item, listed_apples: usize) -> Place {
        match (self, item) {
            (Self::Lines(lines), Item::Size) => Place::line(lines[0]),
            (Self::Lines(lines), Item::AppleCount) => Place::line(lines[1]),
            (Self::Lines(lines), Item::Apple(index)) => Place::line(lines[2 + index]),
            (Self::Lines(lines), Item::TurnCount) => Place::line(lines[2 + listed_apples]),
            (Self::Lines(lines), Item::Turn(index)) => {
                Place::line(lines[3 + listed_apples + index])
            }
            (Self::Json(puzzle), Item::Size) => puzzle.key("size").place(),
            (Self::Json(puzzle), Item::AppleCount) => puzzle.key("apples").place(),
            (Self::Json(puzzle), Item::Apple(index)) => puzzle.key("apples").index(index).place(),
            (Self::Json(puzzle), Item::TurnCount) => puzzle.key("turns").place(),
            (Self::Json(puzzle), Item::Turn(index)) => puzzle.key("turns").index(index).place(),
        }
    }
}

/// A [`Reading`] under way. Both formats fill one, so they warn and refuse alike.
pub struct Draft {
    pub builder: Builder,
    warnings: Vec<Diagnostic>,
}

impl Draft {
    pub fn new(size: i64, warnings: Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        Ok(Self { builder: Builder::new(size)?, warnings })
    }

    #[inline]
    pub fn add_apple(&mut self, apple: Cell, place: impl Fn() -> Place) -> Result<(), Diagnostic> {
        self.builder.add_apple(apple).map_err(|fault| fault.at(place()))
    }

    #[inline]
    pub fn add_turn(
        &mut self,
        second: i64,
        letter: Letter,
        place: impl Fn() -> Place,
    ) -> Result<(), Diagnostic> {
        if letter == Letter::R {
            push_within_limit(&mut self.warnings, || {
                Code::RReadAsRight
                    .because("read R as a right turn; the puzzle writes D")
                    .at(place())
            });
        }
        let turn = Turn { second, direction: letter.direction() };
        self.builder.add_turn(turn).map_err(|fault| fault.at(place()))
    }

    pub fn finish(self, places: Places) -> Reading {
        let (puzzle, repeats) = self.builder.finish();
        let listed_apples = puzzle.apples().len() + repeats.len();
        let repeats: Vec<_> = (repeats.iter().take(MAX_LISTED))
            .map(|repeat| {
                Code::DuplicateApple
                    .because(format!(
                        "the apple at {} is listed again; it counts once",
                        repeat.cell
                    ))
                    .at(places.of(Item::Apple(repeat.index), listed_apples))
            })
            .collect();
        let mut warnings = [repeats.clone(), self.warnings].concat();
        warnings.sort_by_key(|warning| warning.place.line);
        warnings.truncate(MAX_LISTED);
        Reading { puzzle, warnings, listed_apples, repeats, places }
    }
}

/// `diagnostic` is called only if there is room, because a text may have millions of notes.
pub fn push_within_limit(list: &mut Vec<Diagnostic>, diagnostic: impl FnOnce() -> Diagnostic) {
    if list.len() < MAX_LISTED {
        list.push(diagnostic());
    }
}
