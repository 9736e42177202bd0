//! A small language for the way that the snake takes. Its words are:
//!
//! | word | the snake |
//! |---|---|
//! | `5`, `5*` | moves five cells; with `*`, it eats on each that it has not visited |
//! | `>`, `>2`, `>*` | moves up to the wall, or to two cells short of it |
//! | `L`, `D`, `?` | turns; `?` is either way |
//! | `4×( … )` | does what is in the brackets four times |
//! | `graze` | loops onto the cell that its tail has just left, so one apple more kills it |
//! | `bite` | loops onto its tail, so one apple less saves it |
//! | `@70`, `@+1L` | goes straight on and dies; D is listed for second 70, or L for the one after the end |
//! | `+20` | goes straight on and dies, and 20 apples lie where it never went |
//! | `v4` | goes straight on and dies, and 4 apples lie below the start, where it never went |
//!
//! Any number may be a range, such as `3..9`, from which one is drawn. After the route the snake goes
//! straight on. `graze` and `bite` together make every apple count.

use super::random::Random;
use super::recorder::Recorder;
use crate::puzzle::{Direction, Puzzle};

/// The route's puzzle, or `None` if it can't be played with the numbers that were drawn.
pub fn record(size: i64, route: &str, random: &mut Random) -> Option<Puzzle> {
    let mut recorder = Recorder::new(size);
    for word in unroll(&mut route.split(' '), random)? {
        follow(&mut recorder, word, random)?;
    }
    recorder.crash();
    recorder.finish(random)
}

fn number(word: &str, random: &mut Random) -> Option<i64> {
    match word.split_once("..") {
        Some((min, max)) => Some(random.in_range(min.parse().ok()?..=max.parse().ok()?)),
        None => word.parse().ok(),
    }
}

/// The words up to the closing bracket, with repeats written out.
fn unroll<'a>(
    words: &mut impl Iterator<Item = &'a str>,
    random: &mut Random,
) -> Option<Vec<&'a str>> {
    let mut unrolled = Vec::new();
    while let Some(word) = words.next().filter(|&word| word != ")") {
        match word.strip_suffix("×(") {
            Some(times) => {
                unrolled.extend(unroll(words, random)?.repeat(number(times, random)? as usize))
            }
            None => unrolled.push(word),
        }
    }
    Some(unrolled)
}

/// Returns `None` if the snake can't do what `word` says.
fn follow(recorder: &mut Recorder, word: &str, random: &mut Random) -> Option<()> {
    if let Some(second) = word.strip_prefix('@') {
        recorder.crash();
        let counted_from = if second.starts_with('+') { recorder.snake.second } else { 0 };
        let direction = if second.ends_with('L') { Direction::Left } else { Direction::Right };
        return recorder
            .list_turn(counted_from + number(second.trim_end_matches('L'), random)?, direction)
            .then_some(());
    }
    if let Some(count) = word.strip_prefix('+') {
        recorder.crash();
        recorder.add_uneaten_apples(number(count, random)? as usize, random);
        return Some(());
    }
    if let Some(count) = word.strip_prefix('v') {
        recorder.crash();
        recorder.add_apples_below_the_start(number(count, random)?);
        return Some(());
    }
    if !recorder.is_alive {
        return None;
    }
    match word {
        "L" => recorder.turn(Direction::Left),
        "D" => recorder.turn(Direction::Right),
        "?" => recorder.turn(random.pick(&[Direction::Left, Direction::Right])),
        "graze" => recorder.graze_tail().then_some(())?,
        "bite" => recorder.bite_tail().then_some(())?,
        _ => {
            let distance = word.trim_end_matches('*');
            let steps = match distance.strip_prefix('>') {
                Some("") => recorder.cells_to_wall(),
                Some(short_by) => recorder.cells_to_wall() - number(short_by, random)?,
                None => number(distance, random)?,
            };
            (0..steps).for_each(|_| recorder.step(word.ends_with('*')));
        }
    }
    Some(())
}
