//! Sends the server's log to standard error, from a thread of its own.
//!
//! A write for each line would cost about as much as the request, and a full pipe would stall
//! the server.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

/// How long lines gather before they are written together.
const PAUSE: Duration = Duration::from_millis(10);
/// Lines past this are dropped, and counted.
const MAX_WAITING_BYTES: usize = 4 << 20;
const LAST_WRITE_DEADLINE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Writes the remaining lines when dropped.
pub struct Log {
    spool: Arc<Spool>,
    finished: mpsc::Receiver<()>,
}

pub fn start(format: Format) -> Log {
    let spool = Arc::new(Spool::default());
    let lines = tracing_subscriber::fmt().with_target(false).with_writer(Arc::clone(&spool));
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    match format {
        Format::Text => lines.with_ansi(has_colour).init(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string())));

    let (finish, finished) = mpsc::channel();
    let writer = Arc::clone(&spool);
    std::thread::spawn(move || {
        writer.write_until_closed();
        drop(finish);
    });
    Log { spool, finished }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.spool.lock().is_closed = true;
        self.spool.wake.notify_one();
        let _ = self.finished.recv_timeout(LAST_WRITE_DEADLINE);
    }
}

#[derive(Default)]
struct Spool {
    waiting: Mutex<Waiting>,
    wake: Condvar,
}

#[derive(Default)]
struct Waiting {
    lines: Vec<u8>,
    dropped: u64,
    is_closed: bool,
}

impl Spool {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_until_closed(&self) {
        loop {
            let is_idle = |waiting: &mut Waiting| waiting.lines.is_empty() && !waiting.is_closed;
            let woken = self.wake.wait_while(self.lock(), is_idle);
            let Waiting { lines, dropped, is_closed } =
                std::mem::take(&mut *woken.unwrap_or_else(PoisonError::into_inner));
            let _ = io::stderr().write_all(&lines);
            if is_closed {
                return;
            }
            if dropped > 0 {
                tracing::warn!(dropped, "standard error was too slow for some log lines");
            }
            std::thread::sleep(PAUSE);
        }
    }
}

/// tracing hands over each line in one call.
impl Write for &Spool {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut waiting = self.lock();
        if waiting.lines.is_empty() {
            self.wake.notify_one();
        }
        if waiting.lines.len() < MAX_WAITING_BYTES {
            waiting.lines.extend_from_slice(line);
        } else {
            waiting.dropped += 1;
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
