//! Stands for `linux` on a system that can't confine a program.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Policy;

const REASON: &str = "that needs Linux on x86-64 or ARM64";

pub fn restrict_this_process(_: &Policy) -> Result<()> {
    bail!(REASON)
}

pub fn cover(_covered: &[PathBuf], _kept: &[PathBuf]) -> Result<&'static [&'static str]> {
    bail!(REASON)
}
