//! Makes the allocator give freed memory back, so that a server's size follows its load.

use std::ffi::c_long;
use std::time::Duration;

use mimalloc::sys::{mi_option_arena_purge_mult, mi_option_purge_delay};

/// Freed memory is kept just long enough for the next small request to use it again.
const PURGE_DELAY_MILLISECONDS: c_long = 1;
const IDLE_PURGE_INTERVAL: Duration = Duration::from_millis(500);

/// Runs until dropped.
pub async fn keep_returning_memory() {
    mimalloc::option_set(mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
    mimalloc::option_set(mi_option_arena_purge_mult, 1);
    // By itself, the allocator purges only while it is in use.
    loop {
        tokio::time::sleep(IDLE_PURGE_INTERVAL).await;
        mimalloc::collect(true);
    }
}
