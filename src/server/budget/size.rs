//! The sizes of bodies and replies. Each size has memory of its own, so that large ones can't keep
//! small ones out.

/// Holds any official puzzle, or its game. This much is not counted: every connection may have it.
pub const MAX_UNCOUNTED_BYTES: usize = 16 << 10;
/// Holds a suite of 50, its judge batch, or the verdicts on it.
const MAX_SMALL_BYTES: usize = 128 << 10;
/// Holds that batch with some kilobytes of output for each test.
const MAX_MEDIUM_BYTES: usize = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Medium,
    Large,
}

impl Size {
    pub fn of(bytes: usize) -> Self {
        if bytes <= MAX_SMALL_BYTES {
            Self::Small
        } else if bytes <= MAX_MEDIUM_BYTES {
            Self::Medium
        } else {
            Self::Large
        }
    }

    pub fn max_bytes(self) -> usize {
        match self {
            Self::Small => MAX_SMALL_BYTES,
            Self::Medium => MAX_MEDIUM_BYTES,
            Self::Large => usize::MAX,
        }
    }
}
