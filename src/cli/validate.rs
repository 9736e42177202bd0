use std::path::{Path, PathBuf};

use super::protocol::{JURY_FAULT, KATTIS_ACCEPT, KATTIS_REJECT, Protocol};
use super::{ERROR, NEGATIVE, SUCCESS, console};
use crate::input::{self, Source};
use crate::report::Validation;

/// Check that files are legal official tests, to the byte
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes, for valid and invalid: 0 and 1; testlib 0 and 3; kattis 42 and 43.

Examples:
  snake-judge validate tests/*.in
  snake-judge validate --protocol kattis < 1.in")]
pub struct ValidateArgs {
    /// Use another judge's exit codes
    #[arg(long)]
    protocol: Option<Protocol>,
    /// The tests, of up to 64 MiB; `-` or none is standard input, and kattis reads nothing else
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &ValidateArgs) -> u8 {
    let (valid, invalid, unreadable) = match args.protocol {
        None => (SUCCESS, NEGATIVE, ERROR),
        Some(Protocol::Testlib) => (SUCCESS, JURY_FAULT, JURY_FAULT),
        Some(Protocol::Kattis) => (KATTIS_ACCEPT, KATTIS_REJECT, ERROR),
    };
    // Kattis passes a package's own words, such as `max_n=100`, where files would stand.
    let files = if args.files.is_empty() || args.protocol == Some(Protocol::Kattis) {
        vec![Path::new(console::STDIN)]
    } else {
        args.files.iter().map(PathBuf::as_path).collect()
    };

    let outcomes: Vec<_> = files.into_iter().map(validate).collect();
    if outcomes.contains(&None) {
        unreadable
    } else if outcomes.contains(&Some(false)) {
        invalid
    } else {
        valid
    }
}

/// Whether the file is valid, if it can be opened.
fn validate(path: &Path) -> Option<bool> {
    let bytes = console::read(path).map_err(|error| console::print_error(&error)).ok()?;
    let validation = Validation::new(input::violations(&Source::new(&bytes)));
    for violation in &validation.violations {
        console::print_error(&console::locate_error(path, violation));
    }
    Some(validation.valid)
}
