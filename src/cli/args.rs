//! Arguments that several commands take.

use std::net::{SocketAddr, ToSocketAddrs};

use clap::builder::RangedU64ValueParser;
use clap::value_parser;

use crate::suite::{COUNTS, DEFAULT_COUNT, SEEDS};

#[derive(clap::Args)]
pub struct SuiteArgs {
    /// Chooses the games that follow the designed cases
    #[arg(long, default_value_t = 0, value_parser = value_parser!(i64).range(SEEDS))]
    pub seed: i64,
    /// How many tests, up to 1000
    #[arg(long, default_value_t = DEFAULT_COUNT, value_parser = value_parser!(i64).range(COUNTS))]
    pub count: i64,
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
