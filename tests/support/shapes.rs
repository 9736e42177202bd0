//! Large games of known shapes, which are hard on one kind of engine or another.

use super::plain::{Cell, Input, MOVES, turned};

pub const HUGE: i64 = 1_000_000_000;

/// Draws a path, and lays apples on its first cells so that the snake is as long as can be.
struct Pen {
    input: Input,
    head: Cell,
    heading: usize,
    second: i64,
    /// K and L when finished.
    count: usize,
}

impl Pen {
    fn new(size: i64, count: usize) -> Self {
        let input = Input { size, apples: Vec::new(), turns: Vec::new() };
        Self { input, head: (1, 1), heading: 0, second: 0, count }
    }

    fn leg(&mut self, steps: i64, letter: char) {
        if self.is_finished() {
            return;
        }
        let ((row, col), (down, right)) = (self.head, MOVES[self.heading]);
        let cell = |step| (row + down * step, col + right * step);
        let hunger = self.count - self.input.apples.len();
        self.input.apples.extend((1..=steps).take(hunger).map(cell));
        self.head = cell(steps);
        self.second += steps;
        self.input.turns.push((self.second, letter));
        self.heading = turned(self.heading, letter);
    }

    fn is_finished(&self) -> bool {
        self.input.turns.len() == self.count
    }

    fn repeat(mut self, legs: &[(i64, char)]) -> Input {
        while !self.is_finished() {
            legs.iter().for_each(|&(steps, letter)| self.leg(steps, letter));
        }
        self.input
    }
}

/// 10,000 seconds round the rim of the largest official board, with K = L = 100.
pub fn longest_official() -> Input {
    Pen::new(100, 100).repeat(&[(99, 'D')])
}

/// The same length one cell in from the rim, where fewer mistakes end the game early.
pub fn long_official_off_the_rim() -> Input {
    let mut pen = Pen::new(100, 100);
    pen.leg(1, 'D');
    pen.leg(98, 'L');
    pen.repeat(&[(97, 'L')])
}

/// Every leg is part of the body to the end.
pub fn staircase(count: usize) -> Input {
    Pen::new(HUGE, count).repeat(&[(1, 'D'), (1, 'L')])
}

/// Rows of 300 cells, back and forth.
pub fn serpentine(count: usize) -> Input {
    Pen::new(HUGE, count).repeat(&[(300, 'D'), (1, 'D'), (300, 'L'), (1, 'L')])
}

/// Short teeth side by side, so that thousands of legs share a few rows.
pub fn comb(count: usize) -> Input {
    Pen::new(HUGE, count).repeat(&[(1, 'D'), (2, 'L'), (1, 'L'), (2, 'D')])
}

/// Round the rim, over the same eaten apples each time.
pub fn laps(count: usize) -> Input {
    Pen::new(HUGE, count).repeat(&[(HUGE - 1, 'D')])
}

/// A spiral of half the snake's length, then combs inside it: every ring's bounds hold the head.
pub fn spiral_with_comb(count: usize) -> Input {
    let inner = 2 * ((count as f64).sqrt() as i64 / 2) + 8;
    let outer = ((inner * inner) as f64 + count as f64 / 2.0).sqrt() as i64;
    let mut pen = Pen::new(HUGE, count);
    let mut side = outer;
    pen.leg(side, 'D');
    while side > inner {
        [side, side, side - 1, side - 1].into_iter().for_each(|steps| pen.leg(steps, 'D'));
        side -= 2;
    }
    [(2, 'D'), (1, 'L')].into_iter().for_each(|(steps, letter)| pen.leg(steps, letter));
    // Bands two cells wide, down and up again, each made of legs of one cell.
    let teeth = (side - 6) / 2;
    let band = |pen: &mut Pen, near, far| {
        for _ in 0..teeth {
            [near, far, far, near].into_iter().for_each(|letter| pen.leg(1, letter));
        }
        pen.leg(1, near);
        pen.leg(2, near);
    };
    while !pen.is_finished() {
        band(&mut pen, 'D', 'L');
        band(&mut pen, 'L', 'D');
    }
    pen.input
}
