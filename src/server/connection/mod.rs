//! Accepts connections. `axum::serve` has no deadlines and no cap.

mod activity;
mod bodies;
mod faults;
mod serve;
mod socket;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::AppState;
use serve::Connection;

const BACKLOG: u32 = 4096;
/// Left to itself the kernel takes megabytes for each client, outside the memory budget.
const SEND_BUFFER: u32 = 128 << 10;
const RETRY: Duration = Duration::from_millis(100);
/// Shorter than the 10 s after which Docker kills a container.
const SHUTDOWN: Duration = Duration::from_secs(8);

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Returns how many connections were still open at the deadline for shutting down.
pub async fn accept_until(
    stop: impl Future,
    listener: TcpListener,
    state: &AppState,
    app: &Router,
) -> usize {
    let slots = Arc::new(Semaphore::new(state.settings.connections));
    let stopping = watch::Sender::new(());
    let accept_all = async {
        loop {
            let stream = accept(&listener, state).await;
            let slot = match Arc::clone(&slots).try_acquire_owned() {
                Ok(slot) => Ok(slot),
                Err(_) => wait_for_room(state, Arc::clone(&slots).acquire_owned()).await,
            };
            let (connection, stop) =
                (Connection::new(state.clone(), app.clone()), stopping.subscribe());
            tokio::spawn(async move {
                connection.serve(stream, stop).await;
                drop(slot);
            });
        }
    };
    tokio::select! {
        _ = stop => {}
        () = accept_all => {}
    }

    drop(listener);
    stopping.send_replace(());
    // Each connection holds a receiver, so the channel closes when the last one ends.
    let _ = timeout(SHUTDOWN, stopping.closed()).await;
    stopping.receiver_count()
}

async fn accept(listener: &TcpListener, state: &AppState) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            // Most likely out of file descriptors, which passes as connections close.
            Err(error) => tracing::warn!(%error, "could not accept a connection"),
        }
        wait_for_room(state, sleep(RETRY)).await;
    }
}

/// While `room` is awaited, idle connections close. Later clients wait in the backlog.
async fn wait_for_room<T>(state: &AppState, room: impl Future<Output = T>) -> T {
    state.is_connection_needed.store(true, Relaxed);
    let room = room.await;
    state.is_connection_needed.store(false, Relaxed);
    room
}
