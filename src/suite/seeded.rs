//! Random games in which the snake is steered to live, eat, graze its tail and die in every way.

use super::Test;
use super::random::Random;
use super::recorder::Recorder;
use crate::game::{Cause, Game, Heading};
use crate::puzzle::{Direction, OFFICIAL, Puzzle};

/// Turns that the wandering leaves for the graze and the ending.
const TURNS_KEPT_BACK: i64 = 14;
const TRIES: usize = 6;

pub fn endless(seed: i64) -> impl Iterator<Item = Test> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || game(&mut random)).flatten()
}

fn game(random: &mut Random) -> Option<Test> {
    let sizes = random.pick(&[3..=6, 7..=15, 7..=15, 16..=50, 51..=99, 100..=100]);
    let size = random.in_range(sizes);
    let mut game = RandomGame {
        recorder: Recorder::new(size),
        longest_leg: random.pick(&[3, size / 2 + 1, size, size]),
        full_length: random.in_range(1..=(size * size / 4).min(97)),
        odds_of_apple: random.pick(&[1, 2, 5, 20]),
        random,
    };

    for _ in 0..game.random.in_range(1..=game.recorder.turns_left() - TURNS_KEPT_BACK) {
        game.wander();
    }
    let has_grazed = game.keep_trying(Recorder::graze_tail);
    game.end();

    let RandomGame { mut recorder, random, .. } = game;
    let mut second = recorder.snake.second - 1;
    for _ in 0..random.pick(&[0, 0, 1, 5, 100]) {
        second += random.in_range(1..=(OFFICIAL.second.end() - second) / 20 + 1);
        recorder.list_turn(second, random.pick(&[Direction::Left, Direction::Right]));
    }
    recorder.add_uneaten_apples(random.pick(&[0, 3, 20, 100]), random);
    let puzzle = recorder.finish(random)?;
    let graze = if has_grazed { "grazes-tail-and-" } else { "" };
    Some(Test { name: format!("seeded-{graze}{}", describe_ending(&puzzle)), puzzle })
}

struct RandomGame<'a> {
    recorder: Recorder,
    random: &'a mut Random,
    longest_leg: i64,
    /// The snake eats until it is this long.
    full_length: i64,
    odds_of_apple: i64,
}

impl RandomGame<'_> {
    /// Turns to a side that has room, if one has, and goes some way.
    fn wander(&mut self) {
        let recorder = &mut self.recorder;
        let room =
            |direction| recorder.room(recorder.snake.heading.turned(direction), self.longest_leg);
        let (left, right) = (room(Direction::Left), room(Direction::Right));
        if left + right > 0 {
            let goes_left = self.random.in_range(1..=left + right) <= left;
            recorder.turn(if goes_left { Direction::Left } else { Direction::Right });
        }
        for _ in 0..self.random.in_range(1..=self.longest_leg) {
            if recorder.room(recorder.snake.heading, 1) == 0 {
                break;
            }
            recorder.step(
                recorder.snake.length < self.full_length && self.random.one_in(self.odds_of_apple),
            );
        }
    }

    /// Wanders on until `manoeuvre` finds room, or gives up.
    fn keep_trying(&mut self, manoeuvre: impl Fn(&mut Recorder) -> bool) -> bool {
        for _ in 0..TRIES {
            if manoeuvre(&mut self.recorder) {
                return true;
            }
            self.wander();
        }
        false
    }

    fn end(&mut self) {
        let length = self.recorder.snake.length;
        match self.random.in_range(1..=3) {
            1 => _ = self.keep_trying(Recorder::bite_tail),
            2 if length > 4 => {
                let perimeter = 2 * self.random.in_range(2..=(length - 1) / 2);
                self.keep_trying(|recorder| recorder.make_loop(perimeter, recorder.snake.length));
            }
            _ => self.wander(),
        }
        self.recorder.crash();
    }
}

pub fn describe_ending(puzzle: &Puzzle) -> &'static str {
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
