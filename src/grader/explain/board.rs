//! Draws the board at one second, for a terminal.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use crate::game::{Cause, Event, Game, Heading, Step};
use crate::puzzle::{Cell, Puzzle};

/// The most rows or columns drawn, walls included.
const WINDOW: i64 = 18;

pub struct Board {
    size: i64,
    step: Step,
    marks: BTreeMap<Cell, char>,
}

impl Board {
    /// The right game after `second`, which is from 1 to its end second.
    pub fn new(puzzle: &Puzzle, game: &Game, second: i64) -> Self {
        let (step, meals) = (game.step(second), game.meals());
        let is_uneaten = |apple: &&Cell| meals.get(apple).is_none_or(|&meal| meal > second);
        let mut marks: BTreeMap<_, _> =
            puzzle.apples().iter().filter(is_uneaten).map(|&apple| (apple, '*')).collect();

        let has_crashed = matches!(step.event, Event::Crash(_));
        let head_second = second - i64::from(has_crashed);
        marks.extend((0..step.length).map(|behind| (game.head(head_second - behind), 'o')));
        marks.insert(step.tail, 't');
        marks.insert(game.head(head_second), arrow(step.heading));
        if has_crashed {
            marks.insert(step.head, 'X');
        }
        Self { size: puzzle.size(), step, marks }
    }

    /// The rows or columns around `centre`, with 0 and N + 1 for the walls.
    fn window(&self, centre: i64) -> RangeInclusive<i64> {
        let first = (centre - WINDOW / 2).min(self.size + 2 - WINDOW).max(0);
        first..=(first + WINDOW - 1).min(self.size + 1)
    }

    fn caption(&self) -> String {
        let Step { second, head, tail, length, event, turn, .. } = self.step;
        let action = match event {
            Event::Move => "moves to",
            Event::Apple => "eats the apple at",
            Event::Crash(Cause::Wall) => "hits the wall at",
            Event::Crash(Cause::Body) if head == tail => "enters its own tail at",
            Event::Crash(Cause::Body) => "enters its own body at",
        };
        let turn = turn.map_or(String::new(), |turn| format!(", then turns {}", turn.letter()));
        format!(
            "The right game at second {second}: the head {action} {head}{turn}; length {length}."
        )
    }
}

fn arrow(heading: Heading) -> char {
    match heading {
        Heading::Right => '>',
        Heading::Down => 'v',
        Heading::Left => '<',
        Heading::Up => '^',
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (rows, cols) = (self.window(self.step.head.row), self.window(self.step.head.col));
        let (margin, width) = (rows.end().to_string().len() + 2, cols.end().to_string().len() + 1);
        let label = |line: i64| {
            if (1..=self.size).contains(&line) { line.to_string() } else { String::new() }
        };

        let header: String = cols.clone().map(|col| format!("{:>width$}", label(col))).collect();
        writeln!(f, "{}\n\n{:margin$}{}", self.caption(), "", header.trim_end())?;
        for row in rows {
            write!(f, "{:>margin$}", label(row))?;
            for cell in cols.clone().map(|col| Cell { row, col }) {
                let ground = if cell.is_on_board(self.size) { '.' } else { '#' };
                write!(f, "{:>width$}", self.marks.get(&cell).unwrap_or(&ground))?;
            }
            writeln!(f)?;
        }
        writeln!(
            f,
            "\n  {} head  o body  t tail  * apple  # wall  X crash",
            arrow(self.step.heading)
        )
    }
}
