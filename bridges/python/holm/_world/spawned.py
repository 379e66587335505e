"""The ids of entities that a run spawns, which it knows at once."""

from typing import Any

import numpy as np
from holm._data.column import Array
from holm._data.field import Entity
from holm._data.layout import SPAWN_BLOCK
from holm._process.suggestion import did_you_mean


class SpawnIds:
    """The ids of a run's spawns, by their number in the run."""

    def __init__(self, free: memoryview, slots: int, lane: int, lanes: int) -> None:
        self._free = np.frombuffer(free, "<u8")[::-1]
        self._first_new = (1 << 32) + slots - len(self._free)
        self._lane = lane
        self._lanes = lanes

    def _position(self, nth: Any) -> Any:
        return (nth // SPAWN_BLOCK * self._lanes + self._lane) * SPAWN_BLOCK + nth % SPAWN_BLOCK

    def one(self, nth: int) -> int:
        position = self._position(nth)
        return int(
            self._free[position] if position < len(self._free) else self._first_new + position
        )

    def many(self, first: int, count: int) -> Array:
        positions = self._position(np.arange(first, first + count))
        reused = int(np.searchsorted(positions, len(self._free)))
        ids: Array = (positions + self._first_new).astype(np.uint64)
        ids[:reused] = self._free[positions[:reused]]
        return ids


class SpawnedScene(list[Entity]):
    """The entities of one copy of a scene."""

    def __init__(self, entities: list[int], names: list[str]) -> None:
        super().__init__(map(Entity, entities))
        self._names = names

    @property
    def root(self) -> Entity:
        return self[0]

    def named(self, name: str) -> Entity:
        """The one that has this `id` in the scene's file."""
        if not name or name not in self._names:
            raise LookupError(f'the scene has no entity "{name}"{did_you_mean(name, self._names)}')
        return self[self._names.index(name)]
