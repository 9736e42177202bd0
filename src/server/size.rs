//! The three sizes of request. Each has workers and memory of its own.

/// Holds any official puzzle.
pub const MAX_SMALL_BYTES: usize = 8 << 10;
/// Holds the judge batch of a suite of 50, with some kilobytes of output for each test.
pub const MAX_ORDINARY_BODY_BYTES: usize = 512 << 10;
/// Holds a suite of 50, or the verdicts on it. A socket's buffers take this much at once.
const MAX_ORDINARY_REPLY_BYTES: usize = 128 << 10;
const MAX_ORDINARY_TESTS: i64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// So small that it counts as part of its connection, and not against the memory budget.
    Small,
    Ordinary,
    Large,
}

impl Size {
    pub fn of_body(bytes: usize) -> Self {
        Self::of_bytes(bytes, MAX_ORDINARY_BODY_BYTES)
    }

    pub fn of_reply(bytes: usize) -> Self {
        Self::of_bytes(bytes, MAX_ORDINARY_REPLY_BYTES)
    }

    pub fn of_suite(tests: i64) -> Self {
        if tests <= MAX_ORDINARY_TESTS { Self::Ordinary } else { Self::Large }
    }

    fn of_bytes(bytes: usize, max_ordinary: usize) -> Self {
        if bytes <= MAX_SMALL_BYTES {
            Self::Small
        } else if bytes <= max_ordinary {
            Self::Ordinary
        } else {
            Self::Large
        }
    }
}
