//! Accepts connections and sees each to its end. `axum::serve` has no deadlines and no cap.

mod reply_deadline;
mod request_body;

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use super::AppState;
use reply_deadline::ReplyDeadline;
use request_body::RequestBody;

const MAX_HEAD: usize = 64 << 10;
const BACKLOG: u32 = 4096;
/// Left to itself the kernel takes megabytes for each client, outside the memory budget.
const SEND_BUFFER: u32 = 128 << 10;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub async fn accept_until(
    stop: impl Future,
    listener: TcpListener,
    state: &AppState,
    router: &Router,
) {
    let settings = &state.settings;
    let slots = Arc::new(Semaphore::new(settings.connections));
    let stopping = watch::Sender::new(());
    let mut stop = pin!(stop);
    loop {
        let (stream, slot) = tokio::select! {
            _ = &mut stop => break,
            Some(accepted) = accept(&listener, &slots) => accepted,
        };
        let connection = serve(stream, state.clone(), router.clone(), stopping.subscribe());
        tokio::spawn(async move {
            connection.await;
            drop(slot);
        });
    }

    drop(listener);
    stopping.send_replace(());
    // Each connection holds a receiver, so the channel closes when the last one ends.
    match timeout(settings.deadlines.shutdown, stopping.closed()).await {
        Ok(()) => tracing::info!("stopped"),
        Err(_) => tracing::warn!(cut_off = stopping.receiver_count(), "stopped at the deadline"),
    }
}

/// Takes a slot first, so that clients past the cap wait in the backlog.
async fn accept(
    listener: &TcpListener,
    slots: &Arc<Semaphore>,
) -> Option<(TcpStream, OwnedSemaphorePermit)> {
    let slot = Arc::clone(slots).acquire_owned().await.ok()?;
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return Some((stream, slot)),
            // Most likely out of file descriptors, which passes as connections close.
            Err(error) => tracing::warn!(%error, "could not accept a connection"),
        }
        sleep(ACCEPT_RETRY).await;
    }
}

async fn serve(
    mut stream: TcpStream,
    state: AppState,
    router: Router,
    mut stopping: watch::Receiver<()>,
) {
    // It can only fail on a dead socket, which the first read reports.
    let _ = stream.set_nodelay(true);
    let is_still_sending = Arc::new(AtomicBool::new(false));
    let deadlines = state.settings.deadlines;
    let handler = service_fn(|request| answer(&router, request, &is_still_sending));

    let outcome = {
        let socket = TokioIo::new(ReplyDeadline::new(&mut stream, deadlines.reply));
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(deadlines.head)
                .max_header_size(MAX_HEAD)
                .max_buf_size(MAX_HEAD)
                .serve_connection(socket, handler)
        );
        tokio::select! {
            biased;
            outcome = &mut connection => outcome,
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };

    if outcome.map_or_else(|error| error.is_parse(), |()| is_still_sending.load(Relaxed)) {
        let _ = timeout(deadlines.upload, drain(stream)).await;
    }
}

async fn answer(
    router: &Router,
    request: Request<Incoming>,
    is_still_sending: &Arc<AtomicBool>,
) -> Result<Response, Infallible> {
    let request = request.map(|body| RequestBody::new(body, is_still_sending));
    let mut response = router.clone().oneshot(request).await?;
    if is_still_sending.load(Relaxed) {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    Ok(response)
}

/// Closing with bytes unread resets the connection, and the client may never see its refusal.
async fn drain(mut stream: TcpStream) -> io::Result<u64> {
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
