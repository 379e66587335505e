"""Values as users give them: an instance, a class for its default, or an array of rows."""

from typing import Any, NamedTuple

import numpy as np
from holm._data import registry
from holm._data.column import Array, Column, column
from holm._data.datatype import Type, TypeLike
from holm._data.heap import Heap, MessageHeap


class Packed(NamedTuple):
    type: Type
    data: bytes
    rows: int | None  # None for one value that stands for any number.

    def broadcast(self, rows: int) -> bytes:
        if self.rows not in (None, rows):
            raise ValueError(f"{rows} values of {self.type.name} are needed, not {self.rows}")
        return self.data * rows if self.rows is None else self.data


def array(of: TypeLike, count: int, /, **fields: Any) -> Array:
    """A new array of a type's default. Each of `fields` is one value, or one for each row."""
    declared = registry.resolve(of)
    default = declared.description.default_value
    data = (default.data or bytes(declared.codec.size)) * count
    rows = private_array(declared, data, count, MessageHeap(default.heap))
    for name, value in fields.items():
        rows[name] = value
    return rows


def unpack(rows: Any) -> Any:
    """Copies an array to a list of instances, or a row to one instance."""
    declared = _type_of(rows)
    heap = rows.heap if isinstance(rows, Column) else MessageHeap()
    values = declared.codec.decode_all(rows.tobytes(), rows.size, heap)
    return values if rows.ndim else values[0]


def private_array(declared: Type, data: bytes, count: int, heap: Heap) -> Array:
    return column(np.ndarray(count, declared.dtype, bytearray(data)), declared.codec, heap)


def _type_of(rows: Any) -> Type:
    name = (rows.dtype.metadata or {}).get("holm")
    if name is None:
        raise TypeError("this array does not say what type it holds; make it with holm.array")
    with_class = (one for one in registry.types if one.name == name)
    declared = None if registry.catalogue else next(with_class, None)
    declared = declared or registry.resolve(name)
    if rows.dtype != declared.dtype:
        raise TypeError(f"this array does not have the layout of {name}; make it with holm.array")
    return declared


def pack(value: Any, heap: Heap) -> Packed:
    """With its strings and lists in `heap`."""
    if not isinstance(value, np.ndarray | np.void):
        is_default = isinstance(value, type | str | Type)
        declared = registry.resolve(value if is_default else type(value))
        data = declared.encode(declared.codec.default() if is_default else value, heap)
        return Packed(declared, data, None)
    declared, data = _type_of(value), value.tobytes()
    if declared.codec.has_handles:
        if not isinstance(value, Column):
            raise TypeError(f"this array of {declared.name} has lost its strings and lists")
        if value.heap is not heap:
            rows = declared.codec.decode_all(data, value.size, value.heap)
            data = b"".join(declared.encode(row, heap) for row in rows)
    return Packed(declared, data, value.size if value.ndim else None)


def pack_one(value: object, heap: Heap) -> tuple[Type, bytes]:
    packed = pack(value, heap)
    return packed.type, packed.broadcast(1)


def pack_many(values: object, heap: Heap) -> Packed:
    """As pack, and also takes a list that is not empty."""
    if not isinstance(values, list | tuple):
        return pack(values, heap)
    parts = [pack_one(value, heap) for value in values]
    for other, _ in parts:
        if other.name != parts[0][0].name:
            raise TypeError(f"one list has both {parts[0][0].name} and {other.name}")
    return Packed(parts[0][0], b"".join(data for _, data in parts), len(parts))
