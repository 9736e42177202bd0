//! A game as a list of moves, which can be changed in one place without spoiling the rest.

use std::collections::HashMap;

use crate::support::games::Random;
use crate::support::plain::{Cell, Input, MOVES, turned};

const MAX_LISTED: usize = 100;
/// The designed cases have the long games. Short ones are quick to play, and to read.
const MAX_MOVES: usize = 400;
const SIZES: [i64; 20] = [2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 16, 20, 50, 64, 99, 100];
const COUNTS: [usize; 12] = [0, 0, 0, 1, 2, 2, 3, 4, 5, 10, 99, 100];

#[derive(Clone, Copy, Default)]
struct Move {
    eats: bool,
    /// The turn after the move.
    turn: Option<char>,
}

#[derive(Clone)]
pub struct Walk {
    size: i64,
    /// The last move is the crash.
    moves: Vec<Move>,
    /// Apples that are never eaten, and turns after the end, fill the lists up to these lengths.
    min_apples: usize,
    min_turns: usize,
}

/// The snake in mid-game.
struct Snake {
    size: i64,
    head: Cell,
    heading: usize,
    second: usize,
    /// The second at which each cell was last entered.
    entered: HashMap<Cell, usize>,
    apples: Vec<Cell>,
}

impl Snake {
    fn new(size: i64) -> Self {
        let entered = HashMap::from([((1, 1), 0)]);
        Self { size, head: (1, 1), heading: 0, second: 0, entered, apples: Vec::new() }
    }

    fn ahead(&self, heading: usize) -> Cell {
        (self.head.0 + MOVES[heading].0, self.head.1 + MOVES[heading].1)
    }

    fn can_go(&self, heading: usize) -> bool {
        let cell = self.ahead(heading);
        let is_body = |&entered: &usize| self.second - entered <= self.apples.len();
        cell.0.min(cell.1) >= 1
            && cell.0.max(cell.1) <= self.size
            && !self.entered.get(&cell).is_some_and(is_body)
    }

    /// Makes the move, and returns false if it is the crash.
    fn make(&mut self, Move { eats, turn }: Move) -> bool {
        let is_alive = self.can_go(self.heading);
        (self.head, self.second) = (self.ahead(self.heading), self.second + 1);
        let is_new_cell = self.entered.insert(self.head, self.second).is_none();
        if is_alive && eats && is_new_cell && self.apples.len() < MAX_LISTED {
            self.apples.push(self.head);
        }
        self.heading = turn.map_or(self.heading, |letter| turned(self.heading, letter));
        is_alive
    }
}

impl Walk {
    pub fn new(random: &mut Random) -> Self {
        let (min_apples, min_turns) = (random.pick(&COUNTS), random.pick(&COUNTS));
        let mut walk = Self { size: random.pick(&SIZES), moves: Vec::new(), min_apples, min_turns };
        walk.wander(random);
        walk.end_with_the_crash();
        walk
    }

    /// The walk with one to three random changes.
    pub fn changed(&self, random: &mut Random) -> Self {
        let mut walk = self.clone();
        for _ in 0..random.pick(&[1, 1, 2, 3]) {
            walk.change(random);
            walk.end_with_the_crash();
        }
        walk
    }

    fn change(&mut self, random: &mut Random) {
        let (at, other) = (random.below(self.moves.len()), random.below(self.moves.len()));
        let distance = random.pick(&[1, 1, 1, 2, 3, self.size as usize / 2]);
        match random.below(13) {
            0 => self.size = random.pick(&SIZES),
            1 => self.min_apples = random.pick(&COUNTS),
            2 => self.min_turns = random.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 99, 100, at + 2]),
            3 => self.moves[at].eats ^= true,
            4 => (self.moves[at].eats, self.moves[other].eats) = (false, true),
            5 => self.moves[at].turn = random.pick(&[None, Some('L'), Some('D')]),
            6 => drop(self.moves.splice(at..at, vec![Move::default(); distance])),
            7 => drop(self.moves.drain(at..self.moves.len().min(at + distance))),
            8 | 9 => self.add_loop(at, random),
            10 => self.grow(random.pick(&SIZES), random),
            _ => {
                self.moves.truncate(at.max(other));
                self.wander(random);
            }
        }
    }

    /// Enlarges the board, and moves the game along with its right wall, its bottom wall, or both.
    fn grow(&mut self, size: i64, random: &mut Random) {
        let longer_leg = || vec![Move::default(); (size - self.size).max(0) as usize];
        let first_turn = self.moves.iter().position(|next| next.turn.is_some());
        if let Some(turn) = first_turn.filter(|_| random.below(3) > 0) {
            self.moves.splice(turn + 1..turn + 1, longer_leg());
        }
        if random.below(3) > 0 {
            self.moves.splice(..0, longer_leg());
        }
        self.size = self.size.max(size);
    }

    fn snake_after(&self, moves: usize) -> Snake {
        let mut snake = Snake::new(self.size);
        self.moves[..moves].iter().for_each(|&next| _ = snake.make(next));
        snake
    }

    /// Adds moves that mostly stay clear of the walls and the body.
    fn wander(&mut self, random: &mut Random) {
        let mut snake = self.snake_after(self.moves.len());
        let (appetite, calm) = (random.pick(&[1, 2, 5, 1000]), random.pick(&[2, 3, 6, 1000]));
        for _ in 0..random.pick(&[2, 4, 8, 16, 40, 3 * self.size]) {
            let mut next = Move { eats: random.below(appetite) == 0, turn: None };
            let is_alive = snake.make(next);
            if !snake.can_go(snake.heading) || random.below(calm) == 0 {
                let mut letters = random.pick(&[['L', 'D'], ['D', 'L']]).into_iter();
                let is_careless = random.below(20) == 0;
                next.turn = letters
                    .find(|&letter| is_careless || snake.can_go(turned(snake.heading, letter)));
                snake.heading =
                    next.turn.map_or(snake.heading, |letter| turned(snake.heading, letter));
            }
            self.moves.push(next);
            if !is_alive {
                return;
            }
        }
    }

    /// Adds a rectangle after a move, on which the snake grows until it bites its tail or just misses it.
    fn add_loop(&mut self, after: usize, random: &mut Random) {
        let length = self.snake_after(after + 1).apples.len() + 1;
        let half = (length.div_ceil(2) + random.below(2)).max(2);
        let meals = (2 * half - random.below(2)).saturating_sub(length);
        let (first, letter) = (1 + random.below(half - 1), random.pick(&['L', 'D']));
        let mut rectangle = Vec::new();
        for side in [first, half - first, first, half - first] {
            rectangle.extend(vec![Move::default(); side - 1]);
            rectangle.push(Move { eats: false, turn: Some(letter) });
        }
        let meals_end = if random.below(2) == 0 { meals } else { rectangle.len() - 1 };
        rectangle[meals_end - meals..meals_end].iter_mut().for_each(|next| next.eats = true);
        self.moves.splice(after + 1..after + 1, rectangle);
    }

    /// Drops the moves after the crash, or goes straight on until it.
    fn end_with_the_crash(&mut self) {
        let mut snake = Snake::new(self.size);
        self.moves.resize(self.moves.len() + self.size as usize, Move::default());
        self.moves.iter().any(|&next| !snake.make(next));
        self.moves.truncate(snake.second);
    }

    /// Returns `None` if the game is too long, or if the suite could not vary it enough.
    pub fn input(&self) -> Option<Input> {
        let Snake { entered, mut apples, second: end, .. } = self.snake_after(self.moves.len());
        let made = (1..).zip(&self.moves).filter_map(|(second, next)| Some((second, next.turn?)));
        let mut turns: Vec<_> = made.collect();
        let later_turns = self.min_turns.clamp(1, MAX_LISTED).saturating_sub(turns.len());
        turns.extend((1..=later_turns).map(|later| ((end + later) as i64, 'D')));

        let cells =
            (1..=self.size).rev().flat_map(|row| (1..=self.size).map(move |col| (row, col)));
        let eaten = apples.len();
        apples.extend(
            cells
                .filter(|cell| !entered.contains_key(cell))
                .take(self.min_apples.saturating_sub(eaten)),
        );

        // The suite draws the later turns and the places of the uneaten apples, and shuffles all apples.
        let free_cells = (self.size * self.size) as f64 - entered.len() as f64;
        let places: f64 =
            (0..apples.len() - eaten).map(|taken| (free_cells - taken as f64).max(1.0)).product();
        let orders: f64 =
            (apples.len() - eaten + 1..=apples.len()).map(|count| count as f64).product();
        let forms = 10_000_f64.powi(later_turns as i32) * places * orders;
        let is_usable = end <= MAX_MOVES && turns.len() <= MAX_LISTED && forms >= 100_000.0;
        is_usable.then_some(Input { size: self.size, apples, turns })
    }
}
