"""Entity ids, and where each entity is. See proto/holm/layout/entity.hpp."""

import struct
from typing import Any

import numpy as np
from holm._data.column import Array

_SLOT = struct.Struct("<III")


def as_entities(given: Any) -> Array:
    """One entity, or any sequence of them."""
    if isinstance(given, np.ndarray):
        if given.dtype.kind not in "iu" and given.size > 0:
            raise TypeError(f"entities are integers, and this array holds {given.dtype}")
        return given.astype(np.uint64, copy=False).ravel()
    # Left to itself, NumPy makes floats of a list with both large and small integers.
    return np.array([given] if is_one(given) else [one.__index__() for one in given], np.uint64)


def is_one(given: object) -> bool:
    return isinstance(given, int | np.integer)


def locate_one(slots: memoryview, count: int, entity: int) -> tuple[int, int] | None:
    """The chunk and the row of a living entity."""
    generation, index = divmod(int(entity), 1 << 32)
    if generation <= 0 or index >= count:
        return None
    living, chunk, row = _SLOT.unpack_from(slots, index * _SLOT.size)
    return (chunk, row) if living == generation else None


def locate(slots: memoryview, count: int, entities: Array) -> tuple[Array, Array, Array]:
    """Whether each lives, and the chunk and the row of those that do."""
    if count == 0:
        nowhere = np.zeros(len(entities), np.uint32)
        return nowhere.astype(bool), nowhere, nowhere
    generation, index = entities >> 32, (entities & 0xFFFFFFFF).astype(np.intp)
    found = np.ndarray((count, 3), "<u4", slots).take(index, axis=0, mode="clip")
    alive = (found[:, 0] == generation) & (generation != 0) & (index < count)
    return alive, found[:, 1], found[:, 2]
