"""Calls of the service in proto/holm/v1/control.proto."""

from typing import TypeVar
from urllib.parse import quote

import grpc
from google.protobuf.message import Message

Reply = TypeVar("Reply", bound=Message)

_OPTIONS = [
    ("grpc.default_authority", "localhost"),
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
]


class GameError(Exception):
    """The game did not start, or did not do what was asked. The text says why."""


class GameEnded(GameError):
    """The game does not answer, because it has ended or is about to."""


class Channel:
    def __init__(self, socket: str) -> None:
        self._channel: grpc.Channel | None = grpc.insecure_channel(
            f"unix:{quote(socket)}", _OPTIONS
        )
        self.has_reported_end = False

    def call(self, request: Message, reply: type[Reply]) -> Reply:
        """Has no deadline: the kernel answers between frames, and has deadlines for those."""
        if self._channel is None:
            raise GameEnded("the connection to the game is closed")
        method = "/holm.v1.Control/" + request.DESCRIPTOR.name.removesuffix("Request")
        send = self._channel.unary_unary(method, type(request).SerializeToString, reply.FromString)
        try:
            return send(request)
        except grpc.RpcError as error:
            if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                self.has_reported_end = True
                raise GameEnded("the game does not answer; it has ended, or is about to") from None
            raise GameError(error.details()) from None

    def close(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self._channel = None
