//! A socket that keeps hyper's buffers small, and reports how its writes go.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Instant;

use super::activity::{Activity, Phase};

/// hyper doubles its 8 KiB read buffer whenever a read fills it, and never shrinks it.
const MAX_READ_BYTES: u64 = 8_000;

pub struct Socket<'a> {
    stream: Pin<&'a mut TcpStream>,
    activity: &'a Activity,
}

impl<'a> Socket<'a> {
    pub fn new(stream: &'a mut TcpStream, activity: &'a Activity) -> Self {
        Self { stream: Pin::new(stream), activity }
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        pin!(self.stream.as_mut().take(MAX_READ_BYTES)).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = self.stream.as_mut().poll_write_vectored(cx, slices);
        match written {
            Poll::Ready(Ok(bytes)) => self.activity.note_written(bytes),
            Poll::Ready(Err(_)) => {}
            Poll::Pending => self.activity.note_blocked_write(),
        }
        written
    }

    /// Otherwise hyper would copy each reply into a buffer that the budget doesn't count.
    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper flushes only when it has written all that it holds.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        if self.activity.phase() == Phase::Flushing {
            self.activity.enter(Phase::Idle { since: Instant::now() });
        }
        self.stream.as_mut().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(cx)
    }
}
