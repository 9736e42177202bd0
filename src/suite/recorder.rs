//! Writes a puzzle by playing it: each turn is recorded, and an apple is placed as the head arrives.

use super::random::Random;
use crate::game::{Event, Heading, Rules, Stepper};
use crate::puzzle::{Cell, Direction, OFFICIAL, Puzzle, Turn};

const MAX_APPLES: usize = *OFFICIAL.apples.end() as usize;
const MAX_TURNS: usize = *OFFICIAL.turns.end() as usize;

/// A recorder never writes an unofficial puzzle: an apple or a turn that would make one is left out.
#[derive(Clone)]
pub struct Recorder {
    pub snake: Stepper,
    pub is_alive: bool,
    size: i64,
    apples: Vec<Cell>,
    turns: Vec<Turn>,
    path: Vec<Cell>,
}

impl Recorder {
    pub fn new(size: i64) -> Self {
        let snake = Stepper::new(size, Rules::REAL);
        Self { snake, is_alive: true, size, apples: vec![], turns: vec![], path: vec![Cell::START] }
    }

    /// Moves one cell. If `eats`, an apple is there, unless the snake has been there before.
    pub fn step(&mut self, eats: bool) {
        if !self.is_alive {
            return;
        }
        let cell = self.snake.ahead();
        if eats && self.snake.is_untouched(cell) && self.apples.len() < MAX_APPLES {
            self.snake.place_apple(cell);
            self.apples.push(cell);
        }
        self.is_alive = !matches!(self.snake.advance(), Event::Crash(_));
        self.path.push(cell);
    }

    pub fn turn(&mut self, direction: Direction) {
        if self.is_alive && self.list_turn(self.snake.second, direction) {
            self.snake.turn(direction);
        }
    }

    pub fn turns_left(&self) -> i64 {
        (MAX_TURNS - self.turns.len()) as i64
    }

    /// How many cells are free if the snake heads that way now, up to `max`.
    pub fn room(&self, heading: Heading, max: i64) -> i64 {
        let cells = (1..=max).map(|steps| heading.advance(self.snake.head, steps));
        cells.take_while(|&cell| self.snake.obstacle(cell).is_none()).count() as i64
    }

    pub fn cells_to_wall(&self) -> i64 {
        let ahead = (1..).map(|steps| self.snake.heading.advance(self.snake.head, steps));
        ahead.take_while(|cell| cell.is_on_board(self.size)).count() as i64
    }

    /// Loops onto the cell that the tail has just left. A snake one cell longer would die.
    ///
    /// A loop on a grid has an even number of cells, so the snake may have to eat on the way.
    pub fn graze_tail(&mut self) -> bool {
        let length = (self.snake.length | 1).max(3);
        self.make_loop(length + 1, length)
    }

    /// Loops onto the tail. A snake one cell shorter would live.
    pub fn bite_tail(&mut self) -> bool {
        let length = (self.snake.length + self.snake.length % 2).max(4);
        self.make_loop(length, length)
    }

    /// Goes round a rectangle of `perimeter` cells back to this one, if one fits, and eats on its
    /// last cells to reach `length`: the second at which the snake grows then matters too.
    pub fn make_loop(&mut self, perimeter: i64, length: i64) -> bool {
        use Direction::{Left, Right};
        let (half, meals) = (perimeter / 2, length - self.snake.length);
        if self.turns_left() < 4 {
            return false;
        }
        for narrow in (1..=half / 2).rev() {
            for sides in [[narrow, half - narrow], [half - narrow, narrow]] {
                for (lead, spin) in
                    [(None, Right), (None, Left), (Some(Right), Left), (Some(Left), Right)]
                {
                    if let Some(recorder) = self.try_rectangle(lead, spin, sides, meals) {
                        *self = recorder;
                        return true;
                    }
                }
            }
        }
        false
    }

    fn try_rectangle(
        &self,
        lead: Option<Direction>,
        spin: Direction,
        [first, second]: [i64; 2],
        meals: i64,
    ) -> Option<Self> {
        let heading = lead.map_or(self.snake.heading, |lead| self.snake.heading.turned(lead));
        let far_corner =
            heading.turned(spin).advance(heading.advance(self.snake.head, first), second);
        let mut recorder = far_corner.is_on_board(self.size).then(|| self.clone())?;
        let mut cells_left = 2 * (first + second);
        for (turn, steps) in
            [(lead, first), (Some(spin), second), (Some(spin), first), (Some(spin), second)]
        {
            if let Some(direction) = turn {
                recorder.turn(direction);
            }
            for _ in 0..steps {
                cells_left -= 1;
                if !recorder.is_alive {
                    return None;
                }
                recorder.step(cells_left <= meals);
            }
        }
        let has_closed = recorder.snake.head == self.snake.head;
        (has_closed && recorder.snake.length == self.snake.length + meals).then_some(recorder)
    }

    /// Goes straight on to the end of the game.
    pub fn crash(&mut self) {
        while self.is_alive {
            self.step(false);
        }
    }

    /// Lists a turn, unless it is out of order or out of bounds. After the crash it is never made.
    pub fn list_turn(&mut self, second: i64, direction: Direction) -> bool {
        let is_legal = self.turns_left() > 0
            && OFFICIAL.second.contains(&second)
            && self.turns.last().is_none_or(|last| last.second < second);
        if is_legal {
            self.turns.push(Turn { second, direction });
        }
        is_legal
    }

    /// After the crash, adds up to `count` apples that are never eaten: beside the path, on the
    /// rim and anywhere. A program that confuses two cells grows on them.
    pub fn add_uneaten_apples(&mut self, count: usize, random: &mut Random) {
        let total = MAX_APPLES.min(self.apples.len() + count);
        for _ in 0..20 * count {
            let mut any = || random.in_range(1..=self.size);
            let (row, col) = (any(), any());
            let rim = random.pick(&[1, self.size]);
            let beside = random.pick(&Heading::CLOCKWISE).advance(random.pick(&self.path), 1);
            let anywhere = Cell { row, col };
            let cell = random.pick(&[
                beside,
                beside,
                anywhere,
                Cell { row: rim, col },
                Cell { row, col: rim },
            ]);
            if self.apples.len() < total
                && self.snake.is_untouched(cell)
                && !self.apples.contains(&cell)
            {
                self.apples.push(cell);
            }
        }
    }

    /// After the crash, lays apples on the `count` cells below the start, if the snake never went there.
    pub fn add_apples_below_the_start(&mut self, count: i64) {
        for cell in (1..=count).map(|steps| Heading::Down.advance(Cell::START, steps)) {
            if self.snake.is_untouched(cell) && !self.apples.contains(&cell) {
                self.apples.push(cell);
            }
        }
    }

    /// The puzzle, with its apples in no useful order.
    pub fn finish(mut self, random: &mut Random) -> Option<Puzzle> {
        random.shuffle(&mut self.apples);
        Puzzle::new(self.size, &self.apples, &self.turns).filter(Puzzle::is_official)
    }
}
