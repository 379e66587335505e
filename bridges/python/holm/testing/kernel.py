"""The kernel of a TestGame: a child process, as holm/v1/game.proto describes."""

import socket
import subprocess
import sys
import tempfile
import weakref
from io import BytesIO
from typing import IO, NoReturn, TypeVar

from google.protobuf import proto
from google.protobuf.message import Message
from holm.control.channel import Channel, GameEnded, GameError
from holm.v1 import control_pb2, game_pb2, spec_pb2

Reply = TypeVar("Reply", bound=Message)


def _end(process: subprocess.Popen[bytes], own_socket: socket.socket, errors: IO[str]) -> None:
    own_socket.close()  # Ends the game.
    process.wait()
    with errors:
        print(errors.read(), end="", file=sys.stderr)


class Kernel:
    """A GameError from it has all that the kernel has reported since the last."""

    def __init__(self, program: str, game: spec_pb2.GameSpec) -> None:
        own_socket, child_socket = socket.socketpair()
        with child_socket, tempfile.NamedTemporaryFile("ab") as log:
            self._errors = open(log.name, errors="replace")  # noqa: SIM115
            self._process = subprocess.Popen([program], stdin=child_socket.fileno(), stderr=log)
        self._end = weakref.finalize(self, _end, self._process, own_socket, self._errors)
        self._skipped_runs = 0

        request = BytesIO()
        proto.serialize_length_prefixed(game, request)
        own_socket.sendall(request.getvalue())
        with own_socket.makefile("rb") as replies:
            listening = proto.parse_length_prefixed(game_pb2.Listening, replies)  # type: ignore[arg-type]
        if listening is None:
            self._process.wait()
            self._fail("the kernel did not start")
        self._channel = Channel(listening.socket)

    def close(self) -> None:
        self._channel.close()
        self._end()

    def call(self, request: Message, reply: type[Reply]) -> Reply:
        try:
            return self._channel.call(request, reply)
        except GameEnded:
            if not self._end.alive:
                raise
            self._process.wait()  # Its final output says why.
            self._fail("the game has ended")

    def check_runs(self) -> None:
        status = self.call(control_pb2.StatusRequest(), control_pb2.GameStatus)
        before = self._skipped_runs
        self._skipped_runs = sum(plugin.skipped_runs for plugin in status.plugins)
        if self._skipped_runs != before:
            self._fail("a system failed")

    def _fail(self, cause: str) -> NoReturn:
        raise GameError(f"{cause}\n{self._errors.read()}".rstrip()) from None
