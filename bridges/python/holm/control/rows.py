"""A snapshot's tables as NumPy arrays."""

from collections.abc import Sequence

import numpy as np
from holm._data.column import Array, column
from holm._data.datatype import Type
from holm._data.heap import Heap, MessageHeap
from holm.control.channel import GameError
from holm.control.names import full_name
from holm.v1.snapshot_pb2 import Snapshot
from numpy.typing import NDArray


def array_of(kind: Type, data: bytes, count: int, heap: Heap) -> Array:
    """Read-only. `data` has `count` values."""
    return column(np.ndarray(count, kind.dtype, data), kind.codec, heap)


class Rows:
    """Entities in order of index, and for each component an array with one row for each of them.

    The arrays are read-only copies, so they stay as they are when the game goes on.
    """

    def __init__(self, snapshot: Snapshot, components: list[str], asked: Sequence[str]) -> None:
        """`asked` are the caller's names for `components`."""
        self._aliases = dict(zip(asked, components, strict=True))
        tables = snapshot.tables
        entities = np.frombuffer(b"".join(table.entities for table in tables), np.uint64)
        order = np.argsort(entities.astype(np.uint32))
        self.entities: NDArray[np.uint64] = entities[order]
        self.entities.flags.writeable = False

        heap = MessageHeap(snapshot.heap)
        names = [kind.name for kind in snapshot.types]
        self._arrays: dict[str, Array] = {}
        for component in components:
            position = names.index(full_name(component, names, "component"))
            kind = Type(snapshot.types[position])
            if kind.role != "component":
                raise GameError(f"{kind.name} is no component; read it with {_READERS[kind.role]}")
            data = b"".join(table.columns[list(table.types).index(position)] for table in tables)
            # As plain bytes, since NumPy is slow to copy a structure.
            values = np.frombuffer(data, np.uint8).reshape(len(order), kind.dtype.itemsize)
            ordered = values.take(order, axis=0).tobytes()
            self._arrays[kind.name] = array_of(kind, ordered, len(order), heap)

    def __len__(self) -> int:
        return len(self.entities)

    def __getitem__(self, component: str) -> Array:
        name = self._aliases.get(component, component)
        return self._arrays[full_name(name, self._arrays, "queried component")]

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(self._arrays)}>"


_READERS = {"resource": "resource()", "event": "events()"}
