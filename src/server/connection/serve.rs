//! Serves one connection to its end.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;
use tower::ServiceExt;

use super::activity::SharedActivity;
use super::request_body::RequestBody;
use super::socket::Socket;
use crate::server::AppState;

const MAX_HEAD_BYTES: usize = 64 << 10;

/// What the accept loop tells every connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// A new client waits at the cap.
    NeedSlot,
    Stop,
}

pub struct Connection {
    state: AppState,
    app: Router,
    long_heads: Arc<Semaphore>,
    activity: SharedActivity,
}

impl Connection {
    pub fn new(state: &AppState, app: &Router, long_heads: &Arc<Semaphore>) -> Self {
        let (state, app, long_heads) = (state.clone(), app.clone(), Arc::clone(long_heads));
        Self { state, app, long_heads, activity: SharedActivity::new() }
    }

    pub async fn serve(&self, mut stream: TcpStream, mut notices: watch::Receiver<Notice>) {
        // It can only fail on a dead socket, which the first read reports.
        let _ = stream.set_nodelay(true);
        let is_client_sending = self.serve_requests(&mut stream, &mut notices).await;
        if is_client_sending {
            tokio::select! {
                _ = timeout(self.state.settings.deadlines.upload, drain(stream)) => {}
                _ = self.asked_to_close(&mut notices) => {}
            }
        }
    }

    /// Returns whether the client may still be sending a request that was refused.
    async fn serve_requests(
        &self,
        stream: &mut TcpStream,
        notices: &mut watch::Receiver<Notice>,
    ) -> bool {
        let socket = Socket::new(stream, &self.state, &self.activity, &self.long_heads);
        let mut http = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(self.state.settings.deadlines.head)
                .max_header_size(MAX_HEAD_BYTES)
                .max_buf_size(MAX_HEAD_BYTES)
                .serve_connection(TokioIo::new(socket), service_fn(|request| self.answer(request)))
        );
        tokio::select! {
            biased;
            outcome = &mut http => return match outcome {
                Ok(()) => self.activity.lock().is_body_unread,
                Err(error) => error.is_parse(),
            },
            () = self.asked_to_close(notices) => {}
        }

        // By itself, hyper would wait for the rest of a head that is half sent.
        http.as_mut().graceful_shutdown();
        poll_fn(|cx| {
            let is_done =
                http.as_mut().poll(cx).is_ready() || self.activity.has_idled_for(Duration::ZERO);
            if is_done { Poll::Ready(false) } else { Poll::Pending }
        })
        .await
    }

    /// Resolves when the server stops, or when it needs the slot and this connection is idle.
    async fn asked_to_close(&self, notices: &mut watch::Receiver<Notice>) {
        let stall = self.state.settings.deadlines.stall;
        while notices.changed().await.is_ok() {
            if *notices.borrow() == Notice::Stop || self.activity.has_idled_for(stall) {
                return;
            }
        }
    }

    async fn answer(&self, request: Request<Incoming>) -> Result<Response, Infallible> {
        let request = request.map(|body| RequestBody::new(body, &self.activity));
        self.activity.lock().is_handling = true;
        let mut response = self.app.clone().oneshot(request).await?;

        let mut activity = self.activity.lock();
        activity.is_handling = false;
        activity.head_bytes = 0;
        activity.idle_since = Instant::now();
        // Closing is the only way to free a read buffer that a long head has grown.
        if activity.is_body_unread || activity.had_long_head {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        Ok(response)
    }
}

/// Closing with bytes unread resets the connection, and the client may never see its refusal.
async fn drain(mut stream: TcpStream) -> io::Result<u64> {
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
