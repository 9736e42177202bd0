//! Plausible bugs that were not written from the catalogue. Each is wrong on some legal input.

use serde_json::Value;

use crate::program;
use crate::support::plain::{Cell, Input, turned};
use crate::support::programs::{Program, State};

/// Fails if `reply` names a mistake that the bug `name` is not a form of.
pub fn assert_not_accused(name: &str, reply: &Value) {
    let has = match name {
        "turns by second, up to 9,999" => "turn_array_too_short",
        "grows a second late" => "grows_late",
        "last turn skipped" => "turns_ignored",
        _ if name.starts_with("the heading's index falls below") => "heading_not_wrapped",
        _ if name.starts_with("gives up at") => "gives_up_early",
        _ => "",
    };
    let suspects = reply["suspects"].as_array().unwrap();
    assert_eq!(suspects.iter().find(|suspect| suspect["id"] != has), None, "{name}");
}

pub fn mutants() -> Vec<(String, Program)> {
    let named = [arrays(), parsing(), loops(), growth(), apples(), collisions(), turning()];
    named
        .into_iter()
        .flatten()
        .map(|(name, program)| (name.to_owned(), program))
        .chain(keys())
        .collect()
}

type Mutants = Vec<(&'static str, Program)>;

fn has_apple(s: &State, test: impl Fn(Cell) -> bool) -> bool {
    s.second == 1 && s.input.apples.iter().copied().any(test)
}

#[rustfmt::skip]
fn arrays() -> Mutants {
    vec![
        ("board of 100 rows, from 1", program!(crashes: |s| s.cell.0 == 100)),
        ("board of 100 columns, from 1", program!(crashes: |s| s.cell.1 == 100)),
        ("board read before the wall is checked", program!(crashes: |s| s.cell.0 == 101)),
        ("flat board one cell short", program!(crashes: |s| s.cell == (100, 100))),
        ("apple grid one cell short", program!(crashes: |s| has_apple(s, |apple| apple == (100, 100)))),
        ("room for 99 apples", program!(crashes: |s| s.input.apples.len() > 99)),
        ("room for 99 turns", program!(crashes: |s| s.input.turns.len() > 99)),
        ("turn 101 is read", program!(crashes: |s| s.turns_made == 100)),
        ("one array for apples and turns", program!(crashes: |s| s.input.apples.len() + s.input.turns.len() > 199)),
        ("turns by second, up to 9,999", program!(crashes: |s| s.input.turns.last().unwrap().0 > 9_999)),
        ("turns by second, up to N squared", program!(crashes: |s| s.input.turns.last().unwrap().0 > s.input.size.pow(2))),
        ("path of 10,000 cells, from 0", program!(crashes: |s| s.second > 9_999)),
        ("body of 100 cells", program!(crashes: |s| s.snake.len() > 100)),
        ("body of N cells", program!(crashes: |s| s.snake.len() as i64 > s.input.size)),
        ("ring of 100 loses the tail", program!(unmarks: |s| s.snake.len() < 101)),
        ("no apples is an error", program!(crashes: |s| s.input.apples.is_empty())),
        ("one turn is an error", program!(crashes: |s| s.input.turns.len() == 1)),
    ]
}

fn seconds(change: fn(i64) -> i64) -> Program {
    program!(read: move |input| {
        input.turns.iter_mut().for_each(|turn| turn.0 = change(turn.0));
        input.turns.sort_by_key(|turn| turn.0);
        input.turns.dedup_by_key(|turn| turn.0);
    })
}

fn leading_digits(number: i64, digits: usize) -> i64 {
    number.to_string().chars().take(digits).collect::<String>().parse().unwrap()
}

fn coordinates(digits: usize) -> Program {
    let cut = move |(row, col): Cell| (leading_digits(row, digits), leading_digits(col, digits));
    program!(read: move |input: &mut Input| input.apples.iter_mut().for_each(|apple| *apple = cut(*apple)))
}

#[rustfmt::skip]
fn parsing() -> Mutants {
    vec![
        ("one digit of X", seconds(|x| leading_digits(x, 1))),
        ("two digits of X", seconds(|x| leading_digits(x, 2))),
        ("three digits of X", seconds(|x| leading_digits(x, 3))),
        ("X in a byte", seconds(|x| x % 256)),
        ("X in 13 bits", seconds(|x| x % 8192)),
        ("turns sorted as strings", program!(read: |input| input.turns.sort_by_key(|turn| turn.0.to_string()))),
        ("one digit of a coordinate", coordinates(1)),
        ("two digits of a coordinate", coordinates(2)),
        ("two digits of N", program!(read: |input| input.size = leading_digits(input.size, 2))),
        ("first apple skipped", program!(read: |input| drop(input.apples.drain(..input.apples.len().min(1))))),
        ("last apple skipped", program!(read: |input| _ = input.apples.pop())),
        ("99 apples read", program!(read: |input| input.apples.truncate(99))),
        ("N apples read", program!(read: |input| input.apples.truncate(input.size as usize))),
        ("first turn skipped", program!(read: |input| _ = input.turns.remove(0))),
        ("last turn skipped", program!(read: |input| _ = input.turns.pop())),
        ("99 turns read", program!(read: |input| input.turns.truncate(99))),
        ("K turns read", program!(read: |input| input.turns.truncate(input.apples.len()))),
        ("answer in a byte", program!(print: |s| Some(s.second % 256))),
        ("four digits of the answer", program!(print: |s| Some(s.second % 10_000))),
    ]
}

#[rustfmt::skip]
fn loops() -> Mutants {
    let since_last_turn = |s: &State| s.second - s.input.turns.last().unwrap().0;
    vec![
        ("gives up at 100", program!(gives_up: |s| s.second == 100)),
        ("gives up at 1,000", program!(gives_up: |s| s.second == 1_000)),
        ("gives up at 9,999", program!(gives_up: |s| s.second == 9_999)),
        ("gives up at N squared", program!(gives_up: |s| s.second == s.input.size.pow(2))),
        ("goes N - 1 past the last turn", program!(gives_up: move |s| since_last_turn(s) == s.input.size - 1)),
        ("goes 99 past the last turn", program!(gives_up: move |s| since_last_turn(s) == 99)),
        ("stops when the apples are gone", program!(gives_up: |s| s.just_ate() && s.meals.len() == s.input.apples.len())),
        ("prints only after the last turn", program!(print: |s| (s.turns_made == s.input.turns.len()).then_some(s.second))),
    ]
}

#[rustfmt::skip]
fn growth() -> Mutants {
    let grows_if = |test: fn(&State) -> bool| program!(tail_steps: move |s| usize::from(!(s.just_ate() && test(s))));
    vec![
        ("grows a second late", program!(tail_steps: |s| usize::from(!s.ate_at(s.second - 1)))),
        ("grows by two", program!(tail_steps: |s| usize::from(s.snake.len() > 2 * s.meals.len() + 1))),
        ("starts two long", program!(tail_steps: |s| usize::from(s.snake.len() > s.meals.len() + 2))),
        ("fifth meal is lost", grows_if(|s| s.meals.len() != 5)),
        ("grows to 64", grows_if(|s| s.snake.len() <= 64)),
        ("grows to 99", grows_if(|s| s.snake.len() <= 99)),
        ("grows to N", grows_if(|s| s.snake.len() as i64 <= s.input.size)),
        ("no growth twice running", grows_if(|s| !s.ate_at(s.second - 1))),
        ("no growth in the first second", grows_if(|s| s.second > 1)),
        ("no growth after second 5,000", grows_if(|s| s.second <= 5_000)),
        ("no growth at a turn", grows_if(|s| s.input.turns.iter().all(|turn| turn.0 != s.second))),
        ("tail stays at a turn", program!(tail_steps: |s| usize::from(!s.just_ate() && s.input.turns.iter().all(|turn| turn.0 != s.second)))),
        ("start cell is never freed", program!(unmarks: |s| s.second != s.snake.len() as i64)),
        ("tail stops after the last turn", program!(unmarks: |s| s.turns_made + 1 < s.input.turns.len())),
    ]
}

#[rustfmt::skip]
fn apples() -> Mutants {
    vec![
        ("no apples in row 1", program!(eats: |s| s.cell.0 > 1)),
        ("no apples in column 1", program!(eats: |s| s.cell.1 > 1)),
        ("no apples in row N", program!(eats: |s| s.cell.0 < s.input.size)),
        ("no apples in column N", program!(eats: |s| s.cell.1 < s.input.size)),
        ("no apples in row 100", program!(eats: |s| s.cell.0 < 100)),
        ("no apples in column 100", program!(eats: |s| s.cell.1 < 100)),
        ("no apple at (100, 100)", program!(eats: |s| s.cell != (100, 100))),
        ("no apples on the diagonal", program!(eats: |s| s.cell.0 != s.cell.1)),
        ("a row of apples in 64 bits", program!(eats: |s| s.cell.1 < 64)),
        ("no apples when heading up", program!(eats: |s| s.heading != 3)),
        ("apples only in list order", program!(eats: |s| s.input.apples.get(s.meals.len()) == Some(&s.cell))),
        ("one apple a row", program!(read: |input| { input.apples.sort(); input.apples.dedup_by_key(|apple| apple.0) })),
        ("the first listed apple stays", program!(removes_apple: |s| s.input.apples[0] != s.cell)),
        ("apples off the first row stay", program!(removes_apple: |s| s.cell.0 == 1)),
        ("apples reach one cell right", program!(read: |input| input.apples.extend(input.apples.clone().iter().map(|apple| (apple.0, apple.1 + 1))))),
    ]
}

#[rustfmt::skip]
fn collisions() -> Mutants {
    let behind_head = |s: &State| s.snake.iter().position(|&cell| cell == s.cell).unwrap();
    vec![
        ("only the tail is solid", program!(is_bite: |s| s.snake.back() == Some(&s.cell))),
        ("the last two cells are soft", program!(is_bite: move |s| behind_head(s) + 2 < s.snake.len())),
        ("the first four cells are soft", program!(is_bite: move |s| behind_head(s) > 3)),
        ("only 64 cells are checked", program!(is_bite: move |s| behind_head(s) < 64)),
        ("no bite below length 5", program!(is_bite: |s| s.snake.len() > 4)),
        ("no bite in row N", program!(is_bite: |s| s.cell.0 < s.input.size)),
        ("no bite in column N", program!(is_bite: |s| s.cell.1 < s.input.size)),
        ("no bite in column 1", program!(is_bite: |s| s.cell.1 > 1)),
        ("no bite after the last turn", program!(is_bite: |s| s.turns_made < s.input.turns.len())),
        ("a bite is not counted", program!(print: |s| Some(s.second - i64::from(s.snake.contains(&s.cell))))),
        ("walls of the largest board", program!(is_wall: |s| s.cell.0.min(s.cell.1) < 1 || s.cell.0.max(s.cell.1) > 100)),
        ("negative indexes wrap", program!(is_wall: |s| s.cell.0.min(s.cell.1) <= -s.input.size || s.cell.0.max(s.cell.1) > s.input.size)),
    ]
}

#[rustfmt::skip]
fn turning() -> Mutants {
    let turns_if = |test: fn(&State) -> bool| program!(turn: move |s, letter| if test(s) { turned(s.heading, letter) } else { s.heading });
    vec![
        ("no turn after a meal", turns_if(|s| !s.just_ate())),
        ("no turn at second 1", turns_if(|s| s.second > 1)),
        ("no turn right after a turn", turns_if(|s| s.turns_made == 0 || s.input.turns[s.turns_made - 1].0 < s.second - 1)),
        ("the heading's index falls below -4", program!(crashes: |s| s.winding < -4)),
        ("the heading's index falls below -64", program!(crashes: |s| s.winding < -64)),
        ("the heading's index passes 7", program!(crashes: |s| s.winding > 7)),
    ]
}

/// Keys under which two cells are one, for the apples and for the body.
fn keys() -> impl Iterator<Item = (String, Program)> {
    type Key = fn(Cell, i64) -> i64;
    let keys: [(&str, Key); 11] = [
        ("10 × row + col", |(row, col), _| 10 * row + col),
        ("31 × row + col", |(row, col), _| 31 * row + col),
        ("99 × row + col", |(row, col), _| 99 * row + col),
        ("row + 99 × col", |(row, col), _| row + 99 * col),
        ("(N - 1) × row + col", |(row, col), size| (size - 1) * row + col),
        ("row << 6 | col", |(row, col), _| row << 6 | col),
        ("col mod 64", |(row, col), _| 1000 * row + col % 64),
        ("row mod 64", |(row, col), _| 1000 * (row % 64) + col),
        ("index in a byte", |(row, col), size| (size * row + col) % 256),
        ("row × col", |(row, col), _| row * col),
        ("digits run together", |(row, col), _| format!("{row}{col}").parse().unwrap_or(-1)),
    ];
    keys.into_iter().flat_map(|(name, key)| {
        [
            (format!("apples by {name}"), Program { apple_key: key, ..Program::right() }),
            (format!("body by {name}"), Program { body_key: key, ..Program::right() }),
        ]
    })
}
