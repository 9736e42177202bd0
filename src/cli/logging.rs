//! Sends the server's log to standard error from another thread, so that a full pipe can't stall
//! a request.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tracing::field::Field;
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::{Writer, debug_fn};

/// Lines past this are dropped, and counted.
const MAX_WAITING_LINES: usize = 16_384;
const PAUSE_AFTER_FLUSH: Duration = Duration::from_millis(10);
const MAX_WAIT_FOR_LAST_LINES: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Level {
    Error,
    Warn,
    #[value(alias = "debug")]
    Info,
}

pub struct Log {
    dropped: ErrorCounter,
    writer: WorkerGuard,
}

pub fn start(format: Format, level: Level) -> Log {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_WAITING_LINES)
        .finish(PausingWriter(BufWriter::new(io::stderr())));
    let dropped = writer.error_counter();

    let level = match level {
        Level::Error => tracing::Level::ERROR,
        Level::Warn => tracing::Level::WARN,
        Level::Info => tracing::Level::INFO,
    };
    let lines =
        tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(writer);
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    match format {
        Format::Text => {
            lines.with_ansi(has_colour).fmt_fields(debug_fn(write_field).delimited(" ")).init()
        }
        Format::Json => lines.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string())));
    Log { dropped, writer: guard }
}

/// The default form, without the styling that costs time even when there is no colour.
fn write_field(line: &mut Writer, field: &Field, value: &dyn fmt::Debug) -> fmt::Result {
    match field.name() {
        "message" => write!(line, "{value:?}"),
        name => write!(line, "{name}={value:?}"),
    }
}

impl Log {
    /// Writes the remaining lines. If they can't be written, the library says so on standard
    /// output, which may be the same full pipe. So that happens on a thread that can be left behind.
    pub fn finish(self) {
        let (done, is_done) = mpsc::channel::<()>();
        let _ = thread::Builder::new().spawn(move || drop((self.writer, done)));
        let _ = is_done.recv_timeout(MAX_WAIT_FOR_LAST_LINES);
    }

    /// Runs until dropped, and logs how many lines were lost whenever more have been.
    pub async fn report_dropped_lines(&self) {
        let mut reported = 0;
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let dropped = self.dropped.dropped_lines() - reported;
            if dropped > 0 {
                tracing::warn!(dropped, "standard error was too slow for some log lines");
            }
            // If the warning was lost too, its lines are reported again.
            if self.dropped.dropped_lines() == reported + dropped {
                reported += dropped;
            }
        }
    }
}

/// Lets lines gather between writes, so that the thread is not woken for each.
struct PausingWriter(BufWriter<Stderr>);

impl Write for PausingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        thread::sleep(PAUSE_AFTER_FLUSH);
        Ok(())
    }
}
