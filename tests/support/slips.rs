//! Programs that are right except for one slip, which they make only in one situation.

use std::collections::VecDeque;

use super::plain::{Input, MOVES, turned};
use super::situations::Situation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    TailStays,
    TailJumps,
    TailNotCleared,
    HeadNotMarked,
    NoBite,
    TailFirst,
    AppleStays,
    NoGrowth,
    TurnIgnored,
    TurnReversed,
    WallMissed,
    LastSecondLost,
}

use Slip::*;

#[rustfmt::skip]
pub const SLIPS: [Slip; 12] = [
    TailStays, TailJumps, TailNotCleared, HeadNotMarked, NoBite, TailFirst,
    AppleStays, NoGrowth, TurnIgnored, TurnReversed, WallMissed, LastSecondLost,
];

/// What a program knows when the head is about to enter (`row`, `col`). Headings count as in [`MOVES`].
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub size: i64,
    pub apples: i64,
    pub turns: i64,
    pub second: i64,
    pub row: i64,
    pub col: i64,
    pub heading: i64,
    pub length: i64,
    pub eaten: i64,
    pub turns_made: i64,
    /// The turn that is due after this move.
    pub turn: Option<char>,
    pub last_turn: Option<char>,
    /// The heading with which the cell was last entered, or -1.
    pub laid: i64,
    pub eats: bool,
    /// `has_eaten` and `has_turned` are about the move before.
    pub has_eaten: bool,
    pub has_turned: bool,
}

/// A game as a right program plays it.
pub struct Played {
    pub input: Input,
    /// There is a moment for each second, so their number is the answer.
    pub moments: Vec<Moment>,
}

impl Played {
    pub fn new(input: Input) -> Self {
        let mut moments = Vec::new();
        // Every move asks about this slip once, and so does the crash.
        play(&input, |slip, moment| {
            if matches!(slip, HeadNotMarked | LastSecondLost) {
                moments.push(*moment);
            }
            false
        });
        Self { input, moments }
    }

    /// Whether the program with that slip prints another answer.
    pub fn catches(&self, slip: Slip, situation: &Situation) -> bool {
        let holds = &situation.holds;
        let (crash, moves) = self.moments.split_last().unwrap();
        // A program that never gets to make its slip plays the right game, which saves playing it.
        let makes_the_slip = match slip {
            NoBite | TailFirst | WallMissed | LastSecondLost => holds(crash),
            AppleStays | NoGrowth => moves.iter().any(|now| now.eats && holds(now)),
            TurnIgnored | TurnReversed => moves.iter().any(|now| now.turn.is_some() && holds(now)),
            TailStays | TailJumps | TailNotCleared | HeadNotMarked => moves.iter().any(holds),
        };
        makes_the_slip
            && play(&self.input, |asked, now| asked == slip && holds(now)) != crash.second
    }
}

#[derive(Clone, Copy, Default)]
struct Square {
    is_body: bool,
    has_apple: bool,
    laid: Option<u8>,
}

/// Returns what is printed by a program that makes each slip whenever `slips` says so.
pub fn play(input: &Input, mut slips: impl FnMut(Slip, &Moment) -> bool) -> i64 {
    let size = input.size;
    let index = |row: i64, col: i64| (row * (size + 2) + col) as usize;
    let mut board = vec![Square::default(); index(size + 2, 0)];
    for &(row, col) in &input.apples {
        board[index(row, col)].has_apple = true;
    }
    let mut body = VecDeque::from([index(1, 1)]);
    board[index(1, 1)].is_body = true;
    let (apples, turns) = (input.apples.len() as i64, input.turns.len() as i64);
    let mut now = Moment { size, apples, turns, row: 1, col: 1, ..Moment::default() };

    loop {
        now.second += 1;
        now.row += MOVES[now.heading as usize].0;
        now.col += MOVES[now.heading as usize].1;
        let head = index(now.row, now.col);
        let next_turn = input.turns.get(now.turns_made as usize);
        now.turn = next_turn.filter(|turn| turn.0 == now.second).map(|turn| turn.1);
        now.length = body.len() as i64;
        now.eats = board[head].has_apple;
        now.laid = board[head].laid.map_or(-1, i64::from);
        let mut slips = |slip| slips(slip, &now);

        if now.row.min(now.col) < 1 || now.row.max(now.col) > size {
            return now.second + i64::from(slips(WallMissed)) - i64::from(slips(LastSecondLost));
        }
        if board[head].is_body && !slips(NoBite) && !(head == body[0] && slips(TailFirst)) {
            return now.second - i64::from(slips(LastSecondLost));
        }
        if !now.eats || slips(NoGrowth) {
            let tail_steps = usize::from(!slips(TailStays)) + usize::from(slips(TailJumps));
            for tail in body.drain(..tail_steps.min(body.len())) {
                board[tail].is_body &= slips(TailNotCleared);
            }
        }
        body.push_back(head);
        board[head].is_body |= !slips(HeadNotMarked);
        board[head].has_apple &= slips(AppleStays);
        board[head].laid = Some(now.heading as u8);

        if let Some(letter) = now.turn {
            let (is_ignored, is_reversed) = (slips(TurnIgnored), slips(TurnReversed));
            if !is_ignored {
                let heading = turned(now.heading as usize, letter) as i64;
                now.heading = if is_reversed { (heading + 2) % 4 } else { heading };
            }
            now.turns_made += 1;
            now.last_turn = now.turn;
        }
        now.eaten += i64::from(now.eats);
        (now.has_eaten, now.has_turned) = (now.eats, now.turn.is_some());
    }
}
