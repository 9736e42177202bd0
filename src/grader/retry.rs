//! Gives the machine time to recover from a fault.

use std::time::Duration;

use anyhow::Result;

const ATTEMPTS: usize = 5;
const PAUSE: Duration = Duration::from_millis(200);

/// Returns the first success, or the last error.
pub async fn retry<T>(mut attempt: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    for _ in 1..ATTEMPTS {
        if let Ok(value) = attempt().await {
            return Ok(value);
        }
        tokio::time::sleep(PAUSE).await;
    }
    attempt().await
}
