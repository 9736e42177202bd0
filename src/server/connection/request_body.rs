//! A request's body that notes whether it was read to its end.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};

use super::activity::SharedActivity;

pub struct RequestBody {
    body: Incoming,
    activity: SharedActivity,
}

impl RequestBody {
    pub fn new(body: Incoming, activity: &SharedActivity) -> Self {
        activity.lock().is_body_unread = !body.is_end_stream();
        Self { body, activity: activity.clone() }
    }
}

impl Body for RequestBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, hyper::Error>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(cx));
        if frame.is_none() || self.body.is_end_stream() {
            self.activity.lock().is_body_unread = false;
        }
        Poll::Ready(frame)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
