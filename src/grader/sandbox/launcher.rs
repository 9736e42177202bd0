//! The hidden command `confine ROLE CPU_SECONDS DATA_BYTES NAMESPACE… -- READABLE… -- [PROGRAM ARG…]`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::system::restrict_this_process;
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
    command.args(&policy.namespaces).arg("--").args(&policy.readable).arg("--");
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
    let mut lists = args.splitn(3, |arg| arg == "--");
    let [role, cpu_seconds, data_bytes, namespaces @ ..] = lists.next()? else { return None };
    let policy = Policy {
        role: role.to_str()?.parse().ok()?,
        kernel_limits: KernelLimits {
            cpu_seconds: cpu_seconds.to_str()?.parse().ok()?,
            data_bytes: data_bytes.to_str()?.parse().ok()?,
        },
        namespaces: namespaces.iter().map(PathBuf::from).collect(),
        readable: lists.next()?.iter().map(PathBuf::from).collect(),
    };
    Some((policy, lists.next()?))
}
