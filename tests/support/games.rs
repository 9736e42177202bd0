//! Seeded games. Random turns die within seconds, so the snake is steered around what is ahead.

use std::collections::{BTreeSet, VecDeque};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::plain::{Cell, Input, MOVES, turned};

pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// A game within the official bounds.
pub fn official(seed: u64) -> Input {
    steered(seed, 100)
}

/// A game with from 1 to `most` turns, and at most that many apples.
pub fn steered(seed: u64, most: usize) -> Input {
    let mut random = Random::new(seed);
    let size: i64 = random.pick(&[2, 3, 3, 4, 4, 5, 6, 8, 12, 20, 40, 100]);
    let mut cell =
        || (1 + random.below(size as usize) as i64, 1 + random.below(size as usize) as i64);
    let scattered: Vec<Cell> = (0..most.min((size * size * 2) as usize)).map(|_| cell()).collect();
    let kept = &scattered[..random.below(scattered.len() + 1)];
    let mut uneaten: BTreeSet<Cell> = kept.iter().copied().filter(|&cell| cell != (1, 1)).collect();
    let mut input = Input { size, apples: uneaten.iter().copied().collect(), turns: Vec::new() };
    for index in 1..input.apples.len() {
        input.apples.swap(index, random.below(index + 1));
    }

    let (turns, restlessness) = (1 + random.below(most), random.pick(&[2, 3, 8, 30]));
    let (mut snake, mut heading) = (VecDeque::from([(1, 1)]), 0);
    for second in 1.. {
        let ahead = |snake: &VecDeque<Cell>, way: usize| {
            (snake[0].0 + MOVES[way].0, snake[0].1 + MOVES[way].1)
        };
        let is_safe = |snake: &VecDeque<Cell>, way| {
            let cell = ahead(snake, way);
            (1..=size).contains(&cell.0) && (1..=size).contains(&cell.1) && !snake.contains(&cell)
        };
        if !is_safe(&snake, heading) || input.turns.len() == turns {
            break;
        }
        snake.push_front(ahead(&snake, heading));
        if !uneaten.remove(&snake[0]) {
            snake.pop_back();
        }
        if !is_safe(&snake, heading) || random.below(restlessness) == 0 {
            let mut letters = random.pick(&[['L', 'D'], ['D', 'L']]).into_iter();
            let is_careless = random.below(60) == 0;
            let is_tail = |way| snake.len() > 1 && snake.back() == Some(&ahead(&snake, way));
            let letter = letters.find(|&letter| {
                let way = turned(heading, letter);
                is_careless || is_safe(&snake, way) || (is_tail(way) && random.below(2) == 0)
            });
            if let Some(letter) = letter {
                input.turns.push((second, letter));
                heading = turned(heading, letter);
            }
        }
    }
    if input.turns.is_empty() || (input.turns.len() < most && random.below(4) == 0) {
        input.turns.push(((100 * most - random.below(2)) as i64, 'L'));
    }
    input
}
