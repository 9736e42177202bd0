//! Accepts connections. `axum::serve` has no deadlines and no cap.

mod activity;
mod request_body;
mod serve;
mod socket;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::AppState;
use serve::{Connection, Notice};

const BACKLOG: u32 = 4096;
/// Left to itself the kernel takes megabytes for each client, outside the memory budget.
const SEND_BUFFER: u32 = 128 << 10;
const RETRY: Duration = Duration::from_millis(100);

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
    app: &Router,
) {
    let settings = &state.settings;
    let slots = Arc::new(Semaphore::new(settings.connections));
    let long_heads = Arc::new(Semaphore::new(settings.long_heads));
    let notices = watch::Sender::new(Notice::NeedSlot);
    let mut stop = pin!(stop);
    loop {
        let (stream, slot) = tokio::select! {
            _ = &mut stop => break,
            accepted = async { (accept(&listener).await, take_slot(&slots, &notices).await) } => accepted,
        };
        let connection = Connection::new(state, app, &long_heads);
        let notices = notices.subscribe();
        tokio::spawn(async move {
            connection.serve(stream, notices).await;
            drop(slot);
        });
    }

    drop(listener);
    notices.send_replace(Notice::Stop);
    // Each connection holds a receiver, so the channel closes when the last one ends.
    match timeout(settings.deadlines.shutdown, notices.closed()).await {
        Ok(()) => tracing::info!("stopped"),
        Err(_) => tracing::warn!(cut_off = notices.receiver_count(), "stopped at the deadline"),
    }
}

async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            // Most likely out of file descriptors, which passes as connections close.
            Err(error) => tracing::warn!(%error, "could not accept a connection"),
        }
        sleep(RETRY).await;
    }
}

/// At the cap it asks the idle connections to close. Later clients wait in the backlog meanwhile.
async fn take_slot(
    slots: &Arc<Semaphore>,
    notices: &watch::Sender<Notice>,
) -> OwnedSemaphorePermit {
    loop {
        if slots.available_permits() == 0 {
            notices.send_replace(Notice::NeedSlot);
        }
        if let Ok(Ok(slot)) = timeout(RETRY, Arc::clone(slots).acquire_owned()).await {
            return slot;
        }
    }
}
