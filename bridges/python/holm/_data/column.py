"""Arrays whose values have strings or lists."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from holm._data.codec import ByName, Codec, Elements, InvalidValue, Struct
from holm._data.heap import Heap
from holm._process.suggestion import did_you_mean

Array: TypeAlias = np.ndarray[Any, Any]


def column(array: Array, codec: Codec, heap: Heap) -> Array:
    """The array itself, unless its values have strings or lists, which then are in `heap`."""
    if not codec.has_handles:
        return array
    # NumPy makes a fixed array a further dimension.
    while isinstance(codec, Elements) and not codec.is_list:
        codec = codec.element
    wrapped = array.view(Column)
    wrapped.codec = codec
    wrapped.heap = heap
    return wrapped


class Items(ByName, tuple[Any, ...]):
    """A list in a column."""

    def __new__(cls, values: Iterable[Any], element: Codec) -> Self:
        items = super().__new__(cls, values)
        items._element = element
        return items

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class Column(np.ndarray[Any, Any]):
    """Holds handles, and indexes as what they point to: a string as a str, a list as a tuple.

    Neither can change in place, so an edit assigns the whole. Fields without handles are plain
    arrays.
    """

    codec: Codec
    heap: Heap

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Column):
            self.codec = source.codec
            self.heap = source.heap

    def __getitem__(self, key: Any) -> Any:
        plain = self.view(np.ndarray)
        if isinstance(key, str):
            codec = self._field(key)
            part = plain[key]
        else:
            codec = self.codec
            part = plain[key]
            if isinstance(part, np.void):
                part = plain[(*key, ...) if isinstance(key, tuple) else (key, ...)]
        if part.ndim > 0 or (isinstance(codec, Struct) and codec.has_handles):
            return column(part, codec, self.heap)
        if not codec.has_handles:
            return part[()]
        value = codec.decode(part.tobytes(), 0, self.heap)
        return Items(value, codec.element) if isinstance(codec, Elements) else value

    def __setitem__(self, key: Any, value: Any) -> None:
        plain = self.view(np.ndarray)
        codec = self._field(key) if isinstance(key, str) else self.codec
        if not codec.has_handles:
            plain[key] = value
            return
        if not self.flags.writeable:
            raise ValueError("assignment destination is read-only")
        while isinstance(codec, Elements) and not codec.is_list:
            codec = codec.element
        target = plain[key]
        try:
            plain[key] = _stored(value, codec, target, self.heap)
        except InvalidValue as error:
            raise (error.within(key) if isinstance(key, str) else error) from None

    def _field(self, name: str) -> Codec:
        members = self.codec.members if isinstance(self.codec, Struct) else {}
        if name not in members:
            raise ValueError(f"no field of name {name}{did_you_mean(name, members)}")
        return members[name].codec

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> Any:
        values = self.codec.decode_all(self.tobytes(), self.size, self.heap)
        others = other.ravel().tolist() if isinstance(other, Column) else [other] * self.size
        equal = [left == right for left, right in zip(values, others, strict=True)]
        return np.array(equal, bool).reshape(self.shape)

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __contains__(self, value: object) -> bool:
        return bool((self == value).any())

    def __array_function__(self, function: Any, types: Any, arguments: Any, named: Any) -> Any:
        """Most of NumPy would take the handles for numbers, or lose their heap."""
        if function in (np.copy, np.flip, np.take, np.repeat, np.delete, np.shape, np.size):
            named = {**named, "subok": True} if function is np.copy else named
            return super().__array_function__(function, types, arguments, named)
        raise TypeError(
            f"numpy.{function.__name__} cannot work on strings and lists; use .tolist()"
        )

    def tolist(self) -> Any:
        """Copies that outlast the run."""
        if self.ndim > 1:
            return [part.tolist() for part in self]
        values = self.codec.decode_all(self.tobytes(), self.size, self.heap)
        return values if self.ndim else values[0]

    def __repr__(self) -> str:
        return f"Column({self.tolist()!r})"

    def __str__(self) -> str:
        return str(self.tolist())


def _stored(value: Any, codec: Codec, target: Any, heap: Heap) -> Array:
    """The handles for `value`, to be assigned to `target`."""
    if isinstance(value, Column):
        if value.heap is heap and value.codec.shape == codec.shape:
            return value.view(np.ndarray)
        values, shape = value.ravel().tolist(), value.shape
    elif target.ndim == 0 or _is_one(value, codec):
        values, shape = [value], ()
    else:
        values, shape = list(value), target.shape
        for _ in range(target.ndim - 1):
            values = [inner for outer in values for inner in outer]
        if len(values) != target.size:
            raise InvalidValue(f"{target.size} values are needed, not {len(values)}")
    data = b"".join(codec.encode(one, heap) for one in values)
    return np.frombuffer(data, target.dtype).reshape(shape)


def _is_one(value: Any, codec: Codec) -> bool:
    """Whether `value` is one for all rows, rather than one for each."""
    is_single = isinstance(value, str | Mapping) or getattr(value, "ndim", 1) == 0
    is_sequence = hasattr(value, "__len__") and not is_single
    if not isinstance(codec, Elements):
        return not is_sequence
    return not is_sequence or len(value) == 0 or _is_one(value[0], codec.element)
