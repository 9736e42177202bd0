//! The restrictions. A process can't undo them, and its children inherit them.

mod files;
mod namespaces;
mod system_calls;

use anyhow::{Context, Result};
use rustix::process::{
    Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setrlimit,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::Policy;
pub use namespaces::cover;

/// The judge looks at each of them in every sample.
const DESCRIPTORS: u64 = 64;
const FIRST_DESCRIPTOR_AFTER_STDERR: i32 = 3;

pub fn restrict_this_process(policy: &Policy) -> Result<()> {
    if !policy.namespaces.is_empty() {
        namespaces::enter(&policy.namespaces).context("cannot enter its namespace")?;
    }
    // Whatever started the judge may have left a file or a socket open.
    close_fds::set_fds_cloexec(FIRST_DESCRIPTOR_AFTER_STDERR, &[]);
    set_parent_process_death_signal(Some(Signal::KILL)).context("cannot tie it to the judge")?;
    drop_privileges().context("cannot drop privileges")?;
    files::restrict(policy)?;
    limit_resources(policy).context("cannot set resource limits")?;
    system_calls::restrict(policy.role).context("the kernel refuses a seccomp filter")
}

/// Root stays root, but has no capabilities, and does not get them back at `exec`.
fn drop_privileges() -> rustix::io::Result<()> {
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    set_no_new_privs(true)
}

fn limit_resources(policy: &Policy) -> rustix::io::Result<()> {
    let limits = [
        (Resource::Cpu, policy.kernel_limits.cpu_seconds),
        (Resource::Data, policy.kernel_limits.data_bytes),
        (Resource::Fsize, policy.role.scratch_bytes()),
        (Resource::Nofile, DESCRIPTORS),
        (Resource::Core, 0),
    ];
    for (resource, wanted) in limits {
        let limit = getrlimit(resource).maximum.map_or(wanted, |maximum| maximum.min(wanted));
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    Ok(())
}
