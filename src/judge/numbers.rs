//! The integers in an output that has other text too, by their places.

/// How many integers are kept from each end of an output.
pub const KEPT: usize = 8;

/// Where a program that prints more than its answer puts that answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerAt {
    /// Nothing follows it.
    End,
    LastLineOfItsOwn,
    FirstLineOfItsOwn,
    /// After this many other numbers.
    FromStart(usize),
    /// Before this many other numbers.
    FromEnd(usize),
    /// The runs show no place. It counts only where an output leaves no doubt.
    Unknown,
}

#[derive(Clone)]
pub struct Numbers {
    at_end: Option<i64>,
    last_line: Option<i64>,
    first_line: Option<i64>,
    /// A number that is no plain integer, such as `9.0`, is `None`.
    from_start: Vec<Option<i64>>,
    from_end: Vec<Option<i64>>,
    /// Its last two words are numbers, as in a row of a board.
    ends_with_a_list: bool,
}

impl Numbers {
    pub fn in_text(text: &str) -> Self {
        let own_lines = || text.lines().filter_map(|line| plain_integer(line.trim()));
        let numbers = || {
            let pieces = text.split(|character| !matches!(character, '0'..='9' | '.' | '-' | '+'));
            let with_digits =
                pieces.filter(|piece| piece.bytes().any(|byte| byte.is_ascii_digit()));
            with_digits.map(|piece| {
                plain_integer(piece.trim_start_matches("..").trim_end_matches(['.', '-']))
            })
        };
        let last_line = text.lines().next_back().unwrap_or_default();
        let mut last_words = last_line.rsplit([' ', '\t', ',']).filter(|word| !word.is_empty());
        Self {
            at_end: last_number(text),
            last_line: own_lines().next_back(),
            first_line: own_lines().next(),
            from_start: numbers().take(KEPT).collect(),
            from_end: numbers().rev().take(KEPT).collect(),
            ends_with_a_list: last_words.nth(1).and_then(plain_integer).is_some(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.from_start.is_empty()
    }

    pub fn at(&self, place: AnswerAt, answer: i64) -> Option<i64> {
        match place {
            AnswerAt::End => self.at_end,
            AnswerAt::LastLineOfItsOwn => self.last_line,
            AnswerAt::FirstLineOfItsOwn => self.first_line,
            AnswerAt::FromStart(before) => *self.from_start.get(before)?,
            AnswerAt::FromEnd(after) => *self.from_end.get(after)?,
            AnswerAt::Unknown => match self.from_start[..] {
                [only] => only,
                // It may be the answer and then the state, or the input and then a wrong answer.
                [Some(first), ..] if first == answer => self.at_end.filter(|&last| last == answer),
                _ => self.at_end.filter(|_| !self.ends_with_a_list),
            },
        }
    }
}

/// `str::parse` would accept `+9` and `09`, which other judges reject.
pub(super) fn is_plain_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    text == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit))
}

fn plain_integer(text: &str) -> Option<i64> {
    is_plain_integer(text.as_bytes()).then(|| text.parse().ok())?
}

fn last_number(text: &str) -> Option<i64> {
    let before_digits = text.trim_end_matches(|character: char| character.is_ascii_digit());
    let before = before_digits.strip_suffix('-').unwrap_or(before_digits);
    // These digits would end `9.0`, `1,000` or `1e3`, which are other numbers.
    let before_mark = before.strip_suffix(['.', ',', 'e', 'E']);
    let ends_another = before_mark
        .is_some_and(|rest| rest.ends_with(|character: char| character.is_ascii_digit()));
    plain_integer(&text[before.len()..]).filter(|_| !ends_another && before != "+")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_is_found_behind_any_text() {
        for (text, number) in [
            ("9", Some(9)),
            ("[1, 2]\n9\n", Some(9)),
            ("Enter N: answer=-1", Some(-1)),
            ("답:12", Some(12)),
            ("9 seconds", None),
            ("9.0", None),
            ("1,234", None),
            ("debug 09", None),
            ("+9", None),
        ] {
            assert_eq!(last_number(text.trim()), number, "{text}");
        }
    }

    #[test]
    fn with_no_known_place_only_a_clear_answer_is_picked() {
        for (text, number) in [
            ("The game ends after 4 seconds.", Some(4)),
            ("4초", Some(4)),
            ("start\n4\ndone", Some(4)),
            ("1 2\n1 3\n4", Some(4)),
            ("4\n[(1, 2), (1, 3)]", None),
            ("4\n0 0 1", None),
            ("9\nlength 1", None),
            ("took 9.0 s", None),
        ] {
            assert_eq!(Numbers::in_text(text).at(AnswerAt::Unknown, 9), number, "{text}");
        }
    }
}
