"""The rows that a run may have written through one query, for v1.Written."""

import struct

import numpy as np
from holm._data.column import Array

# With more than one row in so many, the kernel is as quick to compare them all.
_ROWS_PER_ENTRY = 16
_ENTRY = struct.Struct("<II")


class WriteLog:
    """Whatever gives the right to write a row must first add it, or stop the log."""

    def __init__(self, query_rows: int) -> None:
        self._room = query_rows // _ROWS_PER_ENTRY
        self._entries = bytearray()
        self._is_stopped = False

    def stop(self) -> None:
        """The run may now write any row."""
        self._is_stopped = True

    def add(self, chunk: int, row: int) -> None:
        if self._takes(1):
            self._entries.extend(_ENTRY.pack(chunk, row))

    def add_many(self, chunks: Array, rows: Array) -> None:
        if self._takes(len(rows)):
            self._entries.extend(np.stack([chunks, rows], axis=1, dtype="<u4").tobytes())

    def finish(self) -> tuple[bytes, int] | None:
        """The entries and their number, unless the log has stopped."""
        return None if self._is_stopped else (bytes(self._entries), self._length())

    def _length(self) -> int:
        return len(self._entries) // _ENTRY.size

    def _takes(self, count: int) -> bool:
        if self._length() + count > self._room:
            self.stop()
        return not self._is_stopped
