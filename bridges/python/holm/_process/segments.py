"""The shared memory that the kernel has given this process."""

import mmap
from collections.abc import Iterable

from holm._data.heap import Heap
from holm._data.layout import COMMANDS_OFFSET, HANDLE_UNIT, LOCAL_BIT
from holm.v1 import plugin_pb2 as v1


class Segments(dict[int, memoryview]):
    """By id. An old mapping stays for as long as an array uses it."""

    def map(self, segments: Iterable[v1.Segment]) -> None:
        for segment in segments:
            if segment.size == 0:
                continue
            access = mmap.ACCESS_WRITE if segment.writable else mmap.ACCESS_READ
            with open(segment.path, "r+b" if segment.writable else "rb", buffering=0) as file:
                self[segment.id] = memoryview(mmap.mmap(file.fileno(), segment.size, access=access))

    def __missing__(self, key: int) -> memoryview:
        return memoryview(b"")


class RunHeap(Heap):
    """Reads the world's strings and lists, and puts new ones in the outbox from `start` on."""

    def __init__(self, segments: Segments, start: int) -> None:
        self._segments: Segments | None = segments
        self.end = start

    def expire(self) -> None:
        self._segments = None

    def _segment(self, number: int) -> memoryview:
        if self._segments is None:
            raise RuntimeError(
                "the strings and lists in this array ended with their run; keep its .tolist()"
            )
        return self._segments[number]

    def read(self, at: int, size: int) -> bytes:
        offset = (at & ~LOCAL_BIT) * HANDLE_UNIT
        segment = self._segment(v1.SEGMENT_OUTBOX if at & LOCAL_BIT else v1.SEGMENT_HEAP)
        return bytes(segment[offset : offset + size])

    def append(self, data: bytes, alignment: int = HANDLE_UNIT) -> int:
        offset = self.end + -self.end % alignment
        if offset + len(data) > COMMANDS_OFFSET:
            raise ValueError(
                "the strings, lists, arguments and answers of one run may take 256 MiB"
            )
        self._segment(v1.SEGMENT_OUTBOX)[offset : offset + len(data)] = data
        self.end = offset + len(data)
        return offset
