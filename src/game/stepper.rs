//! The game second by second, on a grid and under any [`Rules`]. It is for official sizes only.

use super::{Cause, Event, Heading, Rules};
use crate::puzzle::{Cell, Direction, Puzzle, Turn};

/// A snake on a board, moved and turned by its caller.
#[derive(Clone)]
pub struct Stepper {
    rules: Rules,
    size: i64,
    /// The board with a margin of one cell, for walls that stand too far out.
    squares: Vec<Square>,
    pub second: i64,
    pub head: Cell,
    pub heading: Heading,
    pub length: i64,
    /// The growth that is put off to the next move.
    late_growth: i64,
}

#[derive(Clone, Copy)]
struct Square {
    /// When the head was last here. The body is the cells of the last `length` seconds.
    entered: i16,
    has_apple: bool,
}

/// Further back than any snake is long: under any rules, a game ends within 101 legs of 102 moves.
const NEVER: i16 = i16::MIN;

impl Stepper {
    pub fn new(size: i64, rules: Rules) -> Self {
        let squares = vec![Square { entered: NEVER, has_apple: false }; (size + 2).pow(2) as usize];
        let (head, heading) = (Cell::START, rules.first_heading);
        let mut stepper =
            Self { rules, size, squares, second: 0, head, heading, length: 1, late_growth: 0 };
        if rules.start_is_solid {
            stepper.square_mut(head).entered = 0;
        }
        stepper
    }

    pub fn place_apple(&mut self, apple: Cell) {
        if apple.is_on_board(self.size) {
            self.square_mut(apple).has_apple = true;
        }
    }

    pub fn ahead(&self) -> Cell {
        self.heading.advance(self.head, 1)
    }

    /// Whether `cell` is on the board and the head has never been there.
    pub fn is_untouched(&self, cell: Cell) -> bool {
        cell.is_on_board(self.size) && self.square(cell).entered == NEVER
    }

    /// What the head would hit if it entered `cell` in the next second.
    #[inline]
    pub fn obstacle(&self, cell: Cell) -> Option<Cause> {
        let [right, bottom, left, top] = self.rules.wall_offsets;
        let is_inside = (1 - top..=self.size + bottom).contains(&cell.row)
            && (1 - left..=self.size + right).contains(&cell.col);
        if !is_inside {
            return Some(Cause::Wall);
        }
        let behind_head = self.second - i64::from(self.square(cell).entered);
        let solid_length = self.length - i64::from(!self.rules.tail_is_solid);
        (behind_head < solid_length && self.rules.body_is_solid).then_some(Cause::Body)
    }

    /// Plays one second's move.
    #[inline]
    pub fn advance(&mut self) -> Event {
        let cell = self.ahead();
        let obstacle = self.obstacle(cell);
        self.second += 1;
        self.head = cell;
        if let Some(cause) = obstacle {
            return Event::Crash(cause);
        }

        let (second, apple_stays) = (self.second as i16, !self.rules.eaten_apple_is_removed);
        let square = self.square_mut(cell);
        square.entered = second;
        let has_apple = square.has_apple;
        square.has_apple &= apple_stays;
        self.length += std::mem::take(&mut self.late_growth);
        if has_apple {
            self.late_growth = i64::from(self.rules.grows_late);
            self.length += 1 - self.late_growth;
            return Event::Apple;
        }
        self.length += i64::from(!self.rules.tail_moves);
        self.length = self.length.min(self.rules.longest_after_move);
        Event::Move
    }

    /// Follows a listed turn, and returns the turn that the rules made of it.
    pub fn turn(&mut self, listed: Direction) -> Option<Direction> {
        let made = self.rules.turn_made(self.heading, listed)?;
        self.heading = self.heading.turned(made);
        Some(made)
    }

    fn square(&self, cell: Cell) -> Square {
        self.squares[self.index(cell)]
    }

    fn square_mut(&mut self, cell: Cell) -> &mut Square {
        let index = self.index(cell);
        &mut self.squares[index]
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.row * (self.size + 2) + cell.col) as usize
    }
}

/// A puzzle being played under some rules.
pub struct Replay<'a> {
    stepper: Stepper,
    /// The turns still to make, and the second after which the first of them is due.
    turns: &'a [Turn],
    due: i64,
}

/// The part of a trace's step from which the rest follows.
#[derive(PartialEq, Eq)]
struct Move {
    head: Cell,
    length: i64,
    event: Event,
    turn: Option<Direction>,
}

impl<'a> Replay<'a> {
    pub fn new(puzzle: &'a Puzzle, rules: Rules) -> Self {
        let mut stepper = Stepper::new(puzzle.size(), rules);
        for &apple in puzzle.apples() {
            stepper.place_apple(rules.apple_cell(apple));
        }
        let listed = puzzle.turns();
        let turns = &listed[..listed.len().min((rules.turns_made)(listed.len()))];
        let mut replay = Self { stepper, turns, due: rules.turn_delay };
        replay.schedule_next_turn();
        // Rules that turn early may do so before the first move.
        replay.turn_if_due();
        replay
    }

    pub fn end_second(mut self) -> i64 {
        while !matches!(self.play_second().event, Event::Crash(_)) {}
        self.stepper.second
    }

    /// The first second whose step differs between the two games, else their end second.
    pub fn first_difference(mut self, mut other: Self) -> i64 {
        loop {
            let ours = self.play_second();
            if ours != other.play_second() || matches!(ours.event, Event::Crash(_)) {
                return self.stepper.second;
            }
        }
    }

    #[inline(always)]
    fn play_second(&mut self) -> Move {
        let event = self.stepper.advance();
        let turn = if matches!(event, Event::Crash(_)) { None } else { self.turn_if_due() };
        Move { head: self.stepper.head, length: self.stepper.length, event, turn }
    }

    #[inline(always)]
    fn turn_if_due(&mut self) -> Option<Direction> {
        if self.due != self.stepper.second {
            return None;
        }
        let turn = self.turns.split_off_first()?;
        self.schedule_next_turn();
        self.stepper.turn(turn.direction)
    }

    fn schedule_next_turn(&mut self) {
        if let Some(next) = self.turns.first() {
            let rules = &self.stepper.rules;
            let counted_from =
                if rules.seconds_are_durations { self.due } else { rules.turn_delay };
            self.due = counted_from + next.second;
        }
    }
}
