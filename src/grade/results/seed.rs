//! The file that holds the hidden suite's seed.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::input::{decode, without_ctrl_z};
use crate::quote::quote;
use crate::suite::{SEEDS, SuiteKind};

pub fn parse(bytes: &[u8]) -> Result<i64> {
    let text = decode(without_ctrl_z(bytes));
    let seed = text.trim().parse().ok().filter(|seed| SEEDS.contains(seed));
    seed.with_context(|| {
        format!("expected a whole number from 0 to {}, found {}", SEEDS.end(), quote(text.trim()))
    })
}

pub fn draw_into(path: &Path) -> Result<i64> {
    let seed = SuiteKind::Hidden.default_seed().context("cannot draw a seed")?;
    // Only the owner can read a temporary file, and the seed's file keeps that mode.
    let write = || -> std::io::Result<()> {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        writeln!(file, "{seed}")?;
        file.persist(path)?;
        Ok(())
    };
    write().context("cannot write it")?;
    Ok(seed)
}
