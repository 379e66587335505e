"""Values for posts."""

from collections.abc import Mapping
from typing import Any

from holm.codec import Codec, Struct, UnfitValue
from holm.heap import MessageHeap
from holm.suggestion import did_you_mean
from holm.v1.types_pb2 import Values

Fields = Mapping[str, Any]


def encode(codec: Codec, value: Any, place: str) -> Values:
    heap = MessageHeap()
    try:
        data = codec.encode(value, heap)
    except UnfitValue as error:
        raise error.within(place) from None
    return Values(data=data, heap=heap.data)


def changes_of(codec: Struct, fields: Fields, place: str) -> list[tuple[str, Values]]:
    """The path and the value of each field that is named, however deep in nested structs."""
    changes = []
    for name, value in fields.items():
        if name not in codec.members:
            raise UnfitValue(f'no field "{name}"{did_you_mean(name, codec.members)}', place)
        inner = codec.members[name].codec
        if isinstance(inner, Struct) and isinstance(value, Mapping):
            nested = changes_of(inner, value, f"{place}.{name}")
            changes += [(f"{name}.{path}", values) for path, values in nested]
        else:
            changes.append((name, encode(inner, value, f"{place}.{name}")))
    return changes
