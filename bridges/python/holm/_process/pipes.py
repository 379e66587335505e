"""The plugin's end of v1.Shortcut."""

import os

from holm.v1 import plugin_pb2 as v1


class PipeStream:
    """The pipes stay open until the process ends."""

    def __init__(self, paths: v1.Shortcut) -> None:
        self._reading = open(paths.to_plugin, "rb")  # noqa: SIM115
        self._writing = open(os.open(paths.from_plugin, os.O_RDWR), "wb")  # noqa: SIM115

    def send(self, message: bytes) -> None:
        self._writing.write(len(message).to_bytes(4, "little") + message)
        self._writing.flush()

    def receive(self) -> v1.ToPlugin | None:
        length = self._reading.read(4)
        message = self._reading.read(int.from_bytes(length, "little"))
        return v1.ToPlugin.FromString(message) if length else None
