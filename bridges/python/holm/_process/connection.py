"""The stream to the kernel. This is the plugin side's only module that imports gRPC."""

import importlib
import queue
import threading
from urllib.parse import quote

import grpc
from holm._process.pipes import PipeStream
from holm.v1 import frame_pb2
from holm.v1 import plugin_pb2 as v1

# The first channel would import these, after a spare's wait.
importlib.import_module("grpc._channel")
importlib.import_module("grpc.experimental")

_OPTIONS = [
    ("grpc.default_authority", "localhost"),
    ("grpc.max_receive_message_length", -1),
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.enable_retries", 0),
    ("grpc.enable_http_proxy", 0),
]


class Connection:
    """Any thread may send and post. One receives."""

    def __init__(self, socket: str) -> None:
        self._channel = grpc.insecure_channel(f"unix:{quote(socket)}", _OPTIONS)
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        attach: grpc.StreamStreamMultiCallable[bytes, bytes]
        attach = self._channel.stream_stream("/holm.v1.Plugins/Attach")
        self._incoming = attach(iter(self._outgoing.get, None))
        self.reason = ""  # Why the stream ended, if it was no clean end.
        self._pending_pipes: PipeStream | None = None
        self._pipes: PipeStream | None = None
        self._sending = threading.RLock()

    def open_pipes(self, paths: v1.Shortcut) -> None:
        """Messages after Declare go through the pipes."""
        self._pending_pipes = PipeStream(paths)

    def send(self, message: v1.FromPlugin) -> None:
        with self._sending:
            (self._pipes.send if self._pipes else self._outgoing.put)(message.SerializeToString())
            if message.HasField("declare"):
                self._pipes = self._pending_pipes

    def receive(self) -> v1.ToPlugin | None:
        """None once the stream has ended."""
        if self._pipes:
            return self._pipes.receive()
        try:
            return v1.ToPlugin.FromString(next(self._incoming))
        except StopIteration:
            return None
        except grpc.RpcError as error:
            self.reason = error.details() or ""
            return None

    def finish(self) -> None:
        """Returns once the kernel has all that was sent."""
        # The stream's end could overtake what is in the pipe.
        if not self._pipes:
            self._outgoing.put(None)
        while self.receive() is not None:
            pass

    def post(self, posts: list[frame_pb2.Post]) -> str | None:
        """Why the kernel does not take them, if it does not."""
        from holm.v1 import control_pb2

        request = control_pb2.PostRequest(posts=posts).SerializeToString()
        post: grpc.UnaryUnaryMultiCallable[bytes, bytes]
        post = self._channel.unary_unary("/holm.v1.Control/Post")
        try:
            post(request)
        except grpc.RpcError as error:
            return error.details() or "the game has ended"
        return None
