"""Where the bytes of strings and lists live. See proto/holm/layout/handle.hpp."""

import struct
from abc import ABC, abstractmethod

from holm._data.layout import HANDLE_UNIT, LOCAL_BIT, MAX_HANDLE_SIZE

HANDLE = struct.Struct("<II")


class Heap(ABC):
    @abstractmethod
    def read(self, at: int, size: int) -> bytes:
        """What a handle of at least one byte points to."""

    @abstractmethod
    def append(self, data: bytes) -> int:
        """Stores bytes, and returns their offset, a multiple of HANDLE_UNIT."""

    def load(self, data: "bytes | bytearray | memoryview", offset: int) -> bytes:
        """What the handle at `offset` of `data` points to."""
        at, size = HANDLE.unpack_from(data, offset)
        return self.read(at, size) if size else b""

    def store(self, data: bytes) -> bytes:
        """A local handle to a copy of `data`."""
        if not data:
            return bytes(HANDLE.size)
        if len(data) > MAX_HANDLE_SIZE:
            raise ValueError(f"a string or list may take 64 MiB, not {len(data)} bytes")
        return HANDLE.pack(self.append(data) // HANDLE_UNIT | LOCAL_BIT, len(data))


class MessageHeap(Heap):
    """The heap that travels with values outside shared memory."""

    def __init__(self, data: bytes = b"") -> None:
        self._bytes = bytearray(data)

    @property
    def data(self) -> bytes:
        return bytes(self._bytes)

    def read(self, at: int, size: int) -> bytes:
        offset = (at & ~LOCAL_BIT) * HANDLE_UNIT
        if offset + size > len(self._bytes):
            raise ValueError("a string or list points outside its heap")
        return bytes(self._bytes[offset : offset + size])

    def append(self, data: bytes) -> int:
        self._bytes += bytes(-len(self._bytes) % HANDLE_UNIT)
        offset = len(self._bytes)
        self._bytes += data
        return offset
