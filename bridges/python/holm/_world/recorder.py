"""Writes a run's commands and events to the outbox. See proto/holm/layout/command.hpp."""

import struct
from collections.abc import Sequence

from holm._data.layout import MAX_ROWS_PER_RUN, OP_SEND, RECORD_ALIGNMENT

Signature = tuple[int, tuple[int, ...], int]  # The operation, the types and the scene.

_MAX_MERGED_ROWS = 1 << 16


class Recorder:
    """Consecutive commands of one kind become one record, and so do all events of one type."""

    def __init__(self, buffer: memoryview) -> None:
        self._buffer = buffer
        self._size = 0
        self._open: Signature | None = None
        self._rows = 0
        self._columns: list[bytearray] = []
        self._events: dict[int, tuple[bytearray, int]] = {}

    def add(self, signature: Signature, rows: int, columns: Sequence[bytes]) -> None:
        """`columns` has the entities, if the operation takes any, and then each type's values."""
        if rows >= _MAX_MERGED_ROWS:
            self._close()
            self._write(signature, rows, columns)
        elif signature == self._open:
            self._rows += rows
            for gathered, more in zip(self._columns, columns, strict=True):
                gathered.extend(more)
            if self._rows >= _MAX_MERGED_ROWS:
                self._close()
        else:
            self._close()
            self._open, self._rows = signature, rows
            self._columns = [bytearray(column) for column in columns]

    def send(self, event: int, rows: int, data: bytes) -> None:
        gathered, earlier = self._events.get(event) or (bytearray(), 0)
        if earlier + rows > MAX_ROWS_PER_RUN:
            raise ValueError(f"one run may send {MAX_ROWS_PER_RUN} events")
        gathered.extend(data)
        self._events[event] = (gathered, earlier + rows)

    def finish(self) -> int:
        """The size of all the records."""
        self._close()
        for event, (data, rows) in self._events.items():
            self._write((OP_SEND, (event,), 0), rows, [data])
        return self._size

    def _close(self) -> None:
        if self._open is not None:
            self._write(self._open, self._rows, self._columns)
        self._open = None

    def _write(self, signature: Signature, rows: int, columns: Sequence[bytes | bytearray]) -> None:
        if rows == 0:
            return
        operation, types, scene = signature
        header = struct.pack(f"<{4 + len(types)}I", operation, rows, len(types), scene, *types)
        for part in (header, *columns):
            if self._size + len(part) > len(self._buffer):
                limit = len(self._buffer) >> 20
                raise ValueError(f"the commands and events of one run may take {limit} MiB")
            self._buffer[self._size : self._size + len(part)] = part
            self._size += len(part) + -len(part) % RECORD_ALIGNMENT
