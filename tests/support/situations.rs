//! The situations in which a program may make a slip.

use super::slips::Moment;

pub struct Situation {
    pub name: String,
    pub holds: Box<dyn Fn(&Moment) -> bool + Sync>,
}

/// `when!(m: TEST, …)` is a situation for each test of the moment `m`.
/// `when!(m, x in VALUES: TEST, …)` is one for each test and each value of `x`.
macro_rules! when {
    ($m:ident: $($test:expr),+ $(,)?) => {
        vec![$(Situation { name: stringify!($test).to_owned(), holds: Box::new(|$m| $test) }),+]
    };
    ($m:ident, $x:ident in $values:tt: $($test:expr),+ $(,)?) => {
        Vec::from_iter($values.into_iter().flat_map(|$x: i64| {
            [$(Situation {
                name: format!("{}, with {} = {}", stringify!($test), stringify!($x), $x),
                holds: Box::new(move |$m| $test),
            }),+]
        }))
    };
}

fn joined<const N: usize>(lists: [Vec<Situation>; N]) -> Vec<Situation> {
    lists.into_iter().flatten().collect()
}

/// Whether the cell lies along the wall that this heading leads to.
fn is_at_wall(m: &Moment, heading: i64) -> bool {
    [m.col == m.size, m.row == m.size, m.col == 1, m.row == 1][heading as usize]
}

/// Every hidden suite catches every slip that can go wrong in one of these 38.
#[rustfmt::skip]
pub fn basic() -> Vec<Situation> {
    joined([
        when!(m, x in [1, 2, 3, 4, 5]: m.length == x),
        when!(m, x in [2, 3, 4, 100]: m.size == x),
        when!(m, x in [0, 1, 2, 3]: m.heading == x),
        when!(m, x in [0, 1, 2]: m.laid == x),
        when!(m, x in [0, 1, 100]: m.apples == x),
        when!(m, x in [1, 100]: m.turns == x),
        when!(m:
            m.row == 1, m.col == 1, m.row == m.size, m.col == m.size,
            (m.row, m.col) == (1, 1), (m.row, m.col) == (1, m.size),
            (m.row, m.col) == (m.size, 1), (m.row, m.col) == (m.size, m.size),
            m.length > 64, m.second == 1, m.second > 5000, m.turns_made == 0, m.turns_made == m.turns,
            m.has_eaten, m.has_turned, m.turn.is_some(), m.laid == 3 && m.has_turned,
        ),
    ])
}

/// Situations that are as simple as the basic ones.
#[rustfmt::skip]
pub fn simple() -> Vec<Situation> {
    joined([
        when!(m, x in [6, 7, 8, 9, 10, 100, 101]: m.length == x),
        when!(m, x in [5, 6, 7, 8, 10, 99]: m.size == x),
        when!(m, x in [2, 3, 4, 5]: m.apples == x, m.turns == x, m.second == x),
        when!(m, x in [0, 1, 2, 3]: m.eaten == x, m.heading == x && m.has_turned, m.heading == x && m.turn.is_some()),
        when!(m, x in [1, 2, 3]: m.turns_made == x),
        when!(m, x in [2, 3, 100]: m.row == x, m.col == x),
        when!(m, x in [0, 1]: m.length % 2 == x, m.size % 2 == x, m.second % 2 == x, m.turns_made % 2 == x),
        when!(m, x in [8, 16, 32]: m.length > x),
        // The sizes are kept apart, so that several games have a body that matters after the last turn.
        when!(m, x in [0, 1, 2, 3]: m.turns_made == m.turns && m.size % 4 == x),
        when!(m, x in [10, 64]: m.size > x, m.row > x, m.col > x, m.apples > x, m.turns > x, m.turns_made > x),
        when!(m, x in [10, 100, 255, 1000]: m.second > x),
        when!(m, x in [-1, 3]: m.laid == x),
        when!(m:
            m.row == m.col, m.row > m.col, m.row < m.col, m.row + m.col == m.size + 1,
            m.row == m.size - 1, m.col == m.size - 1, m.row > m.size, m.col > m.size, m.row < 1, m.col < 1,
            m.row.min(m.col) > 1 && m.row.max(m.col) < m.size, (m.row, m.col) == (2, 2),
            (m.row, m.col) == (1, 2), (m.row, m.col) == (2, 1),
            m.length == m.size, m.length > m.size, m.second == m.size, m.second > m.size * m.size,
            m.eaten == m.apples, m.eaten == m.apples - 1, m.eaten < m.apples, m.apples > m.size,
            m.turns_made == m.turns - 1, m.turns_made < m.turns, m.apples == m.turns,
            m.turn == Some('L'), m.turn == Some('D'), m.last_turn == Some('L'), m.last_turn == Some('D'),
            m.turn.is_some() && m.turn == m.last_turn, m.turn.is_some() && m.turn != m.last_turn,
            m.eats, m.eats && m.has_eaten, m.eats && m.has_turned, m.eats && m.turn.is_some(),
            m.has_eaten && m.has_turned, m.has_eaten && m.turn.is_some(), m.has_turned && m.turn.is_some(),
            !m.has_turned, m.laid == m.heading, m.laid == (m.heading + 2) % 4,
            // The first turn is L, at second 1 or in the last column.
            m.turns_made == 1 && m.row == 0 && m.second == 2, m.turns_made == 1 && m.row == 0 && m.col == m.size,
        ),
    ])
}

/// Rarer values, and two conditions at once.
#[rustfmt::skip]
pub fn rare() -> Vec<Situation> {
    joined([
        when!(m, x in [11, 12, 16, 20, 32, 50, 64]: m.length == x),
        when!(m, x in [9, 12, 16, 20, 50, 64]: m.size == x),
        when!(m, x in [6, 7, 8, 10, 99]: m.apples == x, m.turns == x),
        when!(m, x in [6, 7, 8, 9, 10, 100]: m.second == x),
        when!(m, x in [4, 5, 6, 8, 10, 99, 100]: m.turns_made == x),
        when!(m, x in [4, 5, 6, 7, 8, 10, 50]: m.row == x, m.col == x),
        when!(m, x in [0, 1, 2, 3]:
            m.heading == x && m.row == 1, m.heading == x && m.col == 1,
            m.heading == x && m.row == m.size, m.heading == x && m.col == m.size,
            m.heading == x && m.turn == Some('L'), m.heading == x && m.turn == Some('D'),
            m.heading == x && m.last_turn == Some('L'), m.heading == x && m.last_turn == Some('D'),
            m.heading == x && m.has_eaten, m.heading == x && m.eats, m.heading == x && m.turns_made == m.turns,
            m.laid == x && m.has_turned, m.laid == x && !m.has_turned, m.laid == x && m.has_eaten,
            m.laid == x && m.turn.is_some(),
            is_at_wall(m, x) && m.has_turned, is_at_wall(m, x) && m.turn.is_some(),
            is_at_wall(m, x) && m.has_eaten, is_at_wall(m, x) && m.eats,
        ),
        when!(m, x in [1, 2, 3, 4]: m.length == x && m.has_turned, m.length == x && m.turns_made == m.turns),
        when!(m:
            m.length == m.size * m.size, m.length == m.size * m.size - 1, m.second == m.length,
            m.has_turned && m.turns_made == m.turns, m.has_eaten && m.turns_made == m.turns,
            m.has_eaten && m.eaten == m.apples, m.has_turned && m.last_turn == Some('L'),
            m.has_turned && m.last_turn == Some('D'), m.second % 10 == 0, m.apples > m.turns,
        ),
    ])
}
