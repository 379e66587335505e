//! gRPC over the kernel's Unix socket. The connection is driven by whichever thread waits on it, so
//! a message never changes threads.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use hyper::client::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::body::Body;
use tonic::client::Grpc;
use tonic::{Request, Status, Streaming};
use tonic_prost::ProstCodec;

use super::pipes::PipeStream;
use crate::v1::{self, from_plugin, to_plugin};

/// So large that flow control costs almost no messages.
const WINDOW: u32 = 1 << 30;

struct Http(http2::SendRequest<Body>);

impl tower_service::Service<http::Request<Body>> for Http {
    type Response = http::Response<hyper::body::Incoming>;
    type Error = hyper::Error;
    type Future = Pin<Box<dyn Future<Output = hyper::Result<Self::Response>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<hyper::Result<()>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        Box::pin(self.0.send_request(request))
    }
}

pub struct Channel {
    runtime: Runtime,
    grpc: Grpc<Http>,
}

impl Channel {
    pub fn open(socket: &std::path::Path) -> std::io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let http = runtime.block_on(async {
            let stream = TokioIo::new(tokio::net::UnixStream::connect(socket).await?);
            let (sender, driver) = http2::Builder::new(TokioExecutor::new())
                .initial_stream_window_size(WINDOW)
                .initial_connection_window_size(WINDOW)
                .handshake(stream)
                .await
                .map_err(std::io::Error::other)?;
            tokio::spawn(driver);
            Ok::<_, std::io::Error>(Http(sender))
        })?;
        let origin = http::Uri::from_static("http://localhost");
        let grpc = Grpc::with_origin(http, origin).max_decoding_message_size(usize::MAX);
        Ok(Self { runtime, grpc })
    }

    /// `method` is as "/holm.v1.Control/Post".
    pub fn call<In, Out>(&mut self, method: &'static str, request: In) -> Result<Out, Status>
    where
        In: prost::Message + 'static,
        Out: prost::Message + Default + 'static,
    {
        let path = http::uri::PathAndQuery::from_static(method);
        let reply = self.grpc.unary(Request::new(request), path, ProstCodec::default());
        self.runtime.block_on(reply).map(tonic::Response::into_inner)
    }
}

pub enum Received {
    Message(Box<to_plugin::Message>),
    /// The time to wait is over.
    Nothing,
    /// With the kernel's reason, if it gave one.
    End(String),
}

/// The plugin's one stream.
pub struct Connection {
    channel: Channel,
    /// `None` once the plugin has sent its last message.
    outgoing: RefCell<Option<mpsc::UnboundedSender<v1::FromPlugin>>>,
    incoming: RefCell<Streaming<v1::ToPlugin>>,
    pending_pipes: Cell<Option<PipeStream>>,
    pipes: RefCell<Option<PipeStream>>,
}

impl Connection {
    /// The kernel answers the call only once it has the first message.
    pub fn attach(mut channel: Channel, hello: v1::Hello) -> Result<Self, Status> {
        let (outgoing, queue) = mpsc::unbounded_channel();
        let first = v1::FromPlugin { message: Some(from_plugin::Message::Hello(hello)) };
        outgoing.send(first).expect("the queue is open");
        let request = Request::new(UnboundedReceiverStream::new(queue));
        let path = http::uri::PathAndQuery::from_static("/holm.v1.Plugins/Attach");
        let call = channel.grpc.streaming(request, path, ProstCodec::default());
        let incoming = channel.runtime.block_on(call)?.into_inner();
        Ok(Self {
            channel,
            outgoing: Some(outgoing).into(),
            incoming: incoming.into(),
            pending_pipes: None.into(),
            pipes: None.into(),
        })
    }

    /// Messages after Declare go through the pipes.
    pub fn open_pipes(&self, paths: &v1::Shortcut) -> std::io::Result<()> {
        self.pending_pipes.set(Some(PipeStream::open(paths)?));
        Ok(())
    }

    /// If the stream has ended, the next `receive` says so.
    pub fn send(&self, message: from_plugin::Message) {
        if let Some(pipes) = &mut *self.pipes.borrow_mut() {
            return pipes.send(&v1::FromPlugin { message: Some(message) });
        }
        if matches!(message, from_plugin::Message::Declare(_)) {
            self.pipes.replace(self.pending_pipes.take());
        }
        if let Some(outgoing) = &*self.outgoing.borrow() {
            outgoing.send(v1::FromPlugin { message: Some(message) }).ok();
        }
        // Lets the connection write it now: the next message may be here already, and take long.
        self.channel.runtime.block_on(tokio::task::yield_now());
    }

    pub fn receive(&self, deadline: Option<Instant>) -> Received {
        if let Some(pipes) = &mut *self.pipes.borrow_mut() {
            return pipes.receive(deadline);
        }
        let mut incoming = self.incoming.borrow_mut();
        let next = self.channel.runtime.block_on(async {
            match deadline {
                Some(time) => tokio::time::timeout_at(time.into(), incoming.message()).await.ok(),
                None => Some(incoming.message().await),
            }
        });
        match next {
            None => Received::Nothing,
            Some(Ok(Some(v1::ToPlugin { message: Some(message) }))) => {
                Received::Message(message.into())
            }
            Some(Ok(_)) => Received::End(String::new()),
            Some(Err(status)) => Received::End(status.message().into()),
        }
    }

    /// Waits until the kernel has read all that was sent.
    pub fn finish(&self) {
        self.outgoing.take();
        while let Received::Message(_) = self.receive(None) {}
    }
}
