//! The hidden command `confine ROLE CPU_SECONDS DATA_BYTES READABLE… -- [PROGRAM ARG…]`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
use super::linux::restrict_this_process;
use super::{KernelLimits, Policy};

pub const NAME: &str = "confine";

/// The caller adds the program and its arguments.
pub(super) fn command(launcher: &Path, policy: &Policy) -> Command {
    let mut command = Command::new(launcher);
    let KernelLimits { cpu_seconds, data_bytes } = policy.kernel_limits;
    command.args([
        NAME,
        &policy.role.to_string(),
        &cpu_seconds.to_string(),
        &data_bytes.to_string(),
    ]);
    command.args(&policy.readable).arg("--");
    command
}

/// Restricts this process and becomes the program. With no program, it shows that it could.
pub fn run(args: &[OsString]) -> Result<()> {
    let (policy, program) = parse(args).context("this command is for the judge's own use")?;
    restrict_this_process(&policy)?;
    let [program, args @ ..] = program else { return Ok(()) };
    let error = Command::new(program).args(args).exec();
    Err(error).with_context(|| format!("cannot start `{}`", program.display()))
}

fn parse(args: &[OsString]) -> Option<(Policy, &[OsString])> {
    let separator = args.iter().position(|arg| arg == "--")?;
    let [role, cpu_seconds, data_bytes, readable @ ..] = &args[..separator] else { return None };
    let policy = Policy {
        role: role.to_str()?.parse().ok()?,
        kernel_limits: KernelLimits {
            cpu_seconds: cpu_seconds.to_str()?.parse().ok()?,
            data_bytes: data_bytes.to_str()?.parse().ok()?,
        },
        readable: readable.iter().map(PathBuf::from).collect(),
    };
    Some((policy, &args[separator + 1..]))
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn restrict_this_process(_: &Policy) -> Result<()> {
    anyhow::bail!("that needs Linux on x86-64 or ARM64")
}
