//! The bodies of a request and of its reply, which move the connection to its next phase as they end.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};

use super::activity::{Activity, Phase};

type Polled<E> = Poll<Option<Result<Frame<Bytes>, E>>>;

pub struct RequestBody {
    body: Incoming,
    activity: Activity,
}

impl RequestBody {
    pub fn new(body: Incoming, activity: &Activity) -> Self {
        activity.enter(if body.is_end_stream() { Phase::Working } else { Phase::Receiving });
        Self { body, activity: activity.clone() }
    }
}

impl Body for RequestBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Polled<hyper::Error> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(cx));
        if frame.is_none() || self.body.is_end_stream() {
            self.activity.advance(Phase::Receiving, Phase::Working);
        }
        Poll::Ready(frame)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

pub struct ReplyBody {
    body: axum::body::Body,
    activity: Activity,
}

impl ReplyBody {
    pub fn new(body: axum::body::Body, activity: &Activity) -> Self {
        activity.enter(Phase::Replying);
        Self { body, activity: activity.clone() }
    }
}

impl Body for ReplyBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Polled<axum::Error> {
        Pin::new(&mut self.body).poll_frame(cx)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// hyper drops the body when it has taken the last of it.
impl Drop for ReplyBody {
    fn drop(&mut self) {
        self.activity.advance(Phase::Replying, Phase::Flushing);
    }
}
