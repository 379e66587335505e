"""The random numbers that every SDK gives a run. See proto/holm/layout/random.hpp."""

from typing import Any

import numpy as np
from holm._data.entity import as_entities, is_one
from holm._data.layout import RANDOM_STEP, SCRAMBLE_FIRST, SCRAMBLE_SECOND

_MASK = (1 << 64) - 1


def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> 30)) * SCRAMBLE_FIRST & _MASK
    bits = (bits ^ (bits >> 27)) * SCRAMBLE_SECOND & _MASK
    return bits ^ (bits >> 31)


class Random:
    """Each method takes one step and gives a number. With `count` it takes so many steps, and gives
    an array of the same numbers. A generator that is forked by an array of keys is one for each
    key, and gives arrays."""

    def __init__(self, state: Any) -> None:
        self._state = state

    def next(self, count: int | None = None) -> Any:
        """64 bits."""
        if count is None:
            self._state = (self._state + RANDOM_STEP) & _MASK
            return _scramble(self._state)
        if count < 0:
            raise ValueError(f"cannot draw {count} numbers")
        steps = np.arange(1, count + 1, dtype=np.uint64) * RANDOM_STEP
        states = np.add.outer(np.asarray(self._state, np.uint64), steps)
        self._state = (self._state + (int(count) * RANDOM_STEP & _MASK)) & _MASK
        return _scramble(states)

    def unit(self, count: int | None = None) -> Any:
        """In [0, 1)."""
        return (self.next(count) >> 11) * 2.0**-53

    def unit_float(self, count: int | None = None) -> Any:
        """In [0, 1), as float32."""
        return np.float32(self.next(count) >> 40) * np.float32(2.0**-24)

    def below(self, bound: int, count: int | None = None) -> Any:
        """An integer in [0, bound)."""
        if not 0 <= bound < 1 << 32:
            raise ValueError(f"`below` takes a bound from 0 to 2**32 - 1, not {bound}")
        number = (self.next(count) >> 32) * int(bound) >> 32
        return number if isinstance(number, int) else number.astype(np.int64)

    def between(self, low: Any, high: Any, count: int | None = None) -> Any:
        """From `low` to `high`, evenly, as float32."""
        low, high = np.float32(low), np.float32(high)
        return low + (high - low) * self.unit_float(count)

    def chance(self, probability: Any, count: int | None = None) -> Any:
        """True with the given probability."""
        return self.unit(count) < np.float64(probability)

    def fork(self, key: Any) -> "Random":
        """A generator of its own for a number or an entity, or for each of many. Takes no step."""
        key = int(key) if is_one(key) else as_entities(key)
        return Random(_scramble(self._state ^ _scramble((key + RANDOM_STEP) & _MASK)))
