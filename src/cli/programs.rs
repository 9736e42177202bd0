//! What the commands that run other programs share.

use std::env;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::TempDir;
use tokio::signal::unix::SignalKind;

use super::signals;
use crate::grader::process;
use crate::grader::process::watchdog::Watchdog;
use crate::grader::sandbox::Sandboxes;
use crate::machine::ignores_signal;

pub struct Signalled {
    pub exit_code: u8,
}

/// Does `work` until it ends or a signal asks to stop. Either way, none of its programs is left.
pub fn run_programs<T>(work: impl Future<Output = T>) -> Result<Result<T, Signalled>> {
    let mut stop = vec![SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
    // A handler would undo `nohup`.
    if !ignores_signal(SignalKind::hangup().as_raw_value()) {
        stop.push(SignalKind::hangup());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.context("cannot start")?.block_on(async {
        tokio::select! {
            // The signal may have ended the programs too, and that is no result.
            biased;
            signal = signals::first_of(&stop)? => Ok(Err(Signalled { exit_code: 128 + signal as u8 })),
            result = process::supervise(work) => Ok(Ok(result?)),
        }
    })
}

/// The sandboxes work for as long as the returned folder is kept.
pub fn prepare_sandboxes(
    untrusted: &Path,
    results: Option<&Path>,
    no_sandbox: bool,
) -> Result<(Sandboxes, TempDir)> {
    let scratch = tempfile::Builder::new()
        .prefix("snake-judge-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
        .context("cannot make a scratch folder; set TMPDIR to a writable folder")?;
    let launcher = if no_sandbox { None } else { Some(own_binary()?) };
    let sandboxes = Sandboxes::new(launcher.as_deref(), scratch.path(), untrusted, results)?;
    sandboxes.check().map_err(|reason| {
        anyhow!("cannot confine a program: {reason:#}; to run it unconfined, add --no-sandbox")
    })?;
    Ok((sandboxes, scratch))
}

pub fn start_watchdog() -> Result<Watchdog> {
    Watchdog::start(&own_binary()?).context("cannot start the judge's own binary")
}

fn own_binary() -> Result<PathBuf> {
    env::current_exe().context("cannot find the judge's own binary")
}

/// The bar is drawn on standard error, and only if that is a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
