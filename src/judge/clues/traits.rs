//! The traits that a test can have.

use super::ClueCode;
use crate::game::{Cause, Event, Heading, Step};
use crate::judge::Trial;
use crate::puzzle::Direction;

/// What is known of one test's right game.
pub struct Facts {
    size: i64,
    apples: i64,
    turns_listed: i64,
    turns_made: i64,
    last_listed_turn: i64,
    last_made_turn: i64,
    last_step: Step,
    /// By the heading before the turn, and its direction.
    has_turned: [[bool; 2]; 4],
}

pub struct Trait {
    pub code: ClueCode,
    /// It completes "the tests in which …".
    pub condition: String,
    pub look_at: &'static str,
    /// The ids of the lessons that test the rule which it blames.
    pub lessons: &'static [&'static str],
    /// Whether it is a bound on some number.
    pub is_bound: bool,
    pub holds: Box<dyn Fn(&Facts) -> bool>,
}

impl Facts {
    pub fn of(trial: &Trial) -> Self {
        let puzzle = &trial.puzzle;
        let made = puzzle.turns_before(trial.answer);
        let (mut has_turned, mut heading) = ([[false; 2]; 4], Heading::Right);
        for turn in made {
            has_turned[heading as usize][turn.direction as usize] = true;
            heading = heading.turned(turn.direction);
        }
        Self {
            size: puzzle.size(),
            apples: puzzle.apples().len() as i64,
            turns_listed: puzzle.turns().len() as i64,
            turns_made: made.len() as i64,
            last_listed_turn: puzzle.last_turn_second().unwrap_or(0),
            last_made_turn: made.last().map_or(0, |turn| turn.second),
            last_step: trial.last_step,
            has_turned,
        }
    }
}

/// The traits that all of `tests` have. Of two that are equally rare, the earlier is the likelier cause.
pub fn traits_of_all(tests: &[&Facts]) -> Vec<Trait> {
    let mut traits = endings();
    traits.extend(turns_made());
    traits.extend(MEASURES.iter().flat_map(|measure| measure.tightest_bounds(tests)));
    traits.retain(|candidate| tests.iter().all(|facts| (candidate.holds)(facts)));
    traits
}

struct Measure {
    code: ClueCode,
    name: &'static str,
    look_at: &'static str,
    value: fn(&Facts) -> i64,
}

static MEASURES: [Measure; 8] = [
    Measure {
        code: ClueCode::GameLength,
        name: "the game's length in seconds",
        look_at: "the limits of the main loop, the depth of any recursion, and work that grows with every second",
        value: |facts| facts.last_step.second,
    },
    Measure {
        code: ClueCode::BoardSize,
        name: "N",
        look_at: "the size of the board's array, and how N and the cells are read and stored",
        value: |facts| facts.size,
    },
    Measure {
        code: ClueCode::SnakeLength,
        name: "the snake's final length",
        look_at: "how the body grows and is stored",
        value: |facts| facts.last_step.length,
    },
    Measure {
        code: ClueCode::AppleCount,
        name: "the number of apples",
        look_at: "how the apples are read and stored",
        value: |facts| facts.apples,
    },
    Measure {
        code: ClueCode::TurnCount,
        name: "the number of turns listed",
        look_at: "how the turns are read and stored",
        value: |facts| facts.turns_listed,
    },
    Measure {
        code: ClueCode::TurnCount,
        name: "the number of turns made",
        look_at: "how the program moves on from one turn to the next",
        value: |facts| facts.turns_made,
    },
    Measure {
        code: ClueCode::TurnSecond,
        name: "the second of the last turn listed",
        look_at: "how a turn's second is read and stored: it has from one to five digits",
        value: |facts| facts.last_listed_turn,
    },
    Measure {
        code: ClueCode::TurnSecond,
        name: "the second of the last turn made",
        look_at: "how a turn's second is read and compared: it has from one to five digits",
        value: |facts| facts.last_made_turn,
    },
];

impl Measure {
    fn tightest_bounds(&self, tests: &[&Facts]) -> [Trait; 2] {
        let Self { code, name, look_at, value } = *self;
        let values = || tests.iter().map(|facts| value(facts));
        let (min, max) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        [
            Trait {
                code,
                condition: format!("{name} is at least {min}"),
                look_at,
                lessons: &[],
                is_bound: true,
                holds: Box::new(move |facts| value(facts) >= min),
            },
            Trait {
                code,
                condition: format!("{name} is at most {max}"),
                look_at,
                lessons: &[],
                is_bound: true,
                holds: Box::new(move |facts| value(facts) <= max),
            },
        ]
    }
}

fn endings() -> Vec<Trait> {
    use Heading::{Down, Left, Right, Up};
    let bite = |what: &str, lessons, is_bitten: fn(&Step) -> bool| Trait {
        code: ClueCode::Ending,
        condition: format!("the snake ends by hitting {what}"),
        look_at: "which cells count as body when the head moves, and when the tail's cell is freed",
        lessons,
        is_bound: false,
        holds: Box::new(move |facts| {
            facts.last_step.event == Event::Crash(Cause::Body) && is_bitten(&facts.last_step)
        }),
    };
    let wall = |what: &str, headings: &'static [Heading]| Trait {
        code: ClueCode::Ending,
        condition: format!("the snake ends by hitting {what}"),
        look_at: "the check for walls: it has to cover the row and the column, and come before any use of the cell",
        lessons: &["several_turns"],
        is_bound: false,
        holds: Box::new(|facts| {
            facts.last_step.event == Event::Crash(Cause::Wall)
                && headings.contains(&facts.last_step.heading)
        }),
    };
    vec![
        bite("its tail", &["tail_bite"], |last| last.head == last.tail),
        bite("its body, but not its tail", &["body_bite"], |last| last.head != last.tail),
        bite("itself", &["body_bite", "tail_bite"], |_| true),
        wall("the right wall", &[Right]),
        wall("the bottom wall", &[Down]),
        wall("the left wall", &[Left]),
        wall("the top wall", &[Up]),
        wall("the left or the right wall", &[Left, Right]),
        wall("the top or the bottom wall", &[Up, Down]),
        wall("the bottom or the right wall", &[Down, Right]),
        wall("the top or the left wall", &[Up, Left]),
        wall("a wall", &Heading::CLOCKWISE),
    ]
}

fn turns_made() -> Vec<Trait> {
    let mut traits = vec![Trait {
        code: ClueCode::AfterLastTurn,
        condition: "the game goes on after the last turn".to_owned(),
        look_at: "what the program does once the list of turns is used up",
        lessons: &["after_last_turn", "body_after_last_turn"],
        is_bound: false,
        holds: Box::new(|facts| facts.turns_made == facts.turns_listed),
    }];
    for heading in Heading::CLOCKWISE {
        for direction in [Direction::Left, Direction::Right] {
            traits.push(Trait {
                code: ClueCode::TurnMade,
                condition: format!(
                    "the snake turns {} while heading {heading}",
                    direction.letter()
                ),
                look_at: "the code for that turn",
                lessons: &["several_turns"],
                is_bound: false,
                holds: Box::new(move |facts| {
                    facts.has_turned[heading as usize][direction as usize]
                }),
            });
        }
    }
    traits
}
