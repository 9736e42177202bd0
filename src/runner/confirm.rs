//! Confirms a failure by running the program again, alone.

use super::{Run, RunError, Solution};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    Repeated,
    /// A time-out did not repeat. A slow start or a busy moment is not the program's fault.
    Forgiven,
    /// Another failure did not repeat. It still counts, since it did happen.
    Unrepeated,
}

/// Leaves the run that counts in `run`.
pub async fn confirm(solution: &Solution, run: &mut Run) -> Result<Confirmation, RunError> {
    loop {
        let again = solution.run(run.trial.puzzle.clone()).await?;
        if !run.has_timed_out() {
            if !again.has_failed() {
                return Ok(Confirmation::Unrepeated);
            }
            // A time-out says less about the program than the failure before it.
            if !again.has_timed_out() {
                *run = again;
            }
            return Ok(Confirmation::Repeated);
        }
        *run = again;
        if run.has_timed_out() {
            return Ok(Confirmation::Repeated);
        }
        if !run.has_failed() {
            return Ok(Confirmation::Forgiven);
        }
        // It has failed in a new way, which needs confirming in its turn.
    }
}
