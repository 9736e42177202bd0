//! A socket whose writes fail when the client takes too long over a reply.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Sleep;

/// The clock starts at the first write that has to wait, and only a flush stops it. Were progress
/// enough, a client could hold a reply in memory for ever by reading a byte now and then.
pub struct ReplyDeadline<'a> {
    stream: Pin<&'a mut TcpStream>,
    deadline: Duration,
    clock: Option<Pin<Box<Sleep>>>,
}

impl<'a> ReplyDeadline<'a> {
    pub fn new(stream: &'a mut TcpStream, deadline: Duration) -> Self {
        Self { stream: Pin::new(stream), deadline, clock: None }
    }
}

impl AsyncRead for ReplyDeadline<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_read(cx, buffer)
    }
}

impl AsyncWrite for ReplyDeadline<'_> {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = self.stream.as_mut().poll_write_vectored(cx, slices) {
            return Poll::Ready(written);
        }
        let deadline = self.deadline;
        let clock = self.clock.get_or_insert_with(|| Box::pin(tokio::time::sleep(deadline)));
        ready!(clock.as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    /// Otherwise hyper would copy each reply into a buffer that the budget doesn't count.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.clock = None;
        self.stream.as_mut().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(cx)
    }
}
