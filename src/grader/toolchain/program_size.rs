//! Explains a compile of C or C++ whose output is too large. gcc would call that a bug of its own.

use anyhow::{Result, ensure};
use rustix::process::{Resource, getrlimit};

use crate::grader::process::{Limit, ProcessRecord};
use crate::grader::sandbox::Role;

/// gcc, clang and the linker all use the system's words for SIGXFSZ.
const SIGNAL_WORDS: &str = "File size limit exceeded";

/// Fails if a limit that the judge has inherited may be the cause.
pub fn explain_if_past_the_limit(compile: &mut ProcessRecord) -> Result<()> {
    let has_got_the_signal = compile.signal.as_deref() == Some("SIGXFSZ")
        || compile.has_crashed() && compile.stderr.contains(SIGNAL_WORDS);
    if !has_got_the_signal && compile.exceeded != Some(Limit::Scratch) {
        return Ok(());
    }
    let max_bytes = Role::Compiler.scratch_bytes();
    let max_mib = max_bytes >> 20;
    ensure!(
        getrlimit(Resource::Fsize).current.is_none_or(|limit| limit >= max_bytes),
        "the limit on a file's size (ulimit -f) is below the {max_mib} MiB that a compile may need"
    );
    compile.exceeded = Some(Limit::ProgramSize);
    compile.stderr = format!(
        "error: the compiled program is too large; the compiler's files have a limit of {max_mib} MiB together\n\
         A global array that starts with any value but 0, as in `= {{-1}}`, is stored whole in the program.\n\
         Make it smaller, or leave out the value and fill it in `main`.\n"
    );
    Ok(())
}
