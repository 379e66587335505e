"""Arrays over shared memory, for the length of one run."""

import gc
import weakref

import numpy as np
from holm._data.column import Array, column
from holm._data.datatype import Type
from holm._process.segments import RunHeap, Segments
from holm.v1 import plugin_pb2 as v1

ENTITY = np.dtype("<u8")


class Views:
    """Every array of a run derives from a *root*, which NumPy keeps alive for as long as the array.
    A root that outlives the run so shows an array that could reach the world unseen."""

    def __init__(self, segments: Segments, heap: RunHeap) -> None:
        self.segments = segments
        self.heap = heap
        self._roots: dict[tuple[int, bool], Array] = {}
        self._made: list[tuple[int, weakref.ref[Array]]] = []

    def root(self, segment: int, writable: bool) -> Array:
        root = self._roots.get((segment, writable))
        if root is None:
            memory = self.segments[segment]
            root = np.frombuffer(memory if writable else memory.toreadonly(), np.uint8)
            self._roots[segment, writable] = root
            self._made.append((segment, weakref.ref(root)))
        return root

    def remap(self) -> None:
        """After segments have grown."""
        self._roots.clear()

    def array(self, declared: Type, segment: int, offset: int, rows: int, writable: bool) -> Array:
        codec = declared.codec
        if rows == 0 or codec.size == 0:
            array = np.empty(rows, declared.dtype)
            array.flags.writeable = writable
        else:
            array = np.ndarray(rows, declared.dtype, self.root(segment, writable), offset)
        return column(array, codec, self.heap) if codec.has_handles else array

    def values(self, declared: Type, view: v1.View, writable: bool = False) -> Array:
        return self.array(declared, view.segment, view.offset, view.rows, writable)

    def entities(self, segment: int, offset: int, rows: int) -> Array:
        return np.ndarray(rows, ENTITY, self.root(segment, False), offset if rows else 0)

    def leaked_segments(self) -> list[int]:
        """Ends the run, and gives the segments that some array still reaches."""
        self._roots.clear()
        for _, root in self._made:
            if root() is not None:
                return self._leaked_after_collecting()
        return []

    def _leaked_after_collecting(self) -> list[int]:
        for generation in (1, 2):
            gc.collect(generation)
            if all(root() is None for _, root in self._made):
                return []
        return [segment for segment, root in self._made if root() is not None]
