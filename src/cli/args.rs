//! Arguments that several commands take.

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::value_parser;
use strum::VariantNames;

use super::console;
use crate::suite::{COUNTS, DEFAULT_COUNT, SEEDS, SuiteKind, Test, generate};

#[derive(clap::Args)]
pub struct SuiteArgs {
    /// `hidden` has no samples, and all of its tests change with the seed; `lessons` are tiny games, one rule at a time [default: public]
    #[arg(long)]
    #[arg(value_parser = PossibleValuesParser::new(SuiteKind::VARIANTS).try_map(|name| name.parse::<SuiteKind>()))]
    suite: Option<SuiteKind>,
    /// Chooses the tests that vary [default: 0, or for `hidden` a random one]
    #[arg(long, value_parser = value_parser!(i64).range(SEEDS))]
    seed: Option<i64>,
    /// How many tests, up to 1000; the default covers all the lessons [default: 50]
    #[arg(long, value_parser = value_parser!(i64).range(COUNTS))]
    count: Option<i64>,
}

impl SuiteArgs {
    pub fn has_any_flag(&self) -> bool {
        self.suite.is_some() || self.seed.is_some() || self.count.is_some()
    }

    pub fn generate(&self, seed: i64) -> impl Iterator<Item = Test> + use<> {
        generate(self.suite.unwrap_or_default(), seed, self.count.unwrap_or(DEFAULT_COUNT))
    }

    /// A seed that is drawn at random is reported on standard error.
    pub fn choose_seed(&self) -> anyhow::Result<i64> {
        if let Some(seed) = self.seed {
            return Ok(seed);
        }
        let seed = self.suite.unwrap_or_default().default_seed().context("cannot draw a seed")?;
        if self.suite == Some(SuiteKind::Hidden) {
            console::print_stderr(&format!(
                "drew a seed; to repeat these tests, add --seed {seed}"
            ));
        }
        Ok(seed)
    }
}

#[derive(clap::Args)]
pub struct Address {
    /// The server's address; port 0 takes any free one
    #[arg(long, env = "SNAKE_JUDGE_LISTEN", value_name = "HOST:PORT")]
    #[arg(value_parser = resolve, default_value = "127.0.0.1:8080")]
    pub listen: SocketAddr,
}

fn resolve(address: &str) -> Result<SocketAddr, &'static str> {
    let first = address.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    first.ok_or("expected a host and a port, such as 0.0.0.0:8080")
}

pub fn up_to(max: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max)
}
