//! Which system calls a process can make, by seccomp.
//!
//! Every call that is not listed here fails, among them those that open a socket, change a file's
//! owner, mode or times, or leave the process group.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::grader::sandbox::Role;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Memory.
    SYS_brk, SYS_madvise, SYS_membarrier, SYS_mincore, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_msync,
    SYS_munmap,
    // Open files.
    SYS_close, SYS_dup, SYS_dup3, SYS_fdatasync, SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_ftruncate,
    SYS_getdents64, SYS_lseek, SYS_pipe2, SYS_pread64, SYS_preadv, SYS_pwrite64, SYS_pwritev, SYS_read,
    SYS_readv, SYS_write, SYS_writev,
    // Paths. Landlock decides about those that change or run something.
    SYS_chdir, SYS_execve, SYS_faccessat, SYS_faccessat2, SYS_fchdir, SYS_getcwd, SYS_mkdirat,
    SYS_newfstatat, SYS_readlinkat, SYS_renameat2, SYS_statfs, SYS_statx, SYS_umask, SYS_unlinkat,
    // Waiting.
    SYS_clock_nanosleep, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_futex,
    SYS_getitimer, SYS_nanosleep, SYS_ppoll, SYS_pselect6, SYS_restart_syscall, SYS_sched_yield,
    SYS_setitimer, SYS_wait4, SYS_waitid,
    // Receiving signals.
    SYS_rt_sigaction, SYS_rt_sigpending, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack,
    // Facts about itself and the machine.
    SYS_clock_getres, SYS_clock_gettime, SYS_getcpu, SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getpid,
    SYS_getppid, SYS_getrandom, SYS_getrusage, SYS_gettid, SYS_gettimeofday, SYS_getuid,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sysinfo, SYS_times, SYS_uname,
    // The start and the end of a thread.
    SYS_exit, SYS_exit_group, SYS_rseq, SYS_set_robust_list, SYS_set_tid_address,
];

/// Older forms of the calls above.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_creat, SYS_dup2, SYS_epoll_create, SYS_epoll_wait,
    SYS_getrlimit, SYS_lstat, SYS_mkdir, SYS_pause, SYS_pipe, SYS_poll, SYS_readlink, SYS_rename,
    SYS_renameat, SYS_rmdir, SYS_select, SYS_stat, SYS_time, SYS_unlink,
];
/// `renameat`, which the libc crate has no name for.
#[cfg(target_arch = "aarch64")]
const HARMLESS_ON_THIS_PROCESSOR: &[c_long] = &[38];

/// The kernel works out a filter's answer for every call in advance, which takes longer than a
/// short run does. It skips that for a filter that starts by loading an argument.
const LOAD_FIRST_ARGUMENT: seccompiler::sock_filter = seccompiler::sock_filter {
    code: (BPF_LD | BPF_W | BPF_ABS) as u16,
    jt: 0,
    jf: 0,
    k: std::mem::offset_of!(seccomp_data, args) as u32,
};

/// A call is listed if any of its rules holds, or if it has none.
type CallRules = Vec<SeccompRule>;

pub fn restrict(role: Role) -> anyhow::Result<()> {
    apply(calls_that_send_sigkill()?, SeccompAction::KillProcess, SeccompAction::Allow)?;
    // With this error, libraries fall back to an older call, as from `clone3` to `clone`.
    apply(allowed_calls(role)?, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}

fn apply(
    calls: BTreeMap<c_long, CallRules>,
    if_listed: SeccompAction,
    otherwise: SeccompAction,
) -> anyhow::Result<()> {
    let processor = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(calls, otherwise, if_listed, processor)?;
    let mut program = BpfProgram::try_from(filter)?;
    program.insert(0, LOAD_FIRST_ARGUMENT);
    Ok(seccompiler::apply_filter(&program)?)
}

/// The filter answers these calls with SIGSYS, so SIGKILL is sure to come from outside.
fn calls_that_send_sigkill() -> Result<BTreeMap<c_long, CallRules>, BackendError> {
    let equals = |position, value: c_int| condition(position, SeccompCmpOp::Eq, value);
    let itself = equals(0, std::process::id() as c_int)?;
    Ok(BTreeMap::from([
        (SYS_kill, vec![SeccompRule::new(vec![itself.clone(), equals(1, SIGKILL)?])?]),
        (SYS_tgkill, vec![SeccompRule::new(vec![itself, equals(2, SIGKILL)?])?]),
    ]))
}

fn allowed_calls(role: Role) -> Result<BTreeMap<c_long, CallRules>, BackendError> {
    let harmless = HARMLESS.iter().chain(HARMLESS_ON_THIS_PROCESSOR);
    let mut calls: BTreeMap<_, _> = harmless.map(|&call| (call, CallRules::new())).collect();

    let own_id = std::process::id() as c_int;
    let descriptor_commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let stream_requests = [FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS].map(|code| code as c_int);
    let clone = match role {
        Role::Compiler => argument_has(0, CLONE_NEWUSER, 0)?,
        // A thread with descriptors of its own could hide files from the judge.
        Role::Solution => argument_has(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD | CLONE_FILES)?,
    };
    calls.extend([
        (SYS_clone, vec![clone]),
        (SYS_openat, opens_that_landlock_checks(2)?),
        (SYS_kill, argument_is_one_of(0, &[own_id])?),
        (SYS_tgkill, argument_is_one_of(0, &[own_id])?),
        (SYS_prlimit64, uses_of_its_own_limits(own_id)?),
        // Other commands can lock a file or signal a process.
        (SYS_fcntl, argument_is_one_of(1, &descriptor_commands)?),
        (SYS_ioctl, argument_is_one_of(1, &stream_requests)?),
        (SYS_prctl, argument_is_one_of(0, &[PR_GET_NAME, PR_SET_NAME])?),
        // Java's file channels need a pair, whose ends lead only to each other.
        (SYS_socketpair, argument_is_one_of(0, &[AF_UNIX])?),
    ]);
    #[cfg(target_arch = "x86_64")]
    {
        calls.insert(SYS_setrlimit, vec![rule(0, SeccompCmpOp::Ne, RLIMIT_CPU as c_int)?]);
        calls.insert(SYS_open, opens_that_landlock_checks(1)?);
        if role == Role::Compiler {
            calls.insert(SYS_vfork, CallRules::new());
        }
    }
    Ok(calls)
}

/// A process may read its limit on CPU time but not lower it, since the kernel enforces that with SIGKILL.
fn uses_of_its_own_limits(own_id: c_int) -> Result<CallRules, BackendError> {
    let only_reads = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)?;
    let is_another_limit = condition(1, SeccompCmpOp::Ne, RLIMIT_CPU as c_int)?;
    let mut rules = CallRules::new();
    for id in [0, own_id] {
        for usage in [&only_reads, &is_another_limit] {
            rules.push(SeccompRule::new(vec![condition(0, SeccompCmpOp::Eq, id)?, usage.clone()])?);
        }
    }
    Ok(rules)
}

/// Landlock would let a read-only open truncate a file, and does not check the fourth access mode.
fn opens_that_landlock_checks(flags_position: u8) -> Result<CallRules, BackendError> {
    let access_mode = O_WRONLY | O_RDWR;
    Ok(vec![
        argument_has(flags_position, access_mode | O_TRUNC, O_RDONLY)?,
        argument_has(flags_position, access_mode, O_WRONLY)?,
        argument_has(flags_position, access_mode, O_RDWR)?,
    ])
}

fn argument_is_one_of(position: u8, values: &[c_int]) -> Result<CallRules, BackendError> {
    values.iter().map(|&value| rule(position, SeccompCmpOp::Eq, value)).collect()
}

fn argument_has(position: u8, mask: c_int, bits: c_int) -> Result<SeccompRule, BackendError> {
    rule(position, SeccompCmpOp::MaskedEq(mask as u64), bits)
}

fn rule(position: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![condition(position, test, value)?])
}

fn condition(
    position: u8,
    test: SeccompCmpOp,
    value: c_int,
) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(position, SeccompCmpArgLen::Dword, test, value as u64)
}
