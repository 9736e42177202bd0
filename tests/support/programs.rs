//! Wrong programs: the plain solver with each of its decisions open to change.

use std::collections::{HashMap, HashSet, VecDeque};

use super::plain::{Cell, Input, MOVES, turned};

/// What a program knows in mid-game. The head of `snake` is its front.
pub struct State<'a> {
    pub input: &'a Input,
    pub second: i64,
    /// The cell being entered.
    pub cell: Cell,
    pub snake: &'a VecDeque<Cell>,
    pub meals: &'a [i64],
    pub turns_made: usize,
    pub heading: usize,
    /// Right turns less left turns.
    pub winding: i64,
}

impl State<'_> {
    pub fn ate_at(&self, second: i64) -> bool {
        self.meals.iter().rev().take_while(|&&meal| meal >= second).any(|&meal| meal == second)
    }

    pub fn just_ate(&self) -> bool {
        self.ate_at(self.second)
    }
}

type Hook<T> = Box<dyn Fn(&State) -> T>;
type TurnHook = Box<dyn Fn(&State, char) -> usize>;

pub struct Crash;

pub struct Program {
    pub first_heading: usize,
    pub read: Box<dyn Fn(&mut Input)>,
    /// How cells are told apart, given N.
    pub apple_key: fn(Cell, i64) -> i64,
    pub body_key: fn(Cell, i64) -> i64,
    pub crashes: Hook<bool>,
    pub gives_up: Hook<bool>,
    pub is_wall: Hook<bool>,
    /// Asked when the cell is marked as body.
    pub is_bite: Hook<bool>,
    /// Asked when the cell has an apple.
    pub eats: Hook<bool>,
    pub removes_apple: Hook<bool>,
    /// How many cells the tail gives up, once the head has moved.
    pub tail_steps: Hook<usize>,
    /// Asked for each cell that the tail gives up.
    pub unmarks: Hook<bool>,
    /// The new heading, given the listed letter.
    pub turn: TurnHook,
    pub print: Hook<Option<i64>>,
}

impl Program {
    pub fn right() -> Self {
        let key = |(row, col): Cell, _| row * 1000 + col;
        Self {
            first_heading: 0,
            read: Box::new(|_| {}),
            apple_key: key,
            body_key: key,
            crashes: Box::new(|_| false),
            gives_up: Box::new(|_| false),
            is_wall: Box::new(|s| {
                s.cell.0.min(s.cell.1) < 1 || s.cell.0.max(s.cell.1) > s.input.size
            }),
            is_bite: Box::new(|_| true),
            eats: Box::new(|_| true),
            removes_apple: Box::new(|_| true),
            tail_steps: Box::new(|s| usize::from(!s.just_ate())),
            unmarks: Box::new(|_| true),
            turn: Box::new(|s, letter| turned(s.heading, letter)),
            print: Box::new(|s| Some(s.second)),
        }
    }

    /// What it prints, if anything.
    pub fn run(&self, input: &Input) -> Option<i64> {
        self.try_run(input).unwrap_or(None)
    }

    pub fn try_run(&self, input: &Input) -> Result<Option<i64>, Crash> {
        let mut input = input.clone();
        (self.read)(&mut input);
        let (apple_key, body_key) =
            (|cell| (self.apple_key)(cell, input.size), |cell| (self.body_key)(cell, input.size));
        let mut apples: HashSet<_> = input.apples.iter().copied().map(apple_key).collect();
        let mut marks = HashMap::from([(body_key((1, 1)), 1)]);
        let (mut snake, mut meals) = (VecDeque::from([(1, 1)]), Vec::new());
        let (mut cell, mut second, mut turns_made, mut heading, mut winding) =
            ((1, 1), 0, 0, self.first_heading, 0);
        macro_rules! state {
            () => {
                &State {
                    input: &input,
                    second,
                    cell,
                    snake: &snake,
                    meals: &meals,
                    turns_made,
                    heading,
                    winding,
                }
            };
        }

        loop {
            if let Some(&(_, letter)) = input.turns.get(turns_made).filter(|turn| turn.0 == second)
            {
                heading = (self.turn)(state!(), letter);
                winding += if letter == 'D' { 1 } else { -1 };
                turns_made += 1;
            }
            if (self.gives_up)(state!()) {
                return Ok(Some(second));
            }
            second += 1;
            cell = (cell.0 + MOVES[heading].0, cell.1 + MOVES[heading].1);
            if (self.crashes)(state!()) {
                return Err(Crash);
            }
            let is_marked = marks.get(&body_key(cell)).is_some_and(|&count| count > 0);
            if (self.is_wall)(state!()) || (is_marked && (self.is_bite)(state!())) {
                return Ok((self.print)(state!()));
            }
            if apples.contains(&apple_key(cell)) && (self.eats)(state!()) {
                meals.push(second);
                if (self.removes_apple)(state!()) {
                    apples.remove(&apple_key(cell));
                }
            }
            snake.push_front(cell);
            *marks.entry(body_key(cell)).or_default() += 1;
            for _ in 0..(self.tail_steps)(state!()) {
                let tail = snake.pop_back().ok_or(Crash)?;
                *marks.entry(body_key(tail)).or_default() -= i32::from((self.unmarks)(state!()));
            }
        }
    }
}

/// A right program with some hooks replaced: `program!(eats: |s| s.second > 3)`.
#[macro_export]
macro_rules! program {
    ($($hook:ident: $value:expr),*) => {
        $crate::support::programs::Program {
            $($hook: Box::new($value),)*
            ..$crate::support::programs::Program::right()
        }
    };
}

/// Every variant of every known mistake, written from its description.
pub fn known_mistakes() -> Vec<(&'static str, Program)> {
    let last_turn = |s: &State| s.input.turns.last().unwrap().0;
    let move_apples = |to: fn(Cell) -> Cell| program!(read: move |input| input.apples.iter_mut().for_each(|apple| *apple = to(*apple)));
    let move_turns =
        |by: i64| program!(read: move |input| input.turns.iter_mut().for_each(|turn| turn.0 += by));
    let other = |letter| if letter == 'L' { 'D' } else { 'L' };
    let mut mistakes = vec![
        (
            "start_cell_not_solid",
            program!(is_bite: |s| s.cell != (1, 1) || s.snake.len() as i64 != s.second),
        ),
        ("apple_not_removed", program!(removes_apple: |_| false)),
        ("tail_moves_first", program!(is_bite: |s| s.snake.back() != Some(&s.cell))),
        ("stops_after_last_turn", program!(gives_up: |s| s.turns_made == s.input.turns.len())),
        ("fails_after_last_turn", program!(crashes: move |s| s.second > last_turn(s))),
        ("turns_too_early", move_turns(-1)),
        ("fatal_second_not_counted", program!(print: |s| Some(s.second - 1))),
        (
            "body_collapses",
            program!(tail_steps: |s| if s.just_ate() { 0 } else { s.snake.len() - 1 }),
        ),
        ("no_self_collision", program!(is_bite: |_| false)),
        ("tail_never_moves", program!(tail_steps: |_| 0)),
        (
            "seconds_read_as_durations",
            program!(read: |input| (1..input.turns.len()).for_each(|i| input.turns[i].0 += input.turns[i - 1].0)),
        ),
        ("row_col_swapped", move_apples(|(row, col)| (col, row))),
        ("apples_shifted", program!(read: |input| shift_apples(input, 1))),
        ("apples_shifted", program!(read: |input| shift_apples(input, -1))),
        ("left_right_swapped", program!(turn: move |s, letter| turned(s.heading, other(letter)))),
        ("grows_late", program!(tail_steps: |s| usize::from(!s.ate_at(s.second - 1)))),
        ("starts_heading_down", Program { first_heading: 1, ..Program::right() }),
        ("turns_too_late", move_turns(1)),
        ("extra_second_counted", program!(print: |s| Some(s.second + 1))),
    ];
    mistakes.extend(early_ends());
    for keep in [|_| 0, |_| 1, |listed| listed - 1] as [fn(usize) -> usize; 3] {
        mistakes.push((
            "turns_ignored",
            program!(read: move |input| input.turns.truncate(keep(input.turns.len()))),
        ));
    }
    mistakes.push(("turn_table_wrong", program!(turn: |s, _| turned(s.heading, 'L'))));
    for pair in (0..4).flat_map(|heading| [(heading, 'L'), (heading, 'D')]) {
        for wrong in [pair.0, turned(pair.0, other(pair.1))] {
            let program = program!(turn: move |s, letter| if (s.heading, letter) == pair { wrong } else { turned(s.heading, letter) });
            mistakes.push(("turn_table_wrong", program));
        }
    }
    for walls in ["t", "r", "b", "l", "br", "tl"] {
        // A top wall that is too near ends every game at second 1, which gets no suspect.
        for &by in if walls.contains('t') { &[1][..] } else { &[1, -1] } {
            let [top, right, bottom, left] =
                ['t', 'r', 'b', 'l'].map(|wall| by * i64::from(walls.contains(wall)));
            let program = program!(is_wall: move |s| {
                let ((row, col), size) = (s.cell, s.input.size);
                row < 1 - top || col < 1 - left || row > size + bottom || col > size + right
            });
            mistakes.push(("wall_off_by_one", program));
        }
    }
    mistakes
}

#[rustfmt::skip]
fn early_ends() -> Vec<(&'static str, Program)> {
    let last_turn = |s: &State| s.input.turns.last().unwrap().0;
    let mut mistakes = vec![
        ("stops_after_last_turn", program!(print: move |s| Some(s.second.min(last_turn(s) + 1)))),
        ("fails_after_last_turn", program!(crashes: move |s| s.second > last_turn(s) + 1)),
        ("turn_array_too_short", program!(crashes: move |s| last_turn(s) == 10_000)),
    ];
    let limits: [fn(i64) -> i64; 5] = [|n| n * n, |n| n * n + 1, |_| 100, |_| 1_000, |_| 9_999];
    for (limit, waits) in limits.into_iter().flat_map(|limit| [(limit, true), (limit, false)]) {
        let stop = move |s: &State| limit(s.input.size).max(if waits { last_turn(s) } else { 0 });
        mistakes.push(("gives_up_early", program!(print: move |s| Some(s.second.min(stop(s))))));
        mistakes.push(("gives_up_early", program!(print: move |s| (s.second <= stop(s)).then_some(s.second))));
        if limit(0) == 9_999 { continue; }
        let stand_in = if waits { 0 } else { -1 };
        mistakes.push(("gives_up_early", program!(print: move |s| Some(if s.second <= stop(s) { s.second } else { stand_in }))));
    }
    for (start, lowest) in [(0, 0), (0, -4), (1, 0), (1, -4)] {
        let step = |index: i64, turn: &(i64, char)| if turn.1 == 'L' { index - 1 } else { (index + 1).rem_euclid(4) };
        let has_just_turned = |s: &State| s.turns_made > 0 && s.input.turns[s.turns_made - 1].0 == s.second - 1;
        let crashes = move |s: &State| has_just_turned(s) && s.input.turns[..s.turns_made].iter().fold(start, step) < lowest;
        mistakes.push(("heading_not_wrapped", program!(crashes: crashes)));
    }
    mistakes
}

fn shift_apples(input: &mut Input, by: i64) {
    input.apples.iter_mut().for_each(|apple| *apple = (apple.0 + by, apple.1 + by));
}

/// The suspects that the suites leave for a mistake. These two both hit a wall at the first D.
pub fn suspects_left_by_a_suite(id: &str) -> Vec<&str> {
    let alike = ["left_right_swapped", "starts_heading_down"];
    if alike.contains(&id) { alike.into() } else { vec![id] }
}
