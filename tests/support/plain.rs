//! The textbook solution: an array for the board, a deque for the snake, one move a second.
//! It is the tests' oracle and the benchmarks' baseline.

use std::collections::VecDeque;
use std::fmt;

pub type Cell = (i64, i64);

/// Right, down, left, up.
pub const MOVES: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub size: i64,
    pub apples: Vec<Cell>,
    pub turns: Vec<(i64, char)>,
}

impl Input {
    pub fn parse(text: &str) -> Self {
        let mut tokens = text.split_ascii_whitespace();
        let mut token = || tokens.next().unwrap();
        let size = token().parse().unwrap();
        let apples = (0..token().parse().unwrap())
            .map(|_: usize| (token().parse().unwrap(), token().parse().unwrap()))
            .collect();
        let turns = (0..token().parse().unwrap())
            .map(|_: usize| (token().parse().unwrap(), token().chars().next().unwrap()))
            .collect();
        Self { size, apples, turns }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}\n", self.size, self.apples.len())?;
        self.apples.iter().try_for_each(|(row, col)| writeln!(f, "{row} {col}"))?;
        writeln!(f, "{}", self.turns.len())?;
        self.turns.iter().try_for_each(|(second, letter)| writeln!(f, "{second} {letter}"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub second: i64,
    pub head: Cell,
    pub tail: Cell,
    pub length: usize,
    pub heading: usize,
    pub event: &'static str,
    pub turn: Option<char>,
}

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Empty,
    Apple,
    Snake,
}

pub fn solve(text: &str) -> i64 {
    play(&Input::parse(text), |_| {})
}

pub fn trace(input: &Input) -> Vec<Step> {
    let mut steps = Vec::new();
    play(input, |step| steps.push(step));
    steps
}

pub fn turned(heading: usize, letter: char) -> usize {
    (heading + if letter == 'D' { 1 } else { 3 }) % 4
}

/// Returns the end second, and shows each step to `watch`.
pub fn play(input: &Input, mut watch: impl FnMut(Step)) -> i64 {
    let size = input.size;
    let index = |(row, col): Cell| ((row - 1) * size + col - 1) as usize;
    let mut board = vec![Square::Empty; (size * size) as usize];
    for &apple in &input.apples {
        board[index(apple)] = Square::Apple;
    }
    let (mut head, mut heading, mut second) = ((1, 1), 0, 0);
    let mut snake = VecDeque::from([head]);
    board[index(head)] = Square::Snake;
    let mut turns = input.turns.iter().peekable();

    loop {
        second += 1;
        head = (head.0 + MOVES[heading].0, head.1 + MOVES[heading].1);
        let mut report = |snake: &VecDeque<Cell>, event, turn| {
            let tail = snake.back().copied().unwrap_or(head);
            watch(Step { second, head, tail, length: snake.len(), heading, event, turn });
        };
        if head.0 < 1 || head.0 > size || head.1 < 1 || head.1 > size {
            report(&snake, "wall", None);
            return second;
        }
        let entered = std::mem::replace(&mut board[index(head)], Square::Snake);
        if entered == Square::Snake {
            report(&snake, "body", None);
            return second;
        }
        snake.push_front(head);
        if entered == Square::Empty {
            board[index(snake.pop_back().unwrap())] = Square::Empty;
        }
        let turn = turns.next_if(|turn| turn.0 == second).map(|turn| turn.1);
        report(&snake, if entered == Square::Apple { "apple" } else { "move" }, turn);
        heading = turn.map_or(heading, |letter| turned(heading, letter));
    }
}
