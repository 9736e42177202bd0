//! A JSON pointer (RFC 6901) that allocates nothing until it is shown.

use std::fmt;

use crate::diagnostic::Place;
use crate::quote::excerpt;

/// The deepest value that is read is `/cases/0/input/apples/0/row`.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    steps: [Step; MAX_DEPTH],
    depth: usize,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Key(&'static str),
    Index(usize),
}

impl Pointer {
    pub const ROOT: Self = Self { steps: [Step::Index(0); MAX_DEPTH], depth: 0 };

    pub fn key(self, key: &'static str) -> Self {
        self.then(Step::Key(key))
    }

    pub fn index(self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    pub fn place(&self) -> Place {
        Place::pointer(self.to_string())
    }

    /// The place of a key that the user made up. One that is unfit to show gets its object's.
    pub fn place_of_key(&self, key: &str) -> Place {
        if excerpt(key) != key {
            return self.place();
        }
        Place::pointer(format!("{self}/{}", key.replace('~', "~0").replace('/', "~1")))
    }

    fn then(mut self, step: Step) -> Self {
        self.steps[self.depth] = step;
        self.depth += 1;
        self
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.steps[..self.depth].iter().try_for_each(|step| match step {
            Step::Key(key) => write!(f, "/{key}"),
            Step::Index(index) => write!(f, "/{index}"),
        })
    }
}
