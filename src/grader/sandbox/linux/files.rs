//! Which files a process can use, by Landlock.

use anyhow::{Context, Result, bail};
use landlock::{
    ABI, Access, AccessFs, LandlockStatus, RestrictionStatus, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, RulesetStatus, path_beneath_rules,
};

use crate::grader::sandbox::{Policy, Role};

/// The first version, of Linux 5.13, so that every kernel behaves alike. What later versions add
/// is covered by the filter on system calls.
const VERSION: ABI = ABI::V1;

const READABLE_DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

pub fn restrict(policy: &Policy) -> Result<()> {
    let status = apply(policy).context("the kernel refuses Landlock's rules")?;
    match status.landlock {
        _ if status.ruleset == RulesetStatus::FullyEnforced => Ok(()),
        LandlockStatus::NotEnabled => {
            bail!("Landlock is turned off in this kernel; add it to the boot option `lsm`")
        }
        _ => bail!("Landlock is missing or blocked here; it needs Linux 5.13 or later"),
    }
}

fn apply(policy: &Policy) -> Result<RestrictionStatus, RulesetError> {
    use AccessFs::{MakeDir, MakeReg, ReadDir, ReadFile, RemoveDir, RemoveFile, WriteFile};
    let mut in_scratch = ReadDir | ReadFile | WriteFile | MakeReg | RemoveFile;
    if policy.role == Role::Compiler {
        in_scratch |= MakeDir | RemoveDir;
    }
    Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(READABLE_DEVICES, ReadFile))?
        .add_rules(path_beneath_rules(["/dev/null"], ReadFile | WriteFile))?
        .add_rules(path_beneath_rules(["."], in_scratch))?
        .restrict_self()
}
