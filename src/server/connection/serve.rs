//! Serves one connection to its end.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use rustix::net::sockopt::set_socket_linger;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tower::ServiceExt;

use super::activity::{Activity, Phase};
use super::bodies::{ReplyBody, RequestBody};
use super::faults::{self, Cut};
use super::socket::Socket;
use crate::server::error::CLIENT_LEFT_STATUS;
use crate::server::request_id::REQUEST_ID;
use crate::server::{ApiError, AppState};

const MAX_HEAD_BYTES: usize = 64 << 10;
/// It outlasts the 60 s of common proxies, so that they are the ones to close.
const MAX_IDLE: Duration = Duration::from_secs(75);
const MAX_IDLE_WHILE_NEEDED: Duration = Duration::from_secs(1);
const MAX_BLOCKED: Duration = Duration::from_secs(20);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub struct Connection {
    state: AppState,
    app: Router,
    activity: Activity,
    /// Of the latest reply, to name it in the log if it is cut.
    request_id: Mutex<Option<HeaderValue>>,
}

/// Why a connection serves no more requests.
enum End {
    /// The client or hyper ended it.
    Finished(hyper::Result<()>),
    /// The client idled, or took none of its reply, for too long.
    Overdue,
    ServerStopping,
}

impl Connection {
    pub fn new(state: AppState, app: Router) -> Self {
        Self { state, app, activity: Activity::new(), request_id: Mutex::default() }
    }

    pub async fn serve(&self, mut stream: TcpStream, mut stop: watch::Receiver<()>) {
        // It can only fail on a dead socket, which the first read reports.
        let _ = stream.set_nodelay(true);
        // Until its replies are known to be whole, closing resets it, also when the process ends.
        // Over HTTP/1.0, a clean close is all that marks the end of a trace.
        let _ = set_socket_linger(&stream, Some(Duration::ZERO));
        let end = self.serve_requests(&mut stream, &mut stop).await;

        if let End::Finished(Err(error)) = &end
            && error.is_parse()
        {
            faults::record_bad_head(&self.state, error);
        } else if self.activity.has_unsent_reply() {
            let cut = match &end {
                End::Overdue => Cut::Stalled,
                End::Finished(Err(error)) if error.is_user() => Cut::Internal,
                _ => Cut::ClientLeft,
            };
            let request_id = self.request_id.lock().unwrap_or_else(PoisonError::into_inner);
            return faults::record_cut_reply(&self.state, request_id.as_ref(), cut);
        }

        let _ = set_socket_linger(&stream, None);
        if let End::Finished(_) = end {
            self.activity.enter(Phase::Idle { since: Instant::now() });
            tokio::select! {
                _ = discard_input(stream) => {}
                () = self.overdue() => {}
                _ = stop.changed() => {}
            }
        }
    }

    async fn serve_requests(&self, stream: &mut TcpStream, stop: &mut watch::Receiver<()>) -> End {
        let socket = TokioIo::new(Socket::new(stream, &self.activity));
        // The body is wrapped outside the future, so that the socket learns of a request before its next read.
        let service = service_fn(|request: Request<Incoming>| {
            self.answer(request.map(|body| RequestBody::new(body, &self.activity)))
        });
        let mut http = pin!(
            http1::Builder::new()
                .header_read_timeout(None)
                .max_header_size(MAX_HEAD_BYTES)
                .max_buf_size(MAX_HEAD_BYTES)
                .serve_connection(socket, service)
        );
        tokio::select! {
            biased;
            outcome = &mut http => return End::Finished(outcome),
            () = self.overdue() => return End::Overdue,
            _ = stop.changed() => {}
        }

        // By itself, hyper would wait for the rest of a head that is half sent.
        http.as_mut().graceful_shutdown();
        poll_fn(|cx| {
            let is_done =
                http.as_mut().poll(cx).is_ready() || self.activity.has_idled_for(Duration::ZERO);
            if is_done { Poll::Ready(End::ServerStopping) } else { Poll::Pending }
        })
        .await
    }

    /// Resolves when the client has kept the connection waiting for too long. An upload has its own
    /// deadline, because its client is owed a 408.
    async fn overdue(&self) {
        loop {
            sleep(CHECK_INTERVAL).await;
            let is_needed = self.state.is_connection_needed.load(Relaxed);
            let max_idle = if is_needed { MAX_IDLE_WHILE_NEEDED } else { MAX_IDLE };
            if self.activity.has_idled_for(max_idle)
                || self.activity.has_stopped_reading_for(MAX_BLOCKED)
            {
                return;
            }
        }
    }

    async fn answer(&self, request: Request<RequestBody>) -> Result<Response<ReplyBody>, ApiError> {
        let Ok(mut response) = self.app.clone().oneshot(request).await;
        if response.status() == CLIENT_LEFT_STATUS {
            return Err(ApiError::ClientLeft);
        }
        // The body was refused unread, so the next request can't be found on this connection.
        if self.activity.phase() == Phase::Receiving {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        *self.request_id.lock().unwrap_or_else(PoisonError::into_inner) =
            response.headers().get(REQUEST_ID).cloned();
        Ok(response.map(|body| ReplyBody::new(body, &self.activity)))
    }
}

/// Closing with bytes unread resets the connection, and the client may never see its last reply.
async fn discard_input(mut stream: TcpStream) -> io::Result<u64> {
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
