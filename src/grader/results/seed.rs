//! The folder's secret seed, and the seed that it gives each upload.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::input::{decode, without_ctrl_z};
use crate::quote::quote;
use crate::suite::{SEEDS, SuiteKind};

/// The seed of an upload's tests. A failure shows the seed to the student, so no other row, upload or
/// number of earlier `failures` gives the same one.
pub fn of_upload(secret: i64, submission: &str, upload: &str, failures: u32) -> i64 {
    let hash = Sha256::digest(format!("{secret} {upload} {failures} {submission}"));
    let start = i64::from_be_bytes(std::array::from_fn(|position| hash[position]));
    start & SEEDS.end()
}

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
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().context("cannot write it")?;
    Ok(seed)
}
