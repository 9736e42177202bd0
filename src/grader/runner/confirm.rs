//! Confirms a failure by running the program again, alone.

use super::{Run, Solution};
use crate::grader::process::RunError;

/// Leaves the run that counts in `run`, and returns false if the program is unstable.
///
/// A time-out that does not repeat is forgiven, because a slow start or a busy moment is not the
/// program's fault. Any other failure counts even if it does not repeat, since it did happen.
pub async fn confirm(solution: &Solution, run: &mut Run) -> Result<bool, RunError> {
    if run.has_timed_out() {
        // CPU time does not depend on how busy the machine is.
        if solution.program.limits.cpu_time.is_some() {
            return Ok(true);
        }
        *run = solution.run(run.trial.puzzle.clone()).await?;
        if run.has_timed_out() || !run.has_failed() {
            return Ok(true);
        }
    }
    let again = solution.run(run.trial.puzzle.clone()).await?;
    if !again.has_failed() {
        return Ok(false);
    }
    // A time-out says less about the program than the failure before it.
    if !again.has_timed_out() {
        *run = again;
    }
    Ok(true)
}
