//! How a game ended and, on request, a page of its trace.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::{CaseResult, error_line};
use crate::diagnostic::Diagnostic;
use crate::game::{Ending, Game, Step};
use crate::input::{Named, Reading};
use crate::puzzle::{Direction, Puzzle};

/// The part of a trace that is asked for.
#[derive(Clone, Copy)]
pub struct TraceRange {
    pub from: i64,
    pub limit: i64,
}

impl TraceRange {
    pub const FROM: RangeInclusive<i64> = 1..=i64::MAX;
    /// One page holds the longest official game.
    pub const PAGE_STEPS: i64 = 10_000;

    /// Giving either number implies a trace.
    pub fn requested(trace: bool, from: Option<i64>, limit: Option<i64>) -> Option<Self> {
        (trace || from.is_some() || limit.is_some())
            .then(|| Self { from: from.unwrap_or(1), limit: limit.unwrap_or(Self::PAGE_STEPS) })
    }
}

#[derive(Serialize)]
pub struct Simulation {
    #[serde(flatten)]
    pub ending: Ending,
    pub warnings: Vec<Diagnostic>,
    #[serde(flatten)]
    trace: Option<Trace>,
}

#[derive(Serialize)]
struct Trace {
    #[serde(rename = "trace")]
    steps: Steps,
    #[serde(rename = "trace_next")]
    next: Option<i64>,
    #[serde(skip)]
    limit: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<Puzzle>,
}

/// Steps are worked out as they are written, so a page takes no memory before then.
struct Steps {
    game: Game,
    seconds: RangeInclusive<i64>,
}

impl Steps {
    fn iter(&self) -> impl Iterator<Item = Step> {
        self.seconds.clone().map(|second| self.game.step(second))
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Simulation {
    pub fn new(game: Game, reading: Reading, range: Option<TraceRange>) -> Self {
        let ending = game.ending;
        let trace = range.map(|TraceRange { from, limit }| {
            let last = from.saturating_add(limit - 1).min(ending.end_second);
            Trace {
                steps: Steps { game, seconds: from..=last },
                next: (last < ending.end_second).then_some(last + 1),
                limit,
                puzzle: (from == 1).then_some(reading.puzzle),
            }
        });
        Self { ending, warnings: reading.warnings, trace }
    }

    pub fn next_page(&self) -> Option<TraceRange> {
        let trace = self.trace.as_ref()?;
        Some(TraceRange { from: trace.next?, limit: trace.limit })
    }
}

/// The trace, if any, as a tab-separated table; then the answer alone on the last line.
impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(trace) = &self.trace {
            writeln!(
                f,
                "second\thead_row\thead_col\ttail_row\ttail_col\tlength\theading\tevent\tturn"
            )?;
            for Step { second, head, tail, length, heading, event, turn } in trace.steps.iter() {
                let turn = turn.map_or('-', Direction::letter);
                write!(f, "{second}\t{}\t{}\t{}\t{}\t", head.row, head.col, tail.row, tail.col)?;
                writeln!(f, "{length}\t{heading}\t{event}\t{turn}")?;
            }
        }
        writeln!(f, "{}", self.ending.end_second)
    }
}

#[derive(Serialize)]
pub struct SimulationBatch {
    results: Vec<CaseResult<Simulation>>,
}

impl SimulationBatch {
    pub fn new(cases: Vec<Named<Simulation>>) -> Self {
        Self { results: cases.into_iter().map(CaseResult::new).collect() }
    }
}

/// One line a case: the answer, or `error: …`.
impl fmt::Display for SimulationBatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for result in &self.results {
            result.answer.iter().try_for_each(|simulation| simulation.fmt(f))?;
            result
                .error
                .iter()
                .try_for_each(|error| f.write_str(&error_line(error.code, &error.detail)))?;
        }
        Ok(())
    }
}
