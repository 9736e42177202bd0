//! A socket that keeps hyper's buffers small, reports how its writes go, and holds back the end of its input.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, Sleep, sleep};

use super::activity::{Activity, Phase};

/// hyper doubles its 8 KiB read buffer whenever a read fills it, and never shrinks it.
const MAX_READ_BYTES: u64 = 8_000;
/// How long a request is worked on after its client has closed the sending side.
const TIME_AFTER_INPUT: Duration = Duration::from_secs(1);

pub struct Socket<'a> {
    stream: Pin<&'a mut TcpStream>,
    activity: &'a Activity,
    /// The timer starts when the input ends.
    after_input: Option<Pin<Box<Sleep>>>,
}

impl<'a> Socket<'a> {
    pub fn new(stream: &'a mut TcpStream, activity: &'a Activity) -> Self {
        Self { stream: Pin::new(stream), activity, after_input: None }
    }

    /// hyper drops its request at the end of the input. But a client that has left looks just like one
    /// that has closed only its sending side, until something is written to it.
    fn poll_end_of_input(&mut self, cx: &mut Context) -> Poll<()> {
        let timer = self.after_input.get_or_insert_with(|| Box::pin(sleep(TIME_AFTER_INPUT)));
        match self.activity.phase() {
            Phase::Idle { .. } => Poll::Ready(()),
            Phase::Receiving | Phase::Working => timer.as_mut().poll(cx),
            // `poll_flush` wakes the task when the reply is sent.
            Phase::Replying | Phase::Flushing => Poll::Pending,
        }
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let filled_before = buffer.filled().len();
        ready!(pin!(self.stream.as_mut().take(MAX_READ_BYTES)).poll_read(cx, buffer))?;
        if buffer.filled().len() == filled_before {
            ready!(self.poll_end_of_input(cx));
        }
        Poll::Ready(Ok(()))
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
            if self.after_input.is_some() {
                cx.waker().wake_by_ref();
            }
        }
        self.stream.as_mut().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream.as_mut().poll_shutdown(cx)
    }
}
