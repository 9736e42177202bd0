//! A socket that bounds what hyper buffers, and gives up on a client that doesn't take its reply.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};

use super::activity::SharedActivity;
use crate::server::AppState;
use crate::server::budget::StallTimer;

/// hyper doubles its 8 KiB read buffer whenever a read fills it, and never shrinks it.
const MAX_READ_BYTES: usize = 8_000;

pub struct Socket<'a> {
    stream: Pin<&'a mut TcpStream>,
    state: &'a AppState,
    activity: &'a SharedActivity,
    /// A head that takes several reads grows the buffer all the same, so few connections may.
    long_heads: &'a Semaphore,
    long_head_permit: Option<SemaphorePermit<'a>>,
    blocked: Option<BlockedReply>,
}

/// It starts at the first write that has to wait, and only a flush ends it. Were progress enough,
/// a client could hold a reply in memory for ever by reading a little now and then.
struct BlockedReply {
    deadline: Instant,
    stall: StallTimer,
    given_up: Option<BoxFuture<'static, ()>>,
}

impl BlockedReply {
    fn start(state: &AppState) -> Self {
        let deadlines = state.settings.deadlines;
        let stall = StallTimer::start(deadlines.stall);
        Self { deadline: Instant::now() + deadlines.reply, stall, given_up: None }
    }

    fn record(&mut self, written: usize) {
        if self.stall.record(written) {
            self.given_up = None;
        }
    }

    fn poll_given_up(&mut self, state: &AppState, cx: &mut Context) -> Poll<()> {
        let given_up = self.given_up.get_or_insert_with(|| {
            let stalled = self.stall.expired(state.budget.replies_need_memory());
            timeout_at(self.deadline, stalled).map(drop).boxed()
        });
        given_up.poll_unpin(cx)
    }
}

impl<'a> Socket<'a> {
    pub fn new(
        stream: &'a mut TcpStream,
        state: &'a AppState,
        activity: &'a SharedActivity,
        long_heads: &'a Semaphore,
    ) -> Self {
        let stream = Pin::new(stream);
        Self { stream, state, activity, long_heads, long_head_permit: None, blocked: None }
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        let before = buffer.filled().len();
        ready!(pin!(this.stream.as_mut().take(MAX_READ_BYTES as u64)).poll_read(cx, buffer))?;

        let mut activity = this.activity.lock();
        if !activity.is_handling {
            activity.head_bytes += buffer.filled().len() - before;
        }
        if activity.head_bytes > 2 * MAX_READ_BYTES && !activity.had_long_head {
            this.long_head_permit = Some(this.long_heads.try_acquire().map_err(io::Error::other)?);
            activity.had_long_head = true;
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        if let Poll::Ready(written) = this.stream.as_mut().poll_write_vectored(cx, slices)? {
            if let Some(blocked) = &mut this.blocked {
                blocked.record(written);
            }
            return Poll::Ready(Ok(written));
        }
        this.activity.lock().is_reply_blocked = true;
        let blocked = this.blocked.get_or_insert_with(|| BlockedReply::start(this.state));
        ready!(blocked.poll_given_up(this.state, cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    /// Otherwise hyper would copy each reply into a buffer that the budget doesn't count.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        if self.blocked.take().is_some() {
            let mut activity = self.activity.lock();
            activity.is_reply_blocked = false;
            activity.idle_since = std::time::Instant::now();
        }
        self.stream.as_mut().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(cx)
    }
}
