//! Random games in which the snake is steered to live, eat, graze its tail and die in every way.

use super::Test;
use super::random::Dice;
use super::recorder::Pilot;
use crate::game::{Cause, Game, Heading};
use crate::puzzle::{Direction, OFFICIAL, Puzzle};

/// Turns that the wandering leaves for the graze and the ending.
const TURNS_KEPT_BACK: i64 = 14;
const TRIES: usize = 6;

pub fn endless(seed: i64) -> impl Iterator<Item = Test> {
    let mut dice = Dice::new(seed);
    std::iter::repeat_with(move || game(&mut dice)).flatten()
}

fn game(dice: &mut Dice) -> Option<Test> {
    let sizes = dice.pick(&[3..=6, 7..=15, 7..=15, 16..=50, 51..=99, 100..=100]);
    let size = dice.roll(sizes);
    let mut flight = Flight {
        pilot: Pilot::new(size),
        longest_leg: dice.pick(&[3, size / 2 + 1, size, size]),
        full_length: dice.roll(1..=(size * size / 4).min(97)),
        odds_of_apple: dice.pick(&[1, 2, 5, 20]),
        dice,
    };

    for _ in 0..flight.dice.roll(1..=flight.pilot.turns_left() - TURNS_KEPT_BACK) {
        flight.wander();
    }
    let has_grazed = flight.keep_trying(Pilot::graze_tail);
    flight.end();

    let Flight { mut pilot, dice, .. } = flight;
    let mut second = pilot.snake.second - 1;
    for _ in 0..dice.pick(&[0, 0, 1, 5, 100]) {
        second += dice.roll(1..=(OFFICIAL.second.end() - second) / 20 + 1);
        pilot.list_turn(second, dice.pick(&[Direction::Left, Direction::Right]));
    }
    pilot.scatter_decoys(dice.pick(&[0, 3, 20, 100]), dice);
    let puzzle = pilot.land(dice)?;
    let graze = if has_grazed { "grazes-tail-and-" } else { "" };
    Some(Test { name: format!("seeded-{graze}{}", describe_ending(&puzzle)), puzzle })
}

struct Flight<'a> {
    pilot: Pilot,
    dice: &'a mut Dice,
    longest_leg: i64,
    /// The snake eats until it is this long.
    full_length: i64,
    odds_of_apple: i64,
}

impl Flight<'_> {
    /// Turns to a side that has room, if one has, and goes some way.
    fn wander(&mut self) {
        let pilot = &mut self.pilot;
        let room = |direction| pilot.room(pilot.snake.heading.turned(direction), self.longest_leg);
        let (left, right) = (room(Direction::Left), room(Direction::Right));
        if left + right > 0 {
            let goes_left = self.dice.roll(1..=left + right) <= left;
            pilot.turn(if goes_left { Direction::Left } else { Direction::Right });
        }
        for _ in 0..self.dice.roll(1..=self.longest_leg) {
            if pilot.room(pilot.snake.heading, 1) == 0 {
                break;
            }
            pilot.step(
                pilot.snake.length < self.full_length && self.dice.one_in(self.odds_of_apple),
            );
        }
    }

    /// Wanders on until `manoeuvre` finds room, or gives up.
    fn keep_trying(&mut self, manoeuvre: impl Fn(&mut Pilot) -> bool) -> bool {
        (0..TRIES).any(|_| {
            manoeuvre(&mut self.pilot) || {
                self.wander();
                false
            }
        })
    }

    fn end(&mut self) {
        let length = self.pilot.snake.length;
        match self.dice.roll(1..=3) {
            1 => _ = self.keep_trying(Pilot::bite_tail),
            2 if length > 4 => {
                let perimeter = 2 * self.dice.roll(2..=(length - 1) / 2);
                self.keep_trying(|pilot| pilot.coil(perimeter, pilot.snake.length));
            }
            _ => self.wander(),
        }
        self.pilot.crash();
    }
}

fn describe_ending(puzzle: &Puzzle) -> &'static str {
    let game = Game::play(puzzle);
    let last = game.step(game.ending.end_second);
    match (game.ending.cause, last.heading) {
        (Cause::Body, _) if last.head == last.tail => "bites-tail",
        (Cause::Body, _) => "bites-body",
        (Cause::Wall, Heading::Right) => "hits-right-wall",
        (Cause::Wall, Heading::Down) => "hits-bottom-wall",
        (Cause::Wall, Heading::Left) => "hits-left-wall",
        (Cause::Wall, Heading::Up) => "hits-top-wall",
    }
}
