use anyhow::Context;
use tokio::signal::unix::SignalKind;

use super::args::{Address, up_to};
use super::{CommandResult, SUCCESS, allocator, logging, signals, token};
use crate::machine::raise_descriptor_limit;
use crate::server::{self, CorsOrigins, Settings};

/// Run the HTTP service
#[derive(clap::Args)]
#[command(after_help = "\
To require a bearer token for /v1/* and /metrics, set SNAKE_JUDGE_TOKEN to it, or
SNAKE_JUDGE_TOKEN_FILE to a file that holds it.

Examples:
  snake-judge serve
  snake-judge serve --listen 0.0.0.0:8080 --workers 4 --log-format json
  curl --data-binary @1.in http://127.0.0.1:8080/v1/simulate")]
pub struct ServeArgs {
    #[command(flatten)]
    address: Address,
    /// Threads that parse, play and serialise, for each of the four queues [default: one a core]
    #[arg(long, env = "SNAKE_JUDGE_WORKERS", value_name = "N", value_parser = up_to(1024))]
    workers: Option<usize>,
    /// The largest request body
    #[arg(long, env = "SNAKE_JUDGE_MAX_BODY_BYTES", value_name = "BYTES")]
    #[arg(value_parser = up_to(1 << 32), default_value_t = Settings::default().max_body_bytes)]
    max_body_bytes: usize,
    /// Origins whose pages may call the API, separated by commas, or * [default: none]
    #[arg(long, env = "SNAKE_JUDGE_CORS_ORIGIN", value_name = "ORIGINS")]
    cors_origin: Option<CorsOrigins>,
    /// How log lines are written to standard error
    #[arg(long, env = "SNAKE_JUDGE_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: logging::Format,
    /// The least important lines to write; `warn` leaves out successful requests
    #[arg(long, env = "SNAKE_JUDGE_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    #[arg(ignore_case = true)]
    log_level: logging::Level,
}

pub fn run(args: ServeArgs) -> CommandResult {
    let defaults = Settings::default();
    let settings = Settings {
        workers: args.workers.unwrap_or(defaults.workers),
        max_body_bytes: args.max_body_bytes,
        token: token::read()?,
        cors_origins: args.cors_origin.clone().unwrap_or(defaults.cors_origins),
        ..defaults
    };
    // With a lower limit, the server only takes fewer connections at once.
    let _ = raise_descriptor_limit();
    let runtime = server::runtime(&settings).context("cannot start")?;
    let outcome = runtime.block_on(serve(&args, settings));
    // A job that outlived the shutdown deadline must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn serve(args: &ServeArgs, settings: Settings) -> CommandResult {
    let stop = signals::first_of(&[SignalKind::terminate(), SignalKind::interrupt()])?;
    let wanted = args.address.listen;
    let cannot_listen = || format!("cannot listen on {wanted} (set by --listen)");
    let listener = server::listen(wanted).with_context(cannot_listen)?;
    let address = listener.local_addr().with_context(cannot_listen)?;

    let log = logging::start(args.log_format, args.log_level);
    tracing::info!("snake-judge {} is listening on http://{address}", env!("CARGO_PKG_VERSION"));
    match settings.token {
        Some(_) => tracing::info!("a token is required"),
        None => tracing::info!("no token is required; set {} to require one", token::VARIABLE),
    }
    if settings.token.as_deref().is_some_and(token::is_in_quotes) {
        tracing::warn!(
            "the token is in quotes, so clients have to send those too; remove them, as from an env file"
        );
    }
    tokio::select! {
        () = server::run(listener, settings, server::routes(), stop) => {}
        () = log.report_dropped_lines() => {}
        () = allocator::keep_returning_memory() => {}
    }
    log.finish();
    Ok(SUCCESS)
}
