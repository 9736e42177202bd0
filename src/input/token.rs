//! The two kinds of value in a puzzle, as both formats spell them.

use crate::puzzle::Direction;

/// A direction as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letter {
    L,
    D,
    R,
}

impl Letter {
    pub fn parse(token: &[u8]) -> Option<Self> {
        match token {
            b"L" | b"l" => Some(Self::L),
            b"D" | b"d" => Some(Self::D),
            b"R" | b"r" => Some(Self::R),
            _ => None,
        }
    }

    pub fn direction(self) -> Direction {
        match self {
            Self::L => Direction::Left,
            Self::D | Self::R => Direction::Right,
        }
    }
}

/// Digits after an optional sign. It saturates, so that a huge number meets a limit's message.
#[inline]
pub fn parse_integer(token: &[u8]) -> Option<i64> {
    let (sign, digits) = match token {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0_i64, |value, byte| {
        let digit = byte.is_ascii_digit().then(|| i64::from(byte - b'0'))?;
        Some(value.saturating_mul(10).saturating_add(sign * digit))
    })
}

/// White space, and the two invisible characters that copying and concatenating leave behind.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}
